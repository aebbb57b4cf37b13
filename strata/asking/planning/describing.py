"""A plan in a sentence, so that a reader can check how the question was understood."""

from collections.abc import Iterable, Sequence

from strata.asking.planning.plan import Column, Combination, Either, Filter, Plan, Value

OPERATIONS = {
    None: "",
    "sum": "the sum of ",
    "mean": "the average of ",
    "median": "the median of ",
    "max": "the highest ",
    "min": "the lowest ",
    "count": "the number of ",
    "count_distinct": "the number of different values of ",
}
TESTS = {
    "in": "is",
    "not in": "is not",
    "=": "is",
    ">": "is more than",
    ">=": "is at least",
    "<": "is less than",
    "<=": "is at most",
}
LONGEST_LIST = 6


def describe(plan: Plan | Combination) -> str:
    if isinstance(plan, Combination):
        step = {
            "mean": "The average of these",
            None: f"For each {plan.label}",
            "sum": "The sum of these",
            "max": "The highest of these",
            "min": "The lowest of these",
        }
        return f"{step[plan.step]}. {' '.join(f'{subject}: {describe(own)}' for subject, own in plan.parts)}"
    what = listed([_value(one) for one in plan.values]) or f"each {listed([_column(one) for one in plan.keys])}"
    if plan.change:
        what = f"the {plan.change.alias.replace('_', ' ')} between {what}"
    parts = [f"{what} in {' joined with '.join([plan.view, *(link.to_type for link in plan.links)])}"]
    if plan.keys and plan.values and (plan.is_aggregated or not plan.rank):
        parts.append(f"by {listed([_column(one) for one in plan.keys])}")
    if conditions := _conditions(plan.filters):
        parts.append(f"where {conditions}")
    if plan.thresholds:
        parts.append(f"if it {' and '.join(f'{TESTS[test]} {bound:,}' for test, bound in plan.thresholds)}")
    if rank := plan.rank:
        count = f"{rank.count} " if rank.count > 1 else ""
        within = f" for each {listed([_column(one) for one in rank.within])}" if rank.within else ""
        parts.append(f"keeping the {count}{'highest' if rank.descending else 'lowest'}{within}")
    if summary := plan.summary:
        by = f" by {listed([_column(one) for one in summary.keys])}" if summary.keys else ""
        parts.append(f"then {OPERATIONS[summary.aggregate]}those{by}")
    sentence = ", ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}." if sentence.startswith(("the ", "each ")) else f"{sentence}."


def listed(things: Sequence[object], word: str = "and") -> str:
    texts = [str(one) for one in things]
    if len(texts) > LONGEST_LIST:
        texts[LONGEST_LIST - 1 :] = [f"{len(texts) - LONGEST_LIST + 1:,} others"]
    return f" {word} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def in_quotes(texts: Iterable[str]) -> str:
    return listed([f"“{one}”" for one in texts])


def _value(value: Value) -> str:
    if value.only:
        return f"{value.label} where {_conditions(value.only)}"
    return f"{OPERATIONS[value.aggregate]}{value.label}"


def _column(column: Column) -> str:
    return f"{column.part} of {column.name}" if column.part else column.name.strip("_")


def _conditions(filters: Iterable[Filter]) -> str:
    return " and ".join(filter(None, map(_condition, filters)))


def _condition(condition: Filter) -> str:
    """That a measure has a value goes without saying."""
    if isinstance(condition, Either):
        options = [text for option in condition.options if (text := _conditions(option))]
        return f"({listed(options, 'or')})" if options else ""
    if condition.test == "not in" and condition.values == (None,):
        return ""
    if condition.column.name == "_row_id":
        return "the row is printed in the report named"
    values = ["none" if one is None else one for one in condition.values]
    return f"{_column(condition.column)} {TESTS[condition.test]} {listed(values, 'or')}"
