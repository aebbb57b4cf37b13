"""The catalog's tables about documents, raw tables and matches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from strata_assets.documents.records import Span
from strata_assets.documents.stored import Summary
from strata_assets.matches.records import Evidence, Matches, Member
from strata_assets.ontology.model import COUNT, PLACE, TEXT
from strata_assets.profiles.context.records import Issue
from strata_assets.profiles.records import DocumentProfile, Ledger, Profile
from strata_assets.profiles.stored import Holding
from strata_assets.tables.printed import column_names, text_rows
from strata_assets.tables.records import RawTable

type Record = dict[str, object]

DATE, REAL, TEXTS = pa.date32(), pa.float64(), pa.list_(TEXT)
EVIDENCE = pa.list_(pa.struct({"rule": TEXT, "reason": TEXT, "weight": REAL, "veto": pa.bool_()}))
LEDGER = dict.fromkeys(Ledger.__struct_fields__, COUNT)


def columns_of(texts: str = "", **others: pa.DataType) -> dict[str, pa.DataType]:
    return dict.fromkeys(texts.split(), TEXT) | others


DOCUMENTS = columns_of(
    "document status reason file parser subject subject_from title period",
    period_year=COUNT,
    period_start=DATE,
    period_end=DATE,
    issue_date=DATE,
    pages=COUNT,
    unread_pages=COUNT,
    tables=COUNT,
)
PAGES = columns_of("document", page=COUNT, status=TEXT, reason=TEXT, grids=COUNT)
TABLES = columns_of(
    "table_id document family status reason shape grain title section caption unit_line footnotes preceding parser",
    html=TEXT,
    page=COUNT,
    pages=pa.list_(COUNT),
    headers=TEXTS,
    row_count=COUNT,
    column_count=COUNT,
    quality=REAL,
    doubts=TEXTS,
    totals_checked=COUNT,
    mismatches=COUNT,
    **LEDGER,
)
WITHHELD = PLACE | columns_of("reason", is_number=pa.bool_())
MISMATCHES = PLACE | columns_of("label printed computed")
GROUPS = columns_of("match_id name status unit", confidence=REAL, members=COUNT, evidence=EVIDENCE)
MEMBERS = columns_of("match_id status document table_id column_name family column_key")
QUEUE = columns_of("key kind", members=TEXTS, labels=TEXTS, confidence=REAL, facts=COUNT, evidence=EVIDENCE)


def table_of(columns: dict[str, pa.DataType], records: Iterable[Record]) -> pa.Table:
    return pa.Table.from_pylist(list(records), pa.schema(columns))


def catalog_tables(
    holdings: Sequence[Holding],
    summaries: dict[str, Summary],
    raw: dict[str, RawTable],
    documents: Sequence[DocumentProfile],
    matches: Matches,
) -> dict[str, pa.Table]:
    """`summaries` is by document, and `raw` by table id."""
    profiled = {document.document: document for document in documents}
    profiles = [profile for name in sorted(profiled) for profile in profiled[name].profiles]
    described = (
        _document(holding, summaries.get(holding.entry.name, Summary()), profiled.get(holding.entry.name), matches)
        for holding in holdings
    )
    return {
        "catalog.documents": table_of(DOCUMENTS, described),
        "catalog.pages": table_of(PAGES, _pages(summaries)),
        "catalog.tables": table_of(TABLES, (_table(raw[profile.table_id], profile) for profile in profiles)),
        "catalog.withheld": table_of(WITHHELD, _withheld(profiles)),
        "catalog.mismatches": table_of(MISMATCHES, _mismatches(profiles)),
        "catalog.match_groups": table_of(GROUPS, _groups(matches)),
        "catalog.match_members": table_of(MEMBERS, _members(matches, profiles)),
        "catalog.review_queue": table_of(QUEUE, _queue(matches)),
    }


def _document(holding: Holding, summary: Summary, profiled: DocumentProfile | None, matches: Matches) -> Record:
    record: Record = {
        "document": holding.entry.name,
        "status": holding.status,
        "reason": holding.reason,
        "file": holding.entry.file,
        "parser": summary.parser or None,
        "pages": len(summary.pages),
        "unread_pages": sum(page.status == "unread" for page in summary.pages),
        "tables": len(profiled.profiles) if profiled else 0,
    }
    if profiled:
        record |= _issue(profiled.issue)
        record["subject"] = matches.subjects.get(profiled.document, profiled.issue.subject)
    return record


def _issue(issue: Issue) -> Record:
    record: Record = {"subject_from": issue.subject_from, "title": issue.title, "issue_date": issue.date}
    if period := issue.period:
        record |= {
            "period": period.label,
            "period_year": period.year,
            "period_start": period.start,
            "period_end": period.end,
        }
    return record


def _pages(summaries: dict[str, Summary]) -> Iterator[Record]:
    for name, summary in summaries.items():
        for page in summary.pages:
            yield {"document": name, "page": page.number, **_fields(page, ["status", "reason", "grids"])}


def _table(table: RawTable, profile: Profile) -> Record:
    context = table.context
    status = "profile_failed" if profile.failure and table.status == "extracted" else table.status
    return {
        **_fields(table, ["table_id", "document", "parser", "html", "pages", "column_count", "quality", "doubts"]),
        **_fields(profile, ["family", "shape", "grain", "title", "totals_checked"]),
        **_fields(profile.ledger, LEDGER),
        "status": status,
        "reason": table.reason or profile.failure,
        "section": _joined(context.section, " > "),
        "caption": _joined(context.caption),
        "unit_line": _joined([context.unit_line]),
        "footnotes": _joined(context.footnotes),
        "preceding": _joined([context.preceding]),
        "page": min(table.pages, default=None),
        "headers": column_names(text_rows(table)[: table.header_rows], table.column_count),
        "row_count": table.row_count - table.header_rows,
        "mismatches": len(profile.mismatches),
    }


def _withheld(profiles: list[Profile]) -> Iterator[Record]:
    for profile in profiles:
        for cell in profile.set_aside:
            yield _place(profile, cell.source) | {"reason": cell.reason, "is_number": cell.numeric}


def _mismatches(profiles: list[Profile]) -> Iterator[Record]:
    for profile in profiles:
        for total in profile.mismatches:
            sums = {"label": total.label, "printed": f"{total.printed:f}", "computed": f"{total.computed:f}"}
            yield _place(profile, total.source) | sums


def _place(profile: Profile, source: int) -> Record:
    span = profile.sources[source]
    box = dict(zip(("x0", "top", "x1", "bottom"), span.box, strict=True)) if span.box else {}
    return _fields(profile, ["document", "table_id"]) | _fields(span, ["page", "char_start", "char_end", "text"]) | box


def _groups(matches: Matches) -> Iterator[Record]:
    for group in matches.groups:
        yield {
            "match_id": group.key,
            **_fields(group, ["name", "status", "unit", "confidence"]),
            "members": len(group.members),
            "evidence": _evidence(group.evidence),
        }


def _members(matches: Matches, profiles: list[Profile]) -> Iterator[Record]:
    """A member is a family's column, so it is listed for each table of the family that prints it."""
    printings: dict[Member, list[Record]] = defaultdict(list)
    for profile in profiles:
        table = _fields(profile, ["document", "table_id", "family"])
        for column in profile.columns:
            printing = table | {"column_name": column.printed, "column_key": column.key}
            printings[Member(profile.family, column.key)].append(printing)
    for group in matches.groups:
        for member in group.members:
            yield from (printing | {"match_id": group.key, "status": group.status} for printing in printings[member])


def _queue(matches: Matches) -> Iterator[Record]:
    for question in matches.queue:
        yield {
            **_fields(question, ["key", "kind", "labels", "confidence", "facts"]),
            "members": [f"{member.family}/{member.column}" for member in question.members],
            "evidence": _evidence(question.evidence),
        }


def _evidence(evidence: Iterable[Evidence]) -> list[Record]:
    return [_fields(one, ["rule", "reason", "weight", "veto"]) for one in evidence]


def _fields(record: object, names: Iterable[str]) -> Record:
    return {name: getattr(record, name) for name in names}


def _joined(spans: Iterable[Span | None], separator: str = "\n") -> str | None:
    return separator.join(span.text for span in spans if span) or None
