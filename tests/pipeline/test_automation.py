"""The sensor, the schedule, alerts, retries and a team's own Dagster."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import dagster as dg
import pytest

import strata
from dagster_project import jobs
from dagster_project.sensors import Watch
from strata_resources.activity import Activity
from strata_resources.files import write_json
from strata_resources.sources import Found
from strata_resources.store import KnowledgeBase
from tests.pipeline.reports import delivered, documents, on_instance, parcels, write_report

BOTH = sum(parcels(2021) + parcels(2022))


def configure(kb, **operations):
    kb.mkdir(exist_ok=True)
    lines = [f"{key} = {json.dumps(value, default=str)}" for key, value in operations.items()]
    (kb / "strata.toml").write_text("\n".join(["[operations]", *lines]))


def taken(*ticks):
    """What the sensor takes at each tick. A tick is a time and the inbox, as {name: stamp}."""
    cursor, takes = None, []
    for now, inbox in ticks:
        watch = Watch(cursor, [Found(name, name, 1, stamp) for name, stamp in inbox.items()], now)
        takes.append("".join(watch.take(settle=10)))
        cursor = watch.cursor
    return takes


def test_a_file_waits_until_it_stops_changing_and_is_taken_once():
    assert taken((0, {"a": "1"}), (10, {"a": "2"}), (20, {"a": "2"}), (40, {"a": "2"})) == ["", "", "a", ""]


def test_a_burst_is_one_run():
    both = {"a": "1", "b": "1"}
    assert taken((0, {"a": "1"}), (8, both), (12, both), (18, both)) == ["", "", "", "ab"]


def test_a_file_that_never_stops_changing_holds_no_other_back():
    assert taken(*((now, {"a": "1", "b": str(now)}) for now in (0, 50, 100))) == ["", "", "a"]


def test_a_file_that_is_removed_and_put_back_is_news():
    here = {"a": "1"}
    assert taken((0, here), (10, here), (20, {}), (30, here), (40, here)) == ["", "a", "", "", "a"]


def tick(kb, cursor=None):
    """Evaluates the sensor, and runs what it asks for."""
    definitions = strata.definitions(kb)
    with on_instance(kb) as launcher:
        with dg.build_sensor_context(instance=launcher.instance, cursor=cursor, definitions=definitions) as context:
            result = definitions.resolve_sensor_def("inbox").evaluate_tick(context)
        for request in result.run_requests:
            definitions.resolve_job_def("refresh").execute_in_process(request.run_config, instance=launcher.instance)
    return result


def test_a_killed_run_of_the_sensor_is_resumed_once(kb, inbox):
    configure(kb, inboxes=[inbox], settle_seconds=0)
    definitions = strata.definitions(kb)
    job, cursor, asked = definitions.resolve_job_def("refresh"), None, []
    with on_instance(kb) as launcher:
        for _ in range(3):
            with dg.build_sensor_context(instance=launcher.instance, cursor=cursor, definitions=definitions) as context:
                result = definitions.resolve_sensor_def("inbox").evaluate_tick(context)
            cursor = result.cursor
            for request in result.run_requests:
                asked.append(request.run_config)
                run = launcher.instance.create_run_for_job(job, run_config=request.run_config, tags=request.tags)
                dead = Activity(run_id=run.run_id, stage="refresh", started=0, host=socket.gethostname(), pid=1)
                write_json(KnowledgeBase.open(kb).running / f"{run.run_id}.json", dead)
    first, second = asked
    assert first == second


def test_an_inbox_in_s3(kb, inbox, monkeypatch):
    s3fs = pytest.importorskip("s3fs")
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    access = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
    for name, value in (access | {"AWS_ENDPOINT_URL": endpoint, "AWS_DEFAULT_REGION": "us-east-1"}).items():
        monkeypatch.setenv(name, value)
    try:
        bucket = s3fs.S3FileSystem(endpoint_url=endpoint)
        bucket.mkdir("reports")
        bucket.put(str(inbox), "reports/in/yearly", recursive=True)
        configure(kb, inboxes=["s3://reports/in"], settle_seconds=0)
        cursor = tick(kb).cursor
        assert (delivered(kb), list(documents(kb))) == (BOTH, ["yearly/2021.pdf", "yearly/2022.pdf"])
        assert not tick(kb, cursor).run_requests
    finally:
        server.stop()


def test_the_nightly_run_confirms_an_unchanged_release(kb, inbox):
    configure(kb, inboxes=[inbox])
    strata.run(inbox, kb)
    definitions = strata.definitions(kb)
    with on_instance(kb) as launcher:
        with dg.build_schedule_context(launcher.instance, repository_def=definitions.get_repository_def()) as context:
            [request] = definitions.resolve_schedule_def("nightly").evaluate_tick(context).run_requests
        definitions.resolve_job_def("refresh").execute_in_process(request.run_config, instance=launcher.instance)
        records = launcher.instance.fetch_materializations(dg.AssetKey("warehouse"), 9).records
    assert [record.asset_materialization.metadata["changed"].value for record in records] == [False, True]
    [policy] = {spec.freshness_policy for spec in definitions.resolve_all_asset_specs() if spec.freshness_policy}
    assert 24 < policy.warn_window.to_timedelta().total_seconds() / 3600 < 48  # one missed night warns


@pytest.mark.parametrize("setting", [{"schedule": ""}, {"schedule": "nightly"}, {"timezone": "Mars/Olympus"}])
def test_a_bad_schedule_names_its_setting(tmp_path, setting):
    configure(tmp_path, **setting)
    with pytest.raises(strata.StrataError, match=r"operations\.schedule and operations\.timezone"):
        strata.definitions(tmp_path)


@pytest.fixture
def webhook():
    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(self.server.answer)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.heard, server.answer, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_problem_is_told_until_it_is_delivered_and_then_no_more(kb, inbox, webhook):
    configure(kb, webhook=webhook.url)
    (inbox / "bad.pdf").write_text("no")
    for webhook.answer in (503, 200, 200):
        strata.run(inbox, kb)
    assert [(one["event"], "bad.pdf" in one["text"]) for one in webhook.heard] == [("document_failed", True)] * 2


def test_a_broken_file_is_told_during_a_rollback(kb, inbox, webhook):
    configure(kb, webhook=webhook.url)
    for year in (2021, 2022):
        strata.run(inbox / f"{year}.pdf", kb)
    strata.rollback(kb)
    (inbox / "bad.pdf").write_text("no")
    strata.run(inbox, kb)
    assert [(one["event"], "bad.pdf" in one["text"]) for one in webhook.heard] == [("document_failed", True)]


def test_a_failed_run_is_told(kb, inbox, webhook):
    configure(kb, webhook=webhook.url)
    (kb / "corrections.toml").write_text("[[tabel]]")
    with pytest.raises(strata.StrataError, match="tabel"):
        strata.run(inbox, kb)
    assert [(one["event"], "tabel" in one["text"]) for one in webhook.heard] == [("run_failed", True)]


def test_a_passing_fault_is_retried(kb, inbox, monkeypatch):
    faults, opened = [ConnectionResetError()], Found.open

    def flaky(found):
        if faults:
            raise faults.pop()
        return opened(found)

    monkeypatch.setattr(jobs, "RETRY_SECONDS", 0)
    monkeypatch.setattr(Found, "open", flaky)
    assert not strata.run(inbox, kb).failed
    assert delivered(kb) == BOTH


def test_two_kbs_in_a_teams_own_instance(kb, inbox, tmp_path):
    home, other = tmp_path / "home", shutil.copytree(kb, tmp_path / "other")
    home.mkdir()
    (home / "dagster.yaml").write_text("telemetry:\n  enabled: false\n")
    configure(kb, name="north", instance=home)
    configure(other, name="south", instance=home)
    [name] = strata.run(inbox, kb).status.types
    strata.run(inbox / "2021.pdf", other)

    @dg.asset(deps=[["north", "ontology", name]])
    def report():
        pass

    merged = dg.Definitions.merge(strata.definitions(kb), strata.definitions(other), dg.Definitions(assets=[report]))
    dg.Definitions.validate_loadable(merged)
    assert (delivered(kb), delivered(other)) == (BOTH, sum(parcels(2021)))
    assert not (kb / "dagster").exists()

    def changes():
        with on_instance(kb) as launcher:
            return len(launcher.instance.fetch_materializations(dg.AssetKey(["north", "ontology", name]), 9).records)

    (inbox / "bad.pdf").write_text("a new version, with the same rows")
    assert strata.run(inbox, kb).published
    assert changes() == 1
    strata.run(write_report(inbox / "2023.pdf", 2023), kb)
    assert changes() == 2


def test_with_the_daemon_running_dropped_pdfs_reach_the_warehouse_and_dbt(kb, inbox, tmp_path):
    (watched := tmp_path / "watched").mkdir()
    configure(kb, inboxes=[watched], settle_seconds=1, dbt_build=True)
    KnowledgeBase.create(kb)
    daemon = subprocess.Popen([sys.executable, "-m", "strata", "daemon", "--kb", kb], start_new_session=True)
    try:
        (inbox / "bad.pdf").write_text("no")
        shutil.copytree(inbox, watched, dirs_exist_ok=True)
        deadline = time.monotonic() + 600
        with on_instance(kb) as launcher:
            started = dg.RunsFilter(tags={"dagster/sensor_name": "inbox"})
            while not [run for run in launcher.instance.get_runs(started) if run.is_finished]:
                assert daemon.poll() is None and time.monotonic() < deadline
                time.sleep(0.5)
            assert [run.is_success for run in launcher.instance.get_runs(started)] == [True]
            [name] = strata.status(kb).types
            mart = launcher.instance.get_latest_materialization_event(dg.AssetKey(["dbt", name]))
    finally:
        daemon.terminate()
        try:
            daemon.wait(60)
        finally:
            subprocess.run(["kill", "-9", "--", f"-{daemon.pid}"], capture_output=True)
    assert "pass" in mart.asset_materialization.metadata["tests"].value
    assert delivered(kb) == BOTH
    assert documents(kb)["bad.pdf"] == "failed"
