"""The one definition of a type's quality. The audit, the Great Expectations suites and the dbt tests all read it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from strata_assets.ontology.records import LinkType, ObjectType, Ontology
from strata_assets.ontology.versions.records import Contents
from strata_assets.ontology.versions.views import Database, printing_columns
from strata_resources.sql_text import quoted

ROW_ID = "_row_id"
FLOOR_STEPS = 10
"""Completeness is expected in tenths, so that a few more empty cells do not rewrite the dbt project every night."""


@dataclass(frozen=True)
class Unique:
    columns: tuple[str, ...]


@dataclass(frozen=True)
class NotNull:
    column: str


@dataclass(frozen=True)
class Typed:
    column: str
    data_type: str


@dataclass(frozen=True, eq=False)
class Linked:
    link: LinkType


@dataclass(frozen=True)
class Complete:
    """At least `floor` of the rows have a value in one of `columns`: a measure, then its qualifier."""

    columns: tuple[str, ...]
    floor: float


type Blocking = Unique | NotNull | Linked
type Rule = Blocking | Typed | Complete


def rules_of(view: ObjectType, ontology: Ontology, floors: Mapping[str, float]) -> Iterator[Rule]:
    yield from blocking_rules(view, ontology)
    yield from (Typed(one.name, one.data_type) for one in view.properties)
    yield from (Complete(printing_columns(view, name), floor) for name, floor in floors.items() if floor)


def blocking_rules(view: ObjectType, ontology: Ontology) -> Iterator[Blocking]:
    yield NotNull(ROW_ID)
    yield Unique((ROW_ID,))
    if view.key and ROW_ID not in view.key:
        yield Unique(view.key)
    yield from (Linked(link) for link in ontology.links if link.from_type == view.name)


def floors_of(now: Contents, before: Contents | None) -> dict[str, float]:
    """A measure is expected to stay as full as it was in the version before."""
    floors = {}
    for name in now.filled:
        basis = before if before and name in before.filled else now
        floors[name] = FLOOR_STEPS * basis.filled[name] // max(basis.rows, 1) / FLOOR_STEPS
    return floors


def describe(rule: Rule) -> str:
    match rule:
        case Unique(columns):
            return f"no two rows have the same {', '.join(columns)}"
        case NotNull(column):
            return f"{column} is never NULL"
        case Typed(column, data_type):
            return f"{column} is {data_type}"
        case Linked(link):
            return f"every {', '.join(own for own, _ in link.on)} is in {link.to_type}"
        case Complete(columns, floor):
            return f"{columns[0]} is filled in at least {floor:.0%} of the rows"


def breaches(db: Database, view: ObjectType, ontology: Ontology, relation: Callable[[str], str]) -> Iterator[str]:
    """Each broken key or link, in words. `relation` says how a type is referred to."""
    rules = list(blocking_rules(view, ontology))
    firsts = (f"(SELECT min(concat_ws(', ', *COLUMNS(*))) FROM ({_offenders(rule, relation)}))" for rule in rules)
    [examples] = db.execute(f"WITH checked AS (FROM {relation(view.name)}) SELECT {', '.join(firsts)}").fetchall()
    for rule, example in zip(rules, examples, strict=True):
        if example is not None:
            yield f"{view.name} breaks the rule that {describe(rule)}: {example or 'NULL'}"


def _offenders(rule: Blocking, relation: Callable[[str], str]) -> str:
    match rule:
        case Unique(columns):
            return f"SELECT {', '.join(map(quoted, columns))} FROM checked GROUP BY ALL HAVING count(*) > 1"
        case NotNull(column):
            return f"SELECT {quoted(column)} FROM checked WHERE {quoted(column)} IS NULL"
        case Linked(link):
            own = [f"own.{quoted(name)}" for name, _ in link.on]
            joined = " AND ".join(f"own.{quoted(name)} = other.{quoted(to)}" for name, to in link.on)
            return (
                f"SELECT DISTINCT {', '.join(own)} FROM checked own "
                f"ANTI JOIN {relation(link.to_type)} other ON {joined} "
                f"WHERE {' AND '.join(f'{name} IS NOT NULL' for name in own)}"
            )
