"""The explorer in a real browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import strata
from tests.pipeline.reports import write_report

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 300_000  # milliseconds: a change takes a whole run

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask").click()


def test_from_a_question_to_the_highlighted_cell(page, serve, demo_kb):
    page.goto(f"{serve(demo_kb)}/#/ask")
    ask(page, "What is our employee churn rate?")
    expect(page.get_by_role("heading", name="No matching data model")).to_be_visible()
    ask(page, "average turbidity by monitoring site in 2024")
    expect(page.locator("tbody tr")).to_have_count(3)
    page.locator("tbody td.number a").first.click()
    expect(page.get_by_text(re.compile(r"\d+ printed values behind this answer"))).to_be_visible()
    printed = page.locator("tbody a").first.inner_text()
    page.locator("tbody a").first.click()
    page.wait_for_selector(".sheet")
    page.reload()  # the link alone is enough
    mark = page.locator(".mark.value")
    expect(mark).to_have_attribute("title", printed)
    expect(mark).to_be_in_viewport()
    assert page.locator(".mark.header").count() >= 1

    asked = dict(re.findall(r"(type|row|column|document)=([^&]+)", page.url))
    [derivation] = strata.trace(demo_kb, object_type=asked["type"], row_id=asked["row"], column=asked["column"])
    cell = next(one for one in derivation.cells if one.document == asked["document"])
    sheet, box = page.locator(".sheet img").bounding_box(), mark.bounding_box()
    a4_width = 595.28
    centre = (box["x"] + box["width"] / 2 - sheet["x"]) * a4_width / sheet["width"]
    assert centre == pytest.approx((cell.x0 + cell.x1) / 2, abs=2)


@pytest.mark.parametrize("name", ["overview", "model", "model?tab=versions", "data", "tables", "lineage", "review"])
def test_every_page_draws(page, serve, demo_kb, name):
    page.goto(f"{serve(demo_kb)}/#/{name}")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    assert page.locator("main .card").count() >= 1
    assert page.locator("main .error:not(:empty)").count() == 0


def test_a_decision_makes_a_new_version(page, serve, tmp_path):
    kb = tmp_path / "kb"
    headers = {2021: "Parcels delivered", 2022: "Parcels delivered", 2023: "Items dispatched", 2024: "Items dispatched"}
    strata.run([write_report(tmp_path / f"{year}.pdf", year, header=one) for year, one in headers.items()], kb)
    page.goto(f"{serve(kb)}/#/review")
    page.get_by_label("Name for the merged column").fill("parcels_handled")
    page.get_by_role("button", name="Same").click()
    expect(page.locator("#version")).to_contain_text("version 2")
    expect(page.get_by_text("Nothing is waiting.")).to_be_visible()
    assert "parcels_handled" in [one.name for view in strata.model(kb).types for one in view.properties]


def test_an_upload_shows_its_progress_and_its_text_stays_text(page, serve, demo_copy, tmp_path):
    name = "<img src=x onerror=document.title=1>.pdf"
    (tmp_path / name).write_text("not a PDF")
    pdfs = [tmp_path / name, *(write_report(tmp_path / f"{year}.pdf", year) for year in range(2001, 2021))]
    page.goto(serve(demo_copy))
    page.locator("input[type=file]").set_input_files(pdfs)
    stages = set()
    while "version 2" not in page.locator("#version").inner_text():
        assert page.locator("#activity .error").count() == 0
        stages.update(page.locator("#activity b").all_inner_texts())
        page.wait_for_timeout(100)
    assert len(stages - {"Working"}) >= 2
    expect(page.get_by_role("cell", name=name)).to_be_visible()
    assert page.locator("main img").count() == 0
