"""Dagster definitions, jobs, sensors, schedules and instance settings."""

import strata_resources  # noqa: F401  (it must come before any library)
