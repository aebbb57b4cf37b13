"""Dagster definitions, jobs, sensors, schedules and instance settings."""

import strata_resources  # noqa: F401  (turns the libraries' telemetry off before they load)
