"""Strata as a wheel, used from outside the checkout, with the network watched."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
WATCH = """
import sys

def watch(event, details):
    is_sent = event in ("socket.connect", "socket.sendto") and isinstance(details[1], tuple)
    if is_sent or event == "socket.getaddrinfo":
        host = details[0] if event == "socket.getaddrinfo" else details[1][0]
        if host not in (None, "localhost", "127.0.0.1", "::1"):
            print("CONNECTION", host)
            raise PermissionError(host)

sys.addaudithook(watch)
"""
USE = """
import dagster as dg, dagster_project, strata, strata_assets, strata_resources
from starlette.testclient import TestClient
from strata.explorer.app import create_app

for package in (strata, strata_assets, strata_resources, dagster_project):
    assert "installed" in package.__file__, package.__file__
assert strata.demo("kb").status.documents == 11
assert strata.ask("average turbidity by monitoring site in 2024", "kb").status == "answered"
ours = dg.Definitions(assets=[dg.AssetSpec("ours", deps=["warehouse"])])
dg.Definitions.validate_loadable(dg.Definitions.merge(strata.definitions("kb"), ours))
assert TestClient(create_app("kb"), base_url="http://localhost").get("/pages/ask.js").status_code == 200
"""


def test_the_wheel_runs_the_demo_and_opens_no_connection(demo_kb, tmp_path):
    """`demo_kb` sees to it that the embedding model is cached."""
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "installed"
    subprocess.run(
        ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--no-deps", "--target", site, wheel],
        check=True,
    )
    (site / "sitecustomize.py").write_text(WATCH)  # so that the reader's worker processes are watched too
    environment = os.environ | {"PYTHONPATH": str(site), "STRATA_DEBUG": "1", "ANTHROPIC_API_KEY": "is-not-consent"}
    used = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert used.returncode == 0, used.stderr
    assert "CONNECTION" not in used.stdout + used.stderr
    assert (tmp_path / "kb" / "dbt_ontology" / "dbt_project.yml").exists()
