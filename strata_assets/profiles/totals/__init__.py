"""Finds totals by arithmetic, and audits a table by them."""
