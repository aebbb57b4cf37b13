"""Names and strings in DuckDB's SQL."""

NUMERIC = ("INTEGER", "BIGINT", "DECIMAL", "DOUBLE")
"""How the names of the number types that Strata publishes begin."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", " ") + "'"
