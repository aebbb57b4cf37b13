"""Dagster definitions, jobs, sensors, schedules and instance settings."""
