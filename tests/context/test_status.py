import pytest

from strata_assets.documents.records import Span
from strata_assets.profiles.context.status import Statuses
from strata_assets.tables.records import Context
from tests.context.test_periods import reader, spans


def span(text):
    """ "2023^p" has a raised p."""
    text, *marks = text.split("^")
    return Span(text=text, page=1, marks=tuple(marks))


@pytest.mark.parametrize(
    ("header", "note", "status"),
    [
        ("2023 (provisional)", "", "preliminary"),
        ("2022 restated", "", "revised"),
        ("2024E", "", "estimated"),
        ("2023 Estimate", "", "estimated"),
        ("2023 Q4 r", "", "revised"),
        ("2023^p", "", "preliminary"),
        ("2023^1", "Bráðabirgðatölur. Preliminary data.^1", "preliminary"),
        ("2023*", "Estimate.^*", "estimated"),
        ("2023^p", "Projection.^p", None),
        ("2023^e", "", None),
        ("2023^1", "Includes leases.^1", None),
        ("Estimated fair value", "", None),
        ("2023 (unaudited)", "", None),
    ],
)
def test_a_header_or_its_mark_gives_a_status(header, note, status):
    assert Statuses(Context(footnotes=(span(note),)), reader()).of_names([span(header)]) == status


@pytest.mark.parametrize(("cell", "status"), [("1,204^r", "revised"), ("3.1 p", "preliminary"), ("12", None)])
def test_a_figure_s_own_mark_gives_a_status(cell, status):
    assert Statuses(Context(), reader()).of_value(span(cell)) == status


@pytest.mark.parametrize(
    ("context", "preliminary"),
    [
        (Context(footnotes=spans("Note: Figures for 2023 are preliminary.")), ["2023", "Q4 2023"]),
        (Context(caption=spans("Provisional cases of measles")), ["2022", "2023", "Q4 2023"]),
        (Context(title=span("Output, Fourth Quarter 2023 (Advance Estimate)")), ["Q4 2023"]),
        (Context(caption=spans("Output 2020-2023, preliminary")), []),
        (Context(footnotes=spans("p = preliminary")), []),
    ],
)
def test_a_remark_gives_a_status_to_the_periods_that_it_names(context, preliminary):
    one = reader()
    periods = {text: one.resolve(one.find(text).parts) for text in ("2022", "2023", "Q4 2023")}
    assert [text for text, period in periods.items() if Statuses(context, one).of_period(period)] == preliminary
