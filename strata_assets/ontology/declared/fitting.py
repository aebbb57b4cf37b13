"""Which column of a table fills which field of a row model. A field in doubt is left unfilled."""

import datetime as dt
from decimal import Decimal

from msgspec.structs import replace

from strata_assets.matches.meanings import Embeds
from strata_assets.ontology.declared.schemas import Schema, Slot
from strata_assets.profiles.records import Column, Profile, Row, Value
from strata_assets.profiles.words import CODE, YEAR, slug

FROM_CONTEXT = ("subject", "basis", "unit", "period", "period_year", "period_length", "period_start", "period_end")
"""Fields of these names are the columns that every type can have."""

NEAR, LEAD = 0.35, 0.05  # cosines: the least for a field and a column, and their lead over any other pairing
SAMPLES = 4


def is_year(slot: Slot) -> bool:
    return slot.kind is int and YEAR.within(slot.name.replace("_", " "))


def holds_numbers(slot: Slot) -> bool:
    return slot.kind in (int, Decimal) and not is_year(slot) and slot.name not in FROM_CONTEXT


def lines_as_rows(profile: Profile, schema: Schema) -> Profile:
    """A statement's lines are measures to Strata, but members to a model with a single number."""
    lines = [n for n, column in enumerate(profile.columns) if column.role == "measure"]
    is_statement = len(lines) > 1 and all(profile.columns[n].origin == "row" and profile.columns[n].headers for n in lines)
    if not is_statement or sum(map(holds_numbers, schema.slots)) != 1:
        return profile
    others = [n for n in range(len(profile.columns)) if n not in lines]
    first, kinds = profile.columns[lines[0]], {profile.columns[n].additivity for n in lines}
    label = Column(key="line", printed="", path=(), role="label", origin="row", data_type="text", semantic_type="category")
    value = replace(first, key="value", printed="", path=(), unit=None, parts=(), headers=(), additivity=kinds.pop() if len(kinds) == 1 else "none")

    def row_of(row: Row, line: Column, cell: Value) -> Row:
        name = Value(line.headers[-1], text=" / ".join(line.path) or line.printed)
        cell = replace(cell, unit=cell.unit or line.unit)
        return replace(row, values=[*(row.values[n] for n in others), name, cell], is_total=row.is_total or bool(line.parts))

    rows = [row_of(row, profile.columns[n], cell) for row in profile.rows for n in lines if (cell := row.values[n])]
    return replace(profile, columns=[*(profile.columns[n] for n in others), label, value], rows=rows, shape="crosstab")


def fit(profile: Profile, schema: Schema, embedder: Embeds) -> dict[str, Slot]:
    """The field for each column's key: by a name first, then by meaning, then by being the only one of its kind."""
    slots = [slot for slot in schema.slots if slot.name not in FROM_CONTEXT]
    pairs = [(column, slot) for column in profile.columns for slot in slots if _may_fill(column, slot)]
    fitted: dict[str, Slot] = {}

    def unfitted() -> list[tuple[Column, Slot]]:
        return [(column, slot) for column, slot in pairs if column.key not in fitted and slot not in fitted.values()]

    def take_clear(scores: dict[tuple[str, Slot], float], least: float) -> None:
        for (key, slot), score in scores.items():
            rivals = [other for (k, s), other in scores.items() if (k == key) != (s == slot)]
            if score >= max([least, *(rival + LEAD for rival in rivals)]):
                fitted[key] = slot

    take_clear({(column.key, slot): _is_named(column, slot) for column, slot in pairs}, 1)
    take_clear({(column.key, slot): _is_code(column) for column, slot in unfitted() if _wants_code(slot)}, 1)
    pairs = [(column, slot) for column, slot in unfitted() if not is_year(slot) and not _wants_code(slot)]
    if pairs:
        vectors = embedder.embed([text for column, slot in pairs for text in (_portrait(profile, column), slot.portrait)])
        cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
        take_clear({(column.key, slot): cosine for (column, slot), cosine in zip(pairs, cosines, strict=True)}, NEAR)
    # A column that has no name of its own, or a field that asks for none, may take the only place left.
    is_lone_measure = sum(map(holds_numbers, slots)) == 1 == sum(column.role == "measure" for column in profile.columns)
    last = [(c, s) for c, s in unfitted() if (is_lone_measure if c.role == "measure" else c.role == "label")]
    take_clear({(column.key, slot): 1 for column, slot in last}, 1)
    return fitted


def _may_fill(column: Column, slot: Slot) -> bool:
    if column.role == "measure":
        return holds_numbers(slot)
    return (column.data_type == "date") if slot.kind is dt.date else slot.kind in (str, int)


def _is_named(column: Column, slot: Slot) -> bool:
    printed = {slug(column.printed), slug(" ".join(column.path)), column.key}
    return not printed.isdisjoint([slot.name, *map(slug, slot.printed_as)])


def _wants_code(slot: Slot) -> bool:
    return slot.kind is str and CODE.within(slot.name.replace("_", " "))


def _is_code(column: Column) -> bool:
    return column.semantic_type == "identifier" or CODE.within(column.printed)


def _portrait(profile: Profile, column: Column) -> str:
    at = profile.columns.index(column)
    texts = dict.fromkeys(value.text for row in profile.rows[:50] if (value := row.values[at]) and value.text)
    return f"{' '.join(column.path) or column.printed or profile.title}: {', '.join(list(texts)[:SAMPLES])}"
