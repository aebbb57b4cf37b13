"""Claude as the planner of questions that the local one declines. Its query passes the same guard."""

from dataclasses import dataclass

import sqlglot
from pydantic import BaseModel, Field
from sqlglot import exp

from strata.asking.answer import Answer
from strata.asking.asker import Proposal
from strata_assets.ontology.records import ObjectType, Ontology
from strata_assets.profiles.words import slug
from strata_resources.claude import Claude
from strata_resources.claude_usage import Usage
from strata_resources.store import KnowledgeBase

MOST_TYPES, MOST_COLUMNS = 8, 80
TASK = (
    "Write one DuckDB SELECT over the ontology.<type> views that answers the question, joining only along the given "
    "links. Sum a measure only as its additivity allows (over_members: within one period), and never across units "
    "or period lengths. If the model cannot answer every part of the question, leave the SQL empty."
)


class Plan(BaseModel):
    sql: str
    reading: str = Field(description="How you understood the question, in one sentence.")


@dataclass(frozen=True)
class ClaudePlanner:
    kb: KnowledgeBase

    def __call__(self, question: str, ontology: Ontology, declined: Answer) -> Proposal | None:
        words = set(slug(question).split("_"))
        types = sorted((one for one in ontology.types if not one.of), key=lambda one: -_overlap(one, words))[
            :MOST_TYPES
        ]
        names = {one.name for one in types}
        links = [link for link in ontology.links if {link.from_type, link.to_type} <= names]
        claude = Claude(self.kb, Usage())
        [plan] = claude.ask(TASK, [{"question": question, "types": [*map(_outline, types)], "links": links}], Plan)
        fault = "; ".join(claude.usage.gaps) if plan is None else _fault(plan.sql, ontology)
        if plan is None or fault:
            declined.notes.append(f"Claude was asked too, but {fault}.")
            return None
        return Proposal(plan.sql, plan.reading, f"Claude ({claude.usage.tokens:,} tokens)")


def _overlap(view: ObjectType, words: set[str]) -> int:
    texts = [view.name, *view.titles, *view.subjects, *(name for one in view.properties for name in one.printed_as)]
    return len(words.intersection(slug(" ".join(texts)).split("_")))


def _outline(view: ObjectType) -> object:
    columns = [
        {
            "name": one.name,
            "type": one.data_type,
            "unit": one.unit,
            "additivity": one.additivity,
            "about": one.description,
        }
        for one in view.properties[:MOST_COLUMNS]
        if one.role != "system"
    ]
    return {"name": view.name, "grain": view.grain, "subjects": view.subjects[:MOST_COLUMNS], "columns": columns}


def _fault(sql: str, ontology: Ontology) -> str | None:
    """What the guard does not ask of a person's query, but must hold for a model's."""
    if not sql.strip():
        return "it found no query that answers the question"
    try:
        query = sqlglot.parse_one(sql, dialect="duckdb")
    except sqlglot.errors.SqlglotError, RecursionError:
        return None  # the guard will say why
    outputs = [one for select in query.find_all(exp.Select) for one in select.selects]
    if any(_may_be_written(literal) for one in outputs for literal in one.find_all(exp.Literal)):
        return "its query would put a value of its own in the answer"
    read = {table.name.lower() for table in query.find_all(exp.Table)}
    unsummable = {
        one.name
        for view in ontology.types
        if view.name in read
        for one in view.properties
        if one.role == "measure" and one.additivity == "none"
    }
    for total in query.find_all(exp.Sum):
        if names := unsummable.intersection(column.name.lower() for column in total.find_all(exp.Column)):
            return f"its query would add up {min(names)}, which does not add"
    return None


def _may_be_written(literal: exp.Literal) -> bool:
    """A literal may test a value, round it, or rescale it by a power of ten."""
    parent = literal.parent
    is_scale = (
        isinstance(parent, exp.Mul | exp.Div)
        and literal.name.replace(".", "").strip("0") == "1"
        and parent.find(exp.Column)
    )
    return not (is_scale or literal.arg_key == "decimals" or literal.find_ancestor(exp.Predicate, exp.Limit))
