"""Profiles written as small text tables, and an embedder that needs no model."""

import datetime as dt
import re
import zlib
from decimal import Decimal

import numpy as np

from strata_assets.matches.decisions import Decisions
from strata_assets.matches.matching import match
from strata_assets.profiles.context.records import Issue, Period
from strata_assets.profiles.records import Column, DocumentProfile, Ledger, Profile, Reading, Row, Source, Value
from strata_assets.profiles.words import slug
from strata_resources.files import digest

NUMBER = re.compile(r"-?\d+(\.\d+)?")


class WordEmbedder:
    """Texts are as close as the words that they share, which is roughly how real models rank headers."""

    def embed(self, texts):
        vectors = np.zeros((len(texts), 512), np.float32)
        for row, text in enumerate(texts):
            for word in re.findall(r"\w+", text.lower()) or [""]:
                vectors[row, zlib.crc32(word.encode()) % 512] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def table(title, text, *, shape="crosstab", basis=None):
    """Cells are parted by `|`. `period` heads years, `Name [unit]` a measure's unit, and `A > B` is a path.

    A row that opens with `Total` is a total.
    """
    header, *body = [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]
    at = [index for index, printed in enumerate(header) if printed != "period"]
    columns = [_column(header[index], [line[index] for line in body]) for index in at]
    sources, rows = [], []
    for line in body:
        values = []
        for column, index in zip(columns, at, strict=True):
            sources.append(Source(text=line[index], page=1, box=(0, 0, 1, 1), role="value"))
            content = {"number": Decimal(line[index]), "unit": column.unit} if column.role == "measure" else None
            values.append(Value(len(sources) - 1, **(content or {"text": line[index]})))
        rows.append(
            Row(values, _year(line[header.index("period")]) if "period" in header else None, basis, line[0] == "Total")
        )
    return Profile(
        table_id="",
        document="",
        family=f"{slug(title)}_{digest(title, header)[:6]}",
        title=title,
        shape=shape,
        columns=columns,
        rows=rows,
        sources=sources,
        readings=[Reading()],
        set_aside=[],
        ledger=Ledger(),
    )


def document(name, *tables, subject="Aqua Valley", subject_from="printed", year=None):
    for number, profile in enumerate(tables, 1):
        profile.document, profile.table_id = name, f"{name}/t{number}"
    year = year or max((row.period.year for profile in tables for row in profile.rows if row.period), default=None)
    issue = Issue(subject=subject, subject_from=subject_from, date=dt.date(year, 12, 31) if year else None)
    return DocumentProfile(document=name, issue=issue, profiles=list(tables))


def matched(*documents, decisions=(), referee=None):
    return match(documents, Decisions(decision=tuple(decisions)), WordEmbedder(), referee)


def column_id(profile, header):
    return f"{profile.family}.{slug(header.partition(' [')[0])}"


def group_of(matches, profile, header):
    wanted = column_id(profile, header)
    return next(g for g in matches.groups if g.status == "confirmed" and wanted in map(str, g.members))


def _column(header, cells):
    name, _, unit = header.removesuffix("]").partition(" [")
    path = tuple(name.split(" > "))
    is_measure = all(map(NUMBER.fullmatch, cells))
    return Column(
        key=slug(name),
        printed=path[-1],
        path=path,
        role="measure" if is_measure else "label",
        origin="column",
        data_type="decimal" if is_measure else "text",
        semantic_type=("percentage" if unit == "%" else "number") if is_measure else "category",
        unit=unit or None,
        additivity="additive" if is_measure and unit != "%" else "none",
    )


def _year(label):
    year = int(label)
    return Period(label=label, year=year, length="year", start=dt.date(year, 1, 1), end=dt.date(year, 12, 31))
