"""Runs the best readings of a question, and settles on an answer if they agree."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from strata.asking.answer import Answer
from strata.asking.evidence import answer_query
from strata.asking.guard import CheckedQuery
from strata.asking.linking.intent import Intent
from strata.asking.planning.choosing import plans_of
from strata.asking.planning.coverage import Shortfall
from strata.asking.planning.describing import describe
from strata.asking.planning.plan import Combination, Plan
from strata.asking.planning.rivals import gives_way
from strata.asking.planning.selection import Ambiguity, Decline
from strata.asking.planning.writing import write_sql
from strata.asking.release import Release

MARGIN = 0.25  # readings whose costs are this close are equally good
OTHER_WORDS = 0.75  # and this much more for another subject, which may print the same thing in other words
FEWEST_DIGITS = 3  # that a rounded figure must share with an exact one to be the same figure
MOST_READINGS = 24


@dataclass(frozen=True)
class Outcome:
    plan: Plan | Combination
    query: CheckedQuery
    answer: Answer

    @property
    def values(self) -> tuple[tuple[object, ...], ...]:
        """Each row less its labels, which two types may spell differently. A row of labels alone is kept whole."""
        plan = self.plan
        first = len(plan.summary.keys if plan.summary else plan.keys) if isinstance(plan, Plan) and plan.values else 0
        return tuple(sorted((tuple(map(_comparable, row[first:])) for row in self.answer.rows), key=str))


def settle(intents: list[Intent], release: Release) -> tuple[Intent, Outcome]:
    """The one answer that the best readings give. Raises Ambiguity or Decline."""
    plans, open_ends, declines = _try_best(intents[:MOST_READINGS])
    if plans:
        outcomes = distinct(run(plan, release) for plan in plans)
        for one in outcomes:
            if all(other is one or gives_way(other.plan, one.plan, release) for other in outcomes):
                return plans[one.plan], one
        if main := _main_grid(outcomes, plans):
            return plans[main.plan], main
        raise Ambiguity("It can be read in several ways, and they give different answers.", list(plans))
    if not open_ends:
        raise next((one for one in declines if not one.lacks_data), declines[0])
    # What is left open does not matter where every row has the same value.
    closings = list(dict.fromkeys(plan for _, one in open_ends for plan in one.plans))
    outcomes = [run(plan, release) for plan in closings]
    if len(outcomes) > 1 and len({value for one in outcomes for value in one.values}) == 1:
        return open_ends[0][0], min(outcomes, key=lambda one: len(one.answer.rows))
    raise Ambiguity(str(open_ends[0][1]), closings)


def _main_grid(outcomes: list[Outcome], plans: dict[Plan | Combination, Intent]) -> Outcome | None:
    """The highest pay "in any schedule" is not in doubt where the largest type of schedule also has the highest."""
    if not all(
        plans[one.plan].any_measure and plans[one.plan].extreme and "all" in plans[one.plan].cues for one in outcomes
    ):
        return None
    main = max(outcomes, key=lambda one: plans[one.plan].topic.view.row_count)
    pick = max if plans[main.plan].extreme == "max" else min
    return main if pick(outcomes, key=lambda one: Decimal(str(one.answer.rows[0][-1]))) is main else None


def run(plan: Plan | Combination, release: Release) -> Outcome:
    query = release.guard.check(write_sql(plan))
    answer = answer_query(release, query)
    answer.reading = describe(plan)
    answer.notes[:0] = plan.notes
    return Outcome(plan, query, answer)


def placing_all(intents: list[Intent]) -> list[Intent]:
    """The readings that account for every word."""
    return [one for one in intents if not one.unplaced and not one.objection]


def _try_best(
    intents: list[Intent],
) -> tuple[dict[Plan | Combination, Intent], list[tuple[Intent, Ambiguity]], list[Decline]]:
    """Cheapest first. A dearer reading stands in for one without data only if it names the measure as fully."""
    plans: dict[Plan | Combination, Intent] = {}
    open_ends, declines = [], []
    best, limit = intents[0], float("inf")
    for intent in intents:
        is_other_subject = set(intent.topic.view.subjects).isdisjoint(best.topic.view.subjects)
        is_other_grid = intent.any_measure and best.any_measure  # the highest pay may be in any of them
        is_too_dear = intent.cost > limit + OTHER_WORDS * is_other_subject and not is_other_grid
        if is_too_dear or (intent.cost > best.cost + MARGIN and not _may_stand_in(intent, best)):
            continue
        try:
            plans |= dict.fromkeys(plans_of(intent), intent)
        except Ambiguity as ambiguity:
            open_ends.append((intent, ambiguity))
        except Decline as decline:
            if isinstance(decline, Shortfall) and (is_other_subject or not plans):
                raise
            declines.append(decline)
            if decline.lacks_data:
                continue
        limit = min(limit, intent.cost + MARGIN)
    return plans, open_ends, declines


def _may_stand_in(intent: Intent, best: Intent) -> bool:
    return intent.named >= best.named and intent.oddities <= best.oddities


def distinct(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """A summary that prints 2,529.8 million does not disagree with the statement that prints 2,529,809 thousand."""
    first: dict[object, Outcome] = {}
    for outcome in outcomes:
        first.setdefault(outcome.values, outcome)
    return [one for one in first.values() if not any(_is_rounded(one, other) for other in first.values())]


def _is_rounded(rough: Outcome, fine: Outcome) -> bool:
    if rough is fine or len(rough.answer.rows) != 1 or len(fine.answer.rows) != 1:
        return False
    one, other = rough.answer.rows[0][-1], fine.answer.rows[0][-1]
    if not isinstance(one, int) or not isinstance(other, int) or rough.query.views == fine.query.views:
        return False
    digits = str(abs(one)).rstrip("0")
    zeros = len(str(abs(one))) - len(digits)
    return len(digits) >= FEWEST_DIGITS and one != other and round(other, -zeros) == one


def _comparable(value: object) -> object:
    return f"{float(value):.12g}" if isinstance(value, int | float | Decimal) else value
