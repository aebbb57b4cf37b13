"""A statement's lines are measures to Strata, but members to a row model with a single number."""

from msgspec.structs import replace

from strata_assets.profiles.records import Column, Profile, Row, Value
from strata_assets.profiles.words import OF_WHICH, TOTAL, plain

GROUP = Column(
    key="_group", printed="", path=(), role="label", origin="row", data_type="text", semantic_type="category"
)
LINE = replace(GROUP, key="_line")


def lines_as_rows(profile: Profile) -> Profile | None:
    """The table with a row for each line, under the label that it is printed beside or below. None for no statement."""
    lines = {at: column for at, column in enumerate(profile.columns) if column.role == "measure"}
    if len(lines) < 2 or not all(column.origin == "row" and column.headers for column in lines.values()):
        return None
    others = [at for at in range(len(profile.columns)) if at not in lines]

    def row_of(row: Row, line: Column, cell: Value) -> Row:
        labels = [_group(profile, line, cell), Value(line.headers[-1], text=plain(line.printed))]
        values = [*(row.values[at] for at in others), *labels, replace(cell, unit=cell.unit or line.unit)]
        return replace(row, values=values, is_total=row.is_total or _counts_again(line))

    rows = [row_of(row, line, cell) for row in profile.rows for at, line in lines.items() if (cell := row.values[at])]
    columns = [*(profile.columns[at] for at in others), GROUP, LINE, _one_measure(list(lines.values()))]
    if not any(row.values[len(others)] for row in rows):
        columns.remove(GROUP)
        for row in rows:
            del row.values[len(others)]
    return replace(profile, columns=columns, rows=rows, shape="crosstab")


def _counts_again(line: Column) -> bool:
    """A total, whether or not its sum held, or a part of the line above."""
    return bool(line.parts) or TOTAL.opens(line.printed) or any(map(OF_WHICH.opens, line.path))


def _group(profile: Profile, line: Column, cell: Value) -> Value | None:
    cited = (at for at in cell.parents if plain(profile.sources[at].text) in line.path[-2:-1])
    return next((Value(at, text=line.path[-2]) for at in cited), None)


def _one_measure(lines: list[Column]) -> Column:
    """Only a printed total shows that the lines add up."""
    kinds = {line.additivity for line in lines}
    additivity = kinds.pop() if len(kinds) == 1 and any(line.parts for line in lines) else "none"
    nameless = replace(lines[0], key="_value", printed="", path=(), headers=(), description="")
    return replace(nameless, unit=None, parts=(), additivity=additivity)
