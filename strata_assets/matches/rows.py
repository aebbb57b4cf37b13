"""The key of a row, by which two tables are seen to print the same fact."""

from collections.abc import Iterator

from strata_assets.matches.words import spelling
from strata_assets.profiles.records import Profile, Row
from strata_assets.profiles.words import TOTAL

type RowKey = tuple[str, tuple[str, ...]]  # the period, and the labels as spelled, sorted

NEARLY_ALL = 0.95


def keyed_rows(profile: Profile) -> Iterator[tuple[RowKey, Row]]:
    """Each row that is not a total, under a key that is the same in any table that prints it."""
    return _keyed(profile, key_columns(profile))


def _keyed(profile: Profile, columns: list[int]) -> Iterator[tuple[RowKey, Row]]:
    for row in profile.rows:
        if not row.is_total:
            labels = (spelling(value.text) for index in columns if (value := row.values[index]) and value.text)
            yield (f"{row.period.label} {row.period.length}" if row.period else "", tuple(sorted(labels))), row


def key_columns(profile: Profile) -> list[int]:
    """Its labels, less headings that only group the rows, as regions group countries: those come and go."""
    labels = [at for at, column in enumerate(profile.columns) if column.role == "label"]
    stubs = [at for at in labels if profile.columns[at].origin in ("column", "header")]
    if not stubs or stubs == labels:
        return labels
    alone, grouped = (len({key for key, _ in _keyed(profile, columns)}) for columns in (stubs, labels))
    groups = len({labels for (_, labels), _ in _keyed(profile, [at for at in labels if at not in stubs])})
    return stubs if groups > 1 and alone >= NEARLY_ALL * grouped else labels


def total_line(profile: Profile) -> str:
    """The label of the total that closes a table, as a row or as a line turned into a column."""
    lines = [column.printed for column in profile.columns if column.role == "measure" and column.origin == "row"]
    labels = [value.text for row in profile.rows[-1:] if row.is_total for value in row.values if value and value.text]
    return next((text for text in (*lines[-1:], *labels) if TOTAL.opens(text)), "")
