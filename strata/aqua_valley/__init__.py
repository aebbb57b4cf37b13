"""Aqua Valley, a made-up water utility whose reports serve the demo, the tests and the scale benchmarks."""

from strata.aqua_valley.reports import Fact, column_sums, demo_facts, write_demo
from strata.aqua_valley.series import SeriesReport, write_series

__all__ = ["Fact", "SeriesReport", "column_sums", "demo_facts", "write_demo", "write_series"]
