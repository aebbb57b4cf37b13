"""A run that is killed, cancelled or out of disk tears nothing, and the next one ends as a clean build does.

CI runs a seeded sample. `--all-faults` kills at every write, and at 100 random moments.
"""

import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import yaml

import strata
from strata_resources.warehouse import open_warehouse
from tests.pipeline.reports import on_instance, write_report


def facts(kb):
    with open_warehouse(kb / "warehouse.duckdb") as db:
        views = db.execute("SELECT 'ontology.' || object_type FROM catalog.types").fetchall()
        names = [name for (name,) in views] + ["provenance.cells", "catalog.documents", "overflow.facts"]
        return {name: db.execute(f"FROM {name} ORDER BY ALL").fetchall() for name in names}


def models(kb):
    """The models that dbt would read now."""
    project = kb / "dbt_ontology"
    [folder] = yaml.safe_load((project / "dbt_project.yml").read_text()).get("model-paths", ["models"])
    return {path.relative_to(project / folder): path.read_bytes() for path in (project / folder).rglob("[!.]*.*")}


def dying(write, fault, kb, pdfs):
    arguments = [sys.executable, "-m", "tests.pipeline.dying", str(write), fault, str(kb), "run", str(pdfs)]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture(scope="module")
def scene(tmp_path_factory, embeddings):
    """A published KB, and the run that gives it two more documents and a new column."""
    folder = tmp_path_factory.mktemp("scene")
    base, clean, pdfs = folder / "base", folder / "clean", folder / "pdfs"
    strata.run([write_report(pdfs / f"{year}.pdf", year) for year in (2020, 2021)], base)
    for year in (2022, 2023):
        write_report(pdfs / f"{year}.pdf", year, returns=True)
    (base / "corrections.toml").write_text('[[document]]\nname = "*"\nsubject = "Harbour Post"\n')
    strata.run([], base)
    strata.run(pdfs, shutil.copytree(base, clean))
    shutil.copytree(
        clean / "store" / "cache" / "embeddings", base / "store" / "cache" / "embeddings", dirs_exist_ok=True
    )
    started = time.monotonic()
    output, _ = dying(0, "kill", shutil.copytree(base, folder / "counted"), pdfs).communicate()
    releases = [(facts(kb), models(kb)) for kb in (base, clean)]
    assert releases[0][1] != releases[1][1]
    writes = int(output.rpartition("writes: ")[2])
    return SimpleNamespace(base=base, pdfs=pdfs, releases=releases, writes=writes, seconds=time.monotonic() - started)


@contextmanager
def recovering(scene, kb):
    """Keeps a reader on a copy of the KB while the block harms a run, then lets the next run mend it."""
    shutil.rmtree(kb, ignore_errors=True)
    shutil.copytree(scene.base, kb)
    seen, ended = [], threading.Event()

    def read():
        while not ended.wait(0.3):
            try:
                seen.append(facts(kb))
            except Exception as error:
                seen.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield
    finally:
        ended.set()
        reader.join()
    assert not [one for one in seen if one not in (scene.releases[0][0], scene.releases[1][0])]
    assert (facts(kb), models(kb)) in scene.releases
    strata.run(scene.pdfs, kb)
    assert (facts(kb), models(kb)) == scene.releases[1]
    with on_instance(kb) as launcher:
        assert not launcher.instance.event_log_storage.get_concurrency_info(launcher.scope.pool).active_slot_count
        assert all(run.is_finished for run in launcher.instance.get_runs())
        assert len(launcher.scope.recorded(launcher.instance, "profile")) == 4


@pytest.mark.parametrize(("fault", "sample"), [("kill", 6), ("full", 3), ("cancel", 2)])
def test_a_fault_at_a_write(scene, tmp_path, request, fault, sample):
    every = range(1, scene.writes + 1)
    is_full = request.config.getoption("--all-faults")
    for write in (
        every if is_full and fault == "kill" else random.Random(fault).sample(every, sample * (1 + 4 * is_full))
    ):
        print(f"{fault} at write {write} of {scene.writes}")
        with recovering(scene, tmp_path / "kb"):
            output, _ = dying(write, fault, tmp_path / "kb", scene.pdfs).communicate()
            assert fault != "full" or "Traceback" not in output


def test_a_kill_at_a_random_moment(scene, tmp_path, request):
    rng = random.Random(8)
    for _ in range(100 if request.config.getoption("--all-faults") else 3):
        with recovering(scene, tmp_path / "kb"), dying(0, "kill", tmp_path / "kb", scene.pdfs) as run:
            time.sleep(rng.uniform(0.2, 1) * scene.seconds)
            run.kill()
