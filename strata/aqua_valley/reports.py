"""The demo's reports: four kinds, each with its own words for the same things."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from strata.aqua_valley.figures import DISTRICTS, SITES, figure, sites_in_service
from strata.aqua_valley.typesetting import Report, Section, write_report

# Not calendar.month_name, which follows the locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


@dataclass(frozen=True, order=True)
class Fact:
    """One figure, however many reports print it. Printed totals are not facts."""

    measure: str  # a key of figures.RANGES, or "members"
    member: str  # a site or a district
    period: str  # "2024-03" or "2024"
    value: Decimal
    documents: tuple[str, ...]


type Key = tuple[str, str, str]  # measure, member, period
type Printed = tuple[Report, list[Key]]


def write_demo(folder: Path) -> list[Path]:
    """Writes the reports into `folder`, byte for byte the same on every call."""
    folder.mkdir(parents=True, exist_ok=True)
    reports = [report for report, _ in _reports()]
    for report in reports:
        write_report(report, folder / report.file_name)
    return sorted(folder / report.file_name for report in reports)


def demo_facts() -> list[Fact]:
    documents: dict[Key, list[str]] = defaultdict(list)
    for report, keys in _reports():
        for key in keys:
            documents[key].append(report.file_name)
    return sorted(Fact(*key, figure(*key), tuple(sorted(names))) for key, names in documents.items())


def column_sums() -> dict[str, Decimal]:
    """Each measure's sum, a reprinted figure counted once. Fluoride is the field that only one report prints."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for fact in demo_facts():
        sums[fact.measure] += fact.value
    return dict(sums)


def _reports() -> list[Printed]:
    return [
        *(_annual_report(year) for year in (2023, 2024, 2025)),
        *(_lab_report(year, quarter) for year, quarter in [(2024, 1), (2024, 2), (2024, 3), (2024, 4), (2025, 1)]),
        _compliance_filing(),
        *(_membership_statistics(year) for year in (2023, 2024)),
    ]


def _readings(
    site_header: str, measures: dict[str, str], months: list[tuple[int, int]]
) -> tuple[list[list[str]], list[Key]]:
    """A row for each site and month; `measures` maps each header to its measure."""
    rows, keys = [[site_header, "Month", *measures]], []
    for site in SITES:
        for year, month in months:
            if site in sites_in_service(year):
                printed = [(measure, site, f"{year}-{month:02}") for measure in measures.values()]
                rows.append([site, f"{MONTHS[month - 1]} {year}", *(str(figure(*key)) for key in printed)])
                keys += printed
    return rows, keys


def _annual_report(year: int) -> Printed:
    measures = {
        "Turbidity (NTU)" if year < 2025 else "Turb. NTU": "turbidity",
        "pH": "ph",
        "Hardness (mg/L)": "hardness",
    }
    if year >= 2025:
        measures["Chlorine Residual mg/L"] = "chlorine_residual"
    rows, keys = _readings("Site Name", measures, [(year, month) for month in range(1, 13)])
    news = {
        2023: "All four sites were in service throughout the year.",
        2024: "Western Bore was closed for relining throughout the year, and has no readings.",
        2025: "Western Bore is back in service, and every site now measures its chlorine residual.",
    }[year]
    sites = Section(
        "1. Our sources",
        f"The valley draws its water from a reservoir, a river and two aquifers. {news}",
        "Table 1. Monitoring sites",
        [["Site Name", "Source Type", "District"], *([site, *about] for site, about in SITES.items())],
        labels=3,
    )
    results = Section(
        "2. Results",
        "Each site is sampled once a month, at the point where its water enters the mains.",
        f"Table 2. Monthly water quality results, {year}",
        rows,
        labels=2,
    )
    introduction = (
        "This report tells our members what was in the water that we supplied, and where it came from. "
        "Samples were taken by our own staff and tested by the utility's accredited laboratory."
    )
    title = f"Annual Water Quality Report {year}"
    return Report(f"annual-report-{year}.pdf", title, f"20 February {year + 1}", introduction, [sites, results]), keys


def _lab_report(year: int, quarter: int) -> Printed:
    measures = {"Turbidity (NTU)": "turbidity", "pH": "ph", "Conductivity (µS/cm)": "conductivity"}
    if (year, quarter) == (2024, 3):
        measures["Fluoride (mg/L)"] = "fluoride"
    if year >= 2025:
        measures["Chlorine Residual mg/L"] = "chlorine_residual"
    rows, keys = _readings("Monitoring Location", measures, [(year, 3 * quarter - back) for back in (2, 1, 0)])
    results = Section(
        "Analysis",
        "Samples reached the laboratory on the day that they were drawn, and were tested within a day.",
        f"Laboratory results, Q{quarter} {year}",
        rows,
        labels=2,
        ruled=False,
    )
    report = Report(
        f"lab-report-{year}-q{quarter}.pdf",
        f"Quarterly Laboratory Report, Q{quarter} {year}",
        f"15 {MONTHS[3 * quarter % 12]} {year + quarter // 4}",
        "The laboratory reports to the operations manager each quarter. All instruments were in calibration.",
        [results],
    )
    return report, keys


def _compliance_filing() -> Printed:
    """Half of its months are in no other report, and the other half are in the 2023 annual report."""
    months = [(2022, month) for month in range(10, 13)] + [(2023, month) for month in range(1, 4)]
    rows, keys = _readings("loc", {"Result": "turbidity"}, months)
    results = Section(
        "Schedule A",
        "The licensee declares that these results are complete, and that none exceeded the limit in its licence.",
        "Monthly turbidity readings",
        rows,
        labels=2,
    )
    introduction = "Filed with the drinking water regulator, for the period from October 2022 to March 2023."
    return Report("compliance-filing-2023.pdf", "Compliance Filing", "28 April 2023", introduction, [results]), keys


def _membership_statistics(year: int) -> Printed:
    measures = {"Members": "members", "New Connections": "new_connections", "Closed Accounts": "closed_accounts"}
    keys = [[(measure, district, str(year)) for measure in measures.values()] for district in DISTRICTS]
    totals = [sum(figure(*key) for key in column) for column in zip(*keys, strict=True)]
    table = Section(
        "Members by district",
        "A member is a household or business with an open account at the end of the year.",
        f"Membership by district, {year}",
        [
            ["District", *measures],
            *([name, *(f"{figure(*key):,}" for key in row)] for name, row in zip(DISTRICTS, keys, strict=True)),
            ["Total", *(f"{total:,}" for total in totals)],
        ],
        labels=1,
        ruled=False,
        has_total=True,
    )
    introduction = "The utility is a co-operative, owned by the people whom it supplies."
    title = f"Membership Statistics {year}"
    report = Report(f"membership-{year}.pdf", title, f"31 January {year + 1}", introduction, [table])
    return report, [key for row in keys for key in row]
