"""Claude as the planner of questions that the local one declines. Its query passes the same guard."""

from dataclasses import dataclass

import sqlglot
from pydantic import BaseModel, Field
from sqlglot import exp

from strata.asking.answer import Answer
from strata.asking.asker import Proposal
from strata_assets.ontology.records import ObjectType, Ontology, Property
from strata_assets.profiles.words import slug
from strata_resources.claude import Claude, short, without_own_figures
from strata_resources.claude_usage import Usage
from strata_resources.store import KnowledgeBase

MOST_TYPES, MOST_COLUMNS, MOST_SUBJECTS = 8, 80, 20
TASK = (
    "Write one DuckDB SELECT over the ontology.<type> views that answers the question, joining only along the given "
    "links. Sum a measure only as its additivity allows (over_members: within one period). A sum must filter or "
    "group by period_length, basis and the unit column, where its view has them. Put no literal in the answer. "
    "If the model cannot answer every part of the question, leave the SQL empty."
)
ONE_PERIOD = {"period", "period_start", "period_end"}


class Plan(BaseModel):
    sql: str
    reading: str = Field(description="How you understood the question, in one sentence, without its answer.")


@dataclass(frozen=True)
class ClaudePlanner:
    kb: KnowledgeBase

    def __call__(self, question: str, ontology: Ontology, declined: Answer) -> Proposal | None:
        kb = KnowledgeBase(self.kb.root)  # read afresh: a server must stop sending once Claude is turned off
        if not kb.settings.claude.enabled:
            return None
        claude = Claude(kb, Usage())
        [plan] = claude.ask(TASK, [_put(question, ontology)], Plan)
        name = f"Claude ({claude.usage.tokens:,} tokens)"
        fault = "; ".join(claude.usage.gaps) if plan is None else _fault(plan.sql, ontology)
        if plan is None or fault:
            declined.notes.append(f"{name} was asked too, but {fault}.")
            return None
        return Proposal(plan.sql, without_own_figures(plan.reading, question) or question, name)


def _put(question: str, ontology: Ontology) -> object:
    """The question, and the types that share most words with it."""
    words = set(slug(question).split("_"))
    types = sorted((one for one in ontology.types if not one.of), key=lambda one: -_overlap(one, words))[:MOST_TYPES]
    names = {one.name for one in types}
    links = [link for link in ontology.links if {link.from_type, link.to_type} <= names]
    return {"question": question, "types": [*map(_outline, types)], "links": links}


def _overlap(view: ObjectType, words: set[str]) -> int:
    texts = [view.name, *view.titles, *view.subjects, *(name for one in view.properties for name in one.printed_as)]
    return len(words.intersection(slug(" ".join(texts)).split("_")))


def _outline(view: ObjectType) -> object:
    columns = [
        {"name": c.name, "type": c.data_type, "unit": c.unit, "additivity": c.additivity, "about": short(c.description)}
        for c in view.properties[:MOST_COLUMNS]
        if c.role != "system"
    ]
    subjects = [*map(short, view.subjects[:MOST_SUBJECTS])]
    return {"name": view.name, "grain": view.grain, "subjects": subjects, "columns": columns}


def _fault(sql: str, ontology: Ontology) -> str | None:
    """What the guard does not ask of a person's query, but must hold for a model's."""
    if not sql.strip():
        return "it found no query that answers the question"
    try:
        query = sqlglot.parse_one(sql, dialect="duckdb")
    except sqlglot.errors.SqlglotError, RecursionError:
        return "its query is not valid SQL"
    outputs = [one for select in query.find_all(exp.Select) for one in select.selects]
    if any(_may_be_written(literal) for one in outputs for literal in one.find_all(exp.Literal)):
        return "its query would put a value of its own in the answer"
    read, summed = {table.name.lower() for table in query.find_all(exp.Table)}, _summed(query)
    held = {name for clause in query.find_all(exp.Where, exp.Group, exp.Window) for name in _names(clause)}
    held |= {one.unalias().name.lower() for one in outputs}  # `GROUP BY ALL` and `GROUP BY 1` name no column
    measures = ((view, one) for view in ontology.types if view.name in read for one in view.properties)
    faults = (_wrong_sum(view, one, held) for view, one in measures if one.role == "measure" and one.name in summed)
    return next(filter(None, faults), None)


def _may_be_written(literal: exp.Literal) -> bool:
    """A literal may test a value, round it, count it, or rescale it by a power of ten."""
    parent = literal.parent
    is_power_of_ten = literal.name.replace(".", "").strip("0") == "1"
    is_scale = isinstance(parent, exp.Mul | exp.Div) and is_power_of_ten and parent.find(exp.Column)
    is_test = isinstance(parent, exp.Count) or (isinstance(parent, exp.Nullif) and literal.arg_key == "expression")
    return not (is_scale or is_test or literal.arg_key == "decimals" or literal.find_ancestor(exp.Predicate, exp.Limit))


def _names(node: exp.Expr) -> set[str]:
    return {column.name.lower() for column in node.find_all(exp.Column)}


def _summed(query: exp.Expr) -> set[str]:
    """The columns that reach a SUM, under whatever aliases."""
    summed = {name for total in query.find_all(exp.Sum) for name in _names(total)}
    aliases = [(one.alias.lower(), _names(one)) for one in query.find_all(exp.Alias)]
    while more := {name for alias, names in aliases if alias in summed for name in names} - summed:
        summed |= more
    return summed


def _wrong_sum(view: ObjectType, measure: Property, held: set[str]) -> str | None:
    """`held` are the columns that the query filters or groups by."""
    if measure.additivity == "none":
        return f"its query would add up {measure.name}, which does not add"
    periods = ONE_PERIOD if measure.additivity == "over_members" else {*ONE_PERIOD, "period_length"}
    apart = {
        "periods" if measure.additivity == "over_members" else "period lengths": periods,
        "units": {"unit", f"{measure.name}_unit"},
        "bases": {"basis"},
        "vintages": {"issue_date"},
    }
    columns = {one.name for one in view.properties}
    mixed = (what for what, names in apart.items() if names & columns and not names & held)
    return next((f"its query could add up {measure.name} across {what}" for what in mixed), None)
