"""Profiles from a few lines of text, for the stages that come after profiling."""

import datetime as dt
import re
from copy import deepcopy
from decimal import Decimal

from msgspec.structs import replace

from strata_assets.profiles.context.records import Issue, Period
from strata_assets.profiles.records import Column, DocumentProfile, Ledger, Profile, Reading, Row, Source, Value
from strata_resources.files import digest

UNHEADED = ("section", "summary", "position")
KINDS = {"site": "location", "ref": "identifier"}
ROLES = {"@": "label", "~": "attribute"}


def table(text, title="Readings", shape="crosstab", cluster="main", section=()):
    """`@site` is a label, `~note` an attribute, `loc=site` is matched as site, and `lead [ppb]` has a unit.

    `A > B` is a path. A column called `year` gives periods, one called `basis` the basis, and a row that opens with `*`
    is a total.
    """
    header, *body = [[cell.strip() for cell in line.split("|")] for line in re.split(r"\n| // ", text.strip())]
    sources = []

    def source(text, role):
        sources.append(Source(text=text, page=1, box=(0, len(sources), 9, len(sources) + 1), role=role))
        return len(sources) - 1

    ats = [at for at, text in enumerate(header) if text not in ("year", "basis")]
    columns = [_column(header[at], source(header[at], "header")) for at in ats]
    rows = []
    for line in body:
        cells = dict(zip(header, [line[0].removeprefix("*"), *line[1:]], strict=True))
        values = [_value(cells[header[at]], column, source) for at, column in zip(ats, columns, strict=True)]
        rows.append(Row(values, _year(cells.get("year")), cells.get("basis") or None, line[0].startswith("*")))
    return Profile(
        table_id="",
        document="",
        family=f"{cluster}_{digest(title, header)[:6]}",
        title=title,
        section=section,
        shape=shape,
        columns=columns,
        rows=rows,
        sources=sources,
        readings=[Reading()],
        set_aside=[],
        ledger=Ledger(),
    )


def document(name, *tables, date=None, subject="Aqua Valley", subject_from="printed", title="Report"):
    """Each table is copied onto a page of its own."""
    issue = Issue(subject=subject, subject_from=subject_from, title=title, date=date and dt.date.fromisoformat(date))
    profiles = list(map(deepcopy, tables))
    for page, profile in enumerate(profiles, 1):
        profile.document, profile.table_id = name, f"{name}/p{page}-t1"
        profile.sources = [replace(source, page=page) for source in profile.sources]
    return DocumentProfile(document=name, issue=issue, profiles=profiles)


def _year(text):
    year = int(text or 0)
    return (
        Period(label=text, year=year, length="year", start=dt.date(year, 1, 1), end=dt.date(year, 12, 31))
        if year
        else None
    )


def _column(text, header):
    mark, name, unit = re.fullmatch(r"([@~]?)(.*?)(?: \[(.*)\])?", text).groups()
    path = tuple(name.partition("=")[0].split(" > "))
    printed = path[-1]
    kind = "category" if mark else {"CAD": "currency", "%": "percentage"}.get(unit, "count")
    return Column(
        key=name,
        printed="" if name in UNHEADED else printed,
        path=() if name in UNHEADED else path,
        role=ROLES.get(mark, "measure"),
        origin="column",
        data_type="date" if printed == "date" else "text" if mark else "decimal",
        semantic_type=KINDS.get(name.rpartition("=")[2], kind),
        unit=unit,
        additivity="none" if mark or unit == "%" else "additive",
        headers=(header,),
    )


def _value(text, column, source):
    if not text:
        return None
    at, parents = source(text, "label" if column.role == "label" else "value"), column.headers
    if column.role != "measure":
        return Value(at, text=text, parents=parents)
    if text in ("ND", "n/a", "-") or text.startswith("<"):
        limit = Decimal(text[1:]) if text.startswith("<") else None
        return Value(at, qualifier=text if limit is None else "<", limit=limit, parents=parents)
    number, _, unit = text.partition(" ")
    return Value(at, Decimal(number).normalize(), unit=unit or column.unit, parents=parents)
