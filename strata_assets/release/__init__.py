"""Writes a version as a warehouse and a dbt project."""
