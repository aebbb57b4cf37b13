"""The relations that say what was left out of the views, and why: overflow, conflicts, accounts and spellings."""

from collections import Counter
from decimal import Context, Decimal

import pyarrow as pa

from strata_assets.ontology.model import SCHEMAS
from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.synthesis.drafts import (
    OCCURRENCE,
    PERIOD,
    REMARKS,
    SUBJECT,
    UNIT,
    Draft,
    Printing,
    Residual,
)
from strata_assets.ontology.synthesis.gate import Candidate
from strata_assets.ontology.synthesis.gathering import text_of
from strata_assets.ontology.synthesis.provenance import place
from strata_assets.profiles.records import Value

RESIDUAL = SCHEMAS["overflow.facts"].field("value").type


class Catalog:
    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[object, ...]]] = {name: [] for name in SCHEMAS if name != "provenance.cells"}
        self._accounts: dict[str, tuple[tuple[object, ...], Counter[str]]] = {}

    def tables(self) -> dict[str, pa.Table]:
        self._rows["catalog.accounts"] = [
            (*owner, *(counts[name] for name in SCHEMAS["catalog.accounts"].names[len(owner) :]))
            for owner, counts in self._accounts.values()
        ]
        return {
            name: pa.table([[row[at] for row in rows] for at in range(len(SCHEMAS[name]))], schema=SCHEMAS[name])
            for name, rows in self._rows.items()
        }

    def add_candidates(self, candidates: list[Candidate]) -> None:
        self._rows["overflow.candidates"] += (
            (
                *(one.name, one.kind, "promoted" if one.is_promoted else "waiting", one.reason, one.printed_as),
                *(len(one.documents), one.facts),
                *(round(bits, 1) for bits in (one.bits_for, one.bits_against, one.bits_for - one.bits_against)),
            )
            for one in candidates
        )

    def add_residuals(self, draft: Draft, object_type: str | None) -> None:
        for one in sorted(draft.residuals, key=lambda one: (one.printing.sheet.order, one.value.source)):
            self._rows["overflow.facts"].append(_residual(one, object_type))
            if one.beaten_by:
                printing = one.printing
                self._rows["catalog.conflicts"].append(
                    (
                        f"{object_type}_totals" if printing.is_total else object_type,
                        *(printing.row_id, one.field.name, _row_path(printing), _period(printing)[0]),
                        *_side(*one.beaten_by),
                        *_side(printing, one.value),
                    )
                )

    def add_accounts(self, draft: Draft, object_type: str | None) -> None:
        for sheet in draft.sheets:
            owner = sheet.document, sheet.profile.table_id, object_type
            counts = self._accounts.setdefault(sheet.profile.table_id, (owner, Counter()))[1]
            # Counted from the profile, not from the four outcomes, so that a lost value would show.
            ats = [at for at, field in enumerate(sheet.fields) if field.holds_facts]
            counts["facts"] += sum(row.values[at] is not None for row in sheet.profile.rows for at in ats)
            for printing in sheet.printings:
                superseded = list(printing.statuses.values()).count("superseded") if printing.statuses else 0
                counts["history"] += superseded
                counts["totals" if printing.is_total else "published"] += len(printing.facts) - superseded
        for one in draft.residuals:
            self._accounts[one.printing.sheet.profile.table_id][1]["overflow"] += 1

    def add_labels(self, view: ObjectType, printings: list[Printing]) -> None:
        names = {one.name for one in view.properties}
        spellings: set[tuple[str, object, object]] = set()
        for printing in printings:
            held = printing.coordinates
            spellings.update((field.name, held[field], text_of(value)) for field, value in printing.labels.items())
            unprinted = held.keys() - printing.labels.keys() - {PERIOD, OCCURRENCE, UNIT, *REMARKS}
            spellings.update((field.name, held[field], held[field]) for field in unprinted)
        for sheet in {printing.sheet for printing in printings}:
            spellings.add((SUBJECT.name, sheet.subject, sheet.issue.subject))
            for field, renamed in sheet.spellings.items():
                if field.holds_facts:
                    spellings.update((field.name, member, printed) for printed, member in renamed.items())
        self._rows["catalog.labels"] += sorted((view.name, *one) for one in spellings if one[0] in names)

    def add_members(self, view: str, name: str, spellings: set[tuple[str, str]]) -> None:
        self._rows["catalog.labels"] += sorted((view, name, *one) for one in spellings)


def _residual(one: Residual, object_type: str | None) -> tuple[object, ...]:
    printing, value, sheet = one.printing, one.value, one.printing.sheet
    column = sheet.profile.columns[sheet.fields.index(one.field)]
    number = None if value.number is None else fitted_number(value.number)
    bound = "" if value.limit is None else f"{value.limit:f}"
    return (
        *(one.candidate, one.reason, object_type, sheet.profile.title, sheet.subject),
        *(_row_path(printing), " / ".join(column.path) or column.printed, *_period(printing)),
        *(printing.row.basis, printing.is_total, number, text_of(value) if number is None else None),
        *(value.qualifier and value.qualifier + bound, value.unit or one.field.unit),
        *place(sheet, value.source, sheet.profile.sources[value.source]),
    )


def fitted_number(number: Decimal) -> Decimal | None:
    """The number, if the column can hold it exactly. Otherwise it is kept as text."""
    if number.adjusted() >= RESIDUAL.precision - RESIDUAL.scale:
        return None
    fitted = number.quantize(Decimal(1).scaleb(-RESIDUAL.scale), context=Context(prec=RESIDUAL.precision + 1))
    return fitted if fitted == number else None


def _row_path(printing: Printing) -> str | None:
    """A listing's row has no labels, so its text stands in."""
    cells = list(zip(printing.sheet.fields, printing.row.values, strict=True))
    labels = [value for field, value in cells if value and field.role == "label"]
    return " / ".join(filter(None, (value.text for value in labels or filter(None, printing.row.values)))) or None


def _period(printing: Printing) -> tuple[object, ...]:
    period = printing.coordinates.get(PERIOD, printing.row.period)
    return tuple(getattr(period, part, None) for part in ("label", "start", "end"))


def _side(printing: Printing, value: Value) -> tuple[object, ...]:
    sheet, source = printing.sheet, printing.sheet.profile.sources[value.source]
    return text_of(value) or source.text, sheet.document, sheet.profile.table_id, source.page
