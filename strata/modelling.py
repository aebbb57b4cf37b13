"""The published model, what waits outside it, and promotion. Reading needs the warehouse alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from strata.querying import Rows, connect, read_ontology, sql
from strata_assets.ontology.records import ObjectType, Ontology
from strata_resources.errors import StrataError, did_you_mean
from strata_resources.store import KnowledgeBase


@dataclass(frozen=True)
class Candidate:
    """A type or column that the gate has weighed."""

    name: str
    kind: str
    status: str
    documents: int
    facts: int
    bits_for: float
    bits_against: float
    gain: float
    reason: str
    printed_as: str


def model(kb: Path | str) -> Ontology:
    """The object types and links of the release."""
    with connect(kb) as db:
        return read_ontology(db)


def object_type(ontology: Ontology, name: str) -> ObjectType:
    types = {one.name: one for one in ontology.types}
    return types[_known(name.casefold().removeprefix("ontology."), types, "object type", "strata model")]


def overflow(kb: Path | str, *, promoted: bool = False) -> list[Candidate]:
    """What waits to be promoted, greatest gain first. With `promoted`, what has passed the gate as well."""
    query = """
        select candidate, kind, status, documents, facts, bits_for, bits_against, gain, reason, printed_as
        from overflow.candidates where status = 'waiting' or ? order by status desc, gain desc, candidate"""
    return msgspec.convert([_record(row) for row in sql(query, kb, [promoted]).rows], list[Candidate])


def _record(row: tuple[object, ...]) -> dict[str, object]:
    return dict(zip(Candidate.__dataclass_fields__, row, strict=True))


def residuals(candidate: str, kb: Path | str) -> Rows:
    """The values that wait for one candidate."""
    name = _known(candidate, [one.name for one in overflow(kb)], "waiting candidate", "strata overflow")
    query = """
        select row_path, column_path, period, coalesce(value_text, qualifier, text) as printed, unit, document, page
        from overflow.facts where candidate = ? order by document, page, cell"""
    return sql(query, kb, [name])


def conflicts(kb: Path | str) -> Rows:
    """Each value that lost to one printed before it."""
    query = """
        select object_type, property, row_path, period, value, table_id, rival_value, rival_table_id
        from catalog.conflicts order by all"""
    return sql(query, kb)


def promote(candidates: Iterable[str], kb: Path | str) -> list[str]:
    """Publishes waiting types or columns, whatever the gate says. Returns their names."""
    from strata.running import change
    from strata_assets.ontology.versions.governance import amend_governance, read_governance

    statuses = {one.name: one.status for one in overflow(kb, promoted=True)}
    names = sorted({_known(name, statuses, "candidate", "strata overflow") for name in candidates})
    if published := [name for name in names if statuses[name] == "promoted"]:
        raise StrataError(f"{published[0]} is published already.")

    def record(opened: KnowledgeBase) -> None:
        rulings = read_governance(opened)
        if rulings.frozen:
            raise StrataError("The model is frozen, so it takes no new column. See: strata freeze --help")
        amend_governance(opened, promotions=tuple(sorted({*rulings.promotions, *names})))

    change(kb, record)
    return names


def _known(typed: str, names: Iterable[str], what: str, listed_by: str) -> str:
    name, known = typed.strip().casefold(), list(names)
    if name in known:
        return name
    columns = [one for one in known if one.endswith(f".{name}")]
    if len(columns) == 1:
        return columns[0]
    hint = f" Did you mean {' or '.join(columns)}?" if columns else did_you_mean(name, known)
    raise StrataError(f"There is no {what} called {typed}.{hint or f' `{listed_by}` lists them.'}")
