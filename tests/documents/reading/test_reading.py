import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from strata.extraction import ExtractedTable, extract
from strata_assets.documents import steps
from strata_assets.documents.checkpoint import dump, load
from strata_assets.documents.imports.content_list import read_content_list
from strata_assets.documents.reading import Job, read_document, read_documents
from strata_assets.documents.workers import Worker, WorkerLostError
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing
from tests.documents.reading.printing import ROWS, scan_of, table_pdf


def test_bad_files_fail_alone_and_in_order(tmp_path):
    good = table_pdf(tmp_path / "good.pdf", pages=3)
    for name, content in {"empty": b"", "text": b"hello", "cut": good.read_bytes()[:-40]}.items():
        (tmp_path / name).write_bytes(content)
    refusals = [
        (Job(tmp_path / "empty"), "it is empty"),
        (Job(tmp_path / "text"), "not a PDF"),
        (Job(tmp_path / "cut"), "cut short"),
        (Job(tmp_path / "absent"), "no such file"),
        (Job(table_pdf(tmp_path / "locked.pdf", encrypt="secret")), "needs a password"),
        (Job(good, pages=[9]), "its last page is 3"),
        (Job(good, limits=Limits(pages=2)), "limits.pages"),
        (Job(good, limits=Limits(page_square_inches=5)), "limits.page_square_inches"),
        (Job(good, limits=Limits(page_characters=10)), "limits.page_characters"),
        (Job(scan_of(good), Parsing(ocr=False)), "it is a scan, and OCR is off"),
    ]
    owned = table_pdf(tmp_path / "owned.pdf", encrypt=StandardEncryption("", ownerPassword="x", canCopy=0))
    *failures, (_, document) = read_documents([*(job for job, _ in refusals), Job(owned)])
    for (_, error), (_, reason) in zip(failures, refusals, strict=True):
        assert reason in str(error)
    assert ExtractedTable("", 1, document.pages[0].items[-1]).rows == ROWS


def test_a_checkpoint_gives_the_document_back_and_is_a_content_list(tmp_path):
    document = read_document(table_pdf(tmp_path / "a.pdf", pages=2), Parsing(), Limits())
    checkpoint = dump(document)
    assert load(checkpoint) == document
    assert {entry["page_idx"] for entry in json.loads(checkpoint)} == {0, 1}
    assert ExtractedTable("", 1, read_content_list(checkpoint, Limits()).pages[1].items[-1]).rows == ROWS


@pytest.mark.parametrize(
    ("code", "seconds", "reason"),
    [
        ("import re; re.match('(a*)*b', 'a' * 99)", 0.5, "took more than 0.5 seconds"),
        ("import time; time.sleep(30)", 0.2, "took more than 0.2 seconds"),
        ("import os; os.kill(os.getpid(), 9)", 30, "crashed the reader"),
        ("import time; held = b'x' * 200_000_000; time.sleep(30)", 30, "more than 100 MB"),
    ],
)
def test_a_worker_is_replaced_when_a_call_ends_it(code, seconds, reason):
    worker = Worker()
    with pytest.raises(WorkerLostError, match=reason):
        worker.call("builtins:exec", code, seconds=seconds, megabytes=100)
    assert worker.call("builtins:abs", -2, seconds=30, megabytes=100) == 2
    worker.close()


def test_time_spent_waiting_for_a_busy_machine_is_not_counted():
    worker = Worker()
    assert worker.call("time:sleep", 0.6, seconds=0.5, megabytes=100) is None
    worker.close()


def test_a_page_that_crashes_the_reader_fails_alone_until_too_many_do(tmp_path, monkeypatch):
    def crash_on_even_pages(worker, job, number, read=steps.read_page):
        return read(worker, job, number) if number % 2 else worker.call("os:_exit", 9, seconds=30, megabytes=500)

    monkeypatch.setattr(steps, "read_page", crash_on_even_pages)
    path = table_pdf(tmp_path / "a.pdf", pages=8)
    document = read_document(path, Parsing(), Limits(), pages=[1, 2, 3])
    assert [page.status for page in document.pages] == ["text", "unread", "text"]
    assert "crashed" in document.pages[1].reason
    with pytest.raises(StrataError, match="4 of its pages stopped the reader"):
        read_document(path, Parsing(), Limits(), pages=[2, 4, 6, 8])


def test_a_busy_worker_dies_with_a_parent_that_has_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from strata_assets.documents.workers import Worker\n"
        "worker = Worker()\n"
        "print(worker.call('os:getpid', seconds=60, megabytes=500), flush=True)\n"
        "worker.call('time:sleep', 60, seconds=60, megabytes=500)\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.2)
        parent.kill()

    def is_alive():
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while is_alive() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_alive()


def test_mineru_cells_get_their_boxes_from_the_page(tmp_path):
    path = table_pdf(tmp_path / "a.pdf")
    [ours], [theirs] = extract(path), extract(path, parsing=Parsing(parser="mineru"))
    assert (theirs.grid.parser, theirs.rows) == ("mineru", ROWS)
    assert [cell.box for cell in theirs.grid.cells] == [pytest.approx(cell.box, abs=0.01) for cell in ours.grid.cells]
