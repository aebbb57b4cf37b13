from decimal import Decimal

import pypdfium2

from strata.aqua_valley import demo_facts, write_demo, write_series
from strata.aqua_valley.reports import MONTHS


def lines_of(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [line for page in pdf for line in page.get_textpage().get_text_range().splitlines()]


def test_the_demo_is_the_same_bytes_every_time(tmp_path):
    first, second = write_demo(tmp_path / "a"), write_demo(tmp_path / "b")
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_each_fact_is_printed_in_its_row_of_each_of_its_documents(tmp_path):
    printed = {path.name: lines_of(path) for path in write_demo(tmp_path)}
    for fact in demo_facts():
        year, _, month = fact.period.partition("-")
        start = f"{fact.member} {MONTHS[int(month) - 1]} {year} " if month else f"{fact.member} "
        for document in fact.documents:
            [row] = [line for line in printed[document] if line.startswith(start)]
            assert f"{fact.value:,}" in row.split()


def test_western_bore_has_no_readings_in_2024_and_fluoride_is_printed_once():
    facts = demo_facts()
    assert {fact.period[:4] for fact in facts if fact.member == "Western Bore"} == {"2022", "2023", "2025"}
    assert {name for fact in facts if fact.measure == "fluoride" for name in fact.documents} == {
        "lab-report-2024-q3.pdf"
    }


def test_a_series_is_distinct_reports_whose_rows_give_its_sums(tmp_path):
    reports = write_series(tmp_path / "long", 5, seed=3)
    assert len({report.path.read_bytes() for report in reports}) == 5
    assert write_series(tmp_path / "short", 1, seed=3)[0].path.read_bytes() == reports[0].path.read_bytes()
    for report in reports:
        rows = [line.replace(",", "").split()[-3:] for line in lines_of(report.path)[-9:-1]]
        assert [sum(map(Decimal, column)) for column in zip(*rows, strict=True)] == list(report.sums.values())
