"""Whole runs, as a user starts them."""

import subprocess
import sys

import strata
from strata.cli._runs import print_status
from tests.claude.server import TOKENS, answering, error
from tests.pipeline.reports import delivered, parcels, write_report

UNASKED = """
import sys, strata
strata.run(sys.argv[1], sys.argv[2])
from strata.asking.nearest import Likeness
Likeness.cosines = lambda self, text, others: [0.0] * len(others)
assert strata.ask("What is our churn rate?", sys.argv[2]).status == "no_matching_model"
assert "anthropic" not in sys.modules
"""


def test_a_key_in_the_environment_is_not_consent(server, tmp_path):
    report = write_report(tmp_path / "2021.pdf", 2021)
    subprocess.run([sys.executable, "-c", UNASKED, report, tmp_path / "kb"], check=True)
    assert server.heard == []


def test_a_run_outlasts_an_outage_says_so_and_asks_again(nightly, server, tmp_path, capsys):
    def run(year):
        server.heard.clear()
        status = strata.run(write_report(tmp_path / f"{year}.pdf", year), nightly.root).status
        print_status(status, 3, ())
        assert not status.quarantined
        return capsys.readouterr().out

    server.script = lambda _: error(429)
    assert "the next run asks again: the service could not be used: its rate limit" in run(2021)
    assert delivered(nightly.root) == sum(parcels(2021))
    server.script = answering()
    shown = run(2021)
    assert server.heard
    assert f"{len(server.heard)} calls and {len(server.heard) * TOKENS} tokens" in shown
    assert "asks again" not in shown
    for year in (2021, 2022):
        assert "0 calls and 0 tokens" in run(year)
        assert server.heard == []
