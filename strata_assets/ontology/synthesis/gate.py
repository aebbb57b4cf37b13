"""The MDL gate: a column or a type is published when it shortens the description of the corpus.

The values cost the same bits wherever they are kept, so only their addresses are compared. A residual states its row
and its column, and its table spells that column's header. A column is declared once, and then marks the rows it fills.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.synthesis.columns import needs_qualifier
from strata_assets.ontology.synthesis.drafts import OCCURRENCE, SUBJECT, Draft, Field, Sheet
from strata_assets.ontology.synthesis.stand_ins import find_stand_ins

BITS_A_CHARACTER = 8
BITS_A_DATA_TYPE = 8
FEWEST_DOCUMENTS = 2
FROZEN = "the model is frozen"


@dataclass(frozen=True, slots=True)
class Rules:
    promotions: frozenset[str]
    frozen: bool
    lone_documents: frozenset[str]  # those that need no second
    published: frozenset[str]  # the lineage of every published column, whichever column or type it now falls to


@dataclass(slots=True)
class Candidate:
    name: str
    kind: Literal["type", "property"]
    printed_as: str
    documents: set[str]
    facts: int
    bits_for: float
    bits_against: float
    stands_in: bool = False  # another document prints another column in its place
    is_promoted: bool = False
    reason: str = ""

    def judge(self, rules: Rules, *, is_published: bool, is_asked_for: bool) -> None:
        lacks = []
        if self.bits_for <= self.bits_against:
            lacks.append("more values, to pay for its declaration")
        is_alone = len(self.documents) < FEWEST_DOCUMENTS
        if is_alone and not self.stands_in and not self.documents & rules.lone_documents:
            lacks.append("a second document")
        if is_published:
            self.is_promoted, self.reason = True, "it is published already"
        elif rules.frozen:
            self.reason = FROZEN
        elif is_asked_for:
            self.is_promoted, self.reason = True, "a person promoted it"
        elif lacks:
            self.reason = f"it lacks {' and '.join(lacks)}"
        else:
            shown = "no other document is like its own" if is_alone else "several documents show it"
            shown = "it takes the place of another document's column" if self.stands_in else shown
            self.is_promoted, self.reason = True, f"it shortens the description, and {shown}"


def lone_documents(drafts: list[Draft]) -> frozenset[str]:
    """Documents with no fellow in their series: none on the same subject has a table of the same type."""
    series: dict[object, set[str]] = defaultdict(set)
    for draft in drafts:
        for sheet in _one_unnamed_series(draft):
            series[None, draft].add(sheet.document)
        for sheet in draft.sheets:
            series[sheet.subject, draft].add(sheet.document)
    accompanied = {document for documents in series.values() if len(documents) > 1 for document in documents}
    varied = _miscellanies(drafts)
    sheets = (sheet for draft in drafts for sheet in draft.sheets)
    return frozenset(one.document for one in sheets if one.document not in accompanied or one.subject in varied)


def _one_unnamed_series(draft: Draft) -> list[Sheet]:
    """Documents that name no subject pass for one series, unless two of them cover one period, as rivals would."""
    unnamed = [sheet for sheet in draft.sheets if sheet.issue.subject_from in ("title", "file")]
    covered = {(row.period, sheet.subject) for sheet in unnamed for row in sheet.profile.rows if row.period}
    return unnamed if len({period for period, _ in covered}) == len(covered) else []


def _miscellanies(drafts: list[Draft]) -> frozenset[str]:
    """Subjects whose documents mostly print what no other one does. To wait for seconds would hide most of it."""
    balance: Counter[str] = Counter()
    for field in (field for draft in drafts for field in draft.fields if field.role == "measure"):
        is_shared = len({sheet.document for sheet, _ in field.columns}) > 1
        for sheet, _ in field.columns:
            balance[sheet.subject] += len(sheet.profile.rows) * (-1 if is_shared else 1)
    return frozenset(subject for subject, unshared in balance.items() if unshared > 0)


def pass_gate(draft: Draft, before: ObjectType | None, rules: Rules) -> list[Candidate]:
    """Moves what is not promoted to the draft's residuals. The type's own candidate comes first."""
    published = {one.name for one in before.properties} if before else set()
    columns = _weigh_columns(draft)
    for field, one in columns.items():
        is_asked_for = one.name in rules.promotions or (
            draft.name in rules.promotions and len(field.columns) == len(draft.sheets)
        )
        has_moved = not rules.frozen and not rules.published.isdisjoint(field.lineage)
        one.judge(rules, is_published=field.name in published or has_moved, is_asked_for=is_asked_for)
    whole = _weigh_type(draft, list(columns.values()))
    is_asked_for = any(one.name in rules.promotions for one in (whole, *columns.values()))
    has_moved = not rules.frozen and any(not rules.published.isdisjoint(field.lineage) for field in columns)
    whole.judge(rules, is_published=before is not None or has_moved, is_asked_for=is_asked_for)
    has_rows = any(one.is_promoted for one in columns.values()) or any(map(lists_labels, draft.sheets))
    if whole.is_promoted and columns and not has_rows:
        if is_asked_for and not rules.frozen:
            for one in columns.values():
                one.is_promoted, one.reason = True, whole.reason
        else:
            whole.is_promoted, whole.reason = False, next(iter(columns.values())).reason
    waiting = {
        field: one if whole.is_promoted else whole
        for field, one in columns.items()
        if not (whole.is_promoted and one.is_promoted)
    }
    for printing in draft.printings() if waiting else ():
        for field in [field for field in printing.facts if field in waiting]:
            draft.withhold(printing, field, waiting[field].reason, waiting[field].name)
    if rules.frozen and before:
        _keep_columns(draft, before)
    return [whole, *columns.values()] if whole.is_promoted else [whole]


def lists_labels(sheet: Sheet) -> bool:
    return not any(field.holds_facts for field in sheet.fields)


def _weigh_columns(draft: Draft) -> dict[Field, Candidate]:
    rows = sum(len(sheet.printings) for sheet in draft.sheets)
    counts = Counter(field for printing in draft.printings() for field in printing.facts)
    stand_ins = find_stand_ins(draft)
    address = math.log2(rows) + math.log2(len(draft.fields) + 1) + BITS_A_DATA_TYPE
    return {
        field: Candidate(
            name=f"{draft.name}.{field.name}",
            kind="property",
            printed_as=" | ".join(dict.fromkeys(column.printed for _, column in field.columns)),
            documents={sheet.document for sheet, _ in field.columns},
            stands_in=field in stand_ins,
            facts=counts[field],
            bits_for=len(field.columns) * _spelling(field.name) + counts[field] * address,
            bits_against=_spelling(field.name) + BITS_A_DATA_TYPE + _choice(rows, counts[field]),
        )
        for field in draft.fields
        if counts[field]
    }


def _weigh_type(draft: Draft, columns: list[Candidate]) -> Candidate:
    """Without the type, every table spells its title, and every value its row's labels."""
    labels_for = labels_against = 0
    for printing in draft.printings():
        bits = sum(_spelling(str(printing.coordinates[field])) for field in printing.labels)
        labels_for += bits * max(len(printing.facts), 1) + BITS_A_DATA_TYPE
        labels_against += bits
    return Candidate(
        name=draft.name,
        kind="type",
        printed_as=" | ".join(dict.fromkeys(sheet.profile.title for sheet in draft.sheets if sheet.profile.title)),
        documents={sheet.document for sheet in draft.sheets},
        facts=sum(one.facts for one in columns),
        bits_for=len(draft.sheets) * _spelling(draft.name) + labels_for + sum(one.bits_for for one in columns),
        bits_against=_spelling(draft.name) + labels_against + sum(one.bits_against for one in columns),
    )


def _spelling(text: str) -> int:
    return BITS_A_CHARACTER * len(text)


def _choice(rows: int, filled: int) -> float:
    """The bits that say how many rows a column fills, and which."""
    ways = math.lgamma(rows + 1) - math.lgamma(filled + 1) - math.lgamma(rows - filled + 1)
    return math.log2(rows) + ways / math.log(2)


def _keep_columns(draft: Draft, before: ObjectType) -> None:
    """Holds back whatever would need a key, qualifier or unit column that the frozen type lacks."""
    published = {one.name: one for one in before.properties}
    companions = {(one.of, one.semantic_type) for one in before.properties}
    tables = {table for backing in before.backings for table in backing.tables}
    old = [printing for printing in draft.printings() if printing.sheet.profile.table_id in tables]
    held = {field for printing in draft.printings() for field in printing.coordinates}
    for field in sorted(held, key=lambda field: field.name):
        if field.name in published or (field is SUBJECT and len({sheet.subject for sheet in draft.sheets}) == 1):
            continue
        allowed = {1} if field is OCCURRENCE else {printing.coordinates.get(field) for printing in old}
        for printing in draft.printings():
            if (
                field in (draft.key + draft.totals_key * printing.is_total)
                and printing.coordinates.get(field) not in allowed
            ):
                for fact in list(printing.facts):
                    draft.withhold(printing, fact, f"{FROZEN}, and this row needs a `{field.name}` column", draft.name)
            if field is not SUBJECT:
                printing.coordinates.pop(field, None)
                printing.labels.pop(field, None)
        if field in draft.key and field is not SUBJECT:
            draft.key.remove(field)
        draft.totals_key = [one for one in draft.totals_key if one is not field]
    for printing in draft.printings():
        for field, value in list(printing.facts.items()):
            needs = {"qualifier": needs_qualifier(field, value), "limit": value.limit is not None}
            if any(is_needed and (field.name, kind) not in companions for kind, is_needed in needs.items()):
                draft.withhold(printing, field, f"{FROZEN}, and this value needs a qualifier column", draft.name)
