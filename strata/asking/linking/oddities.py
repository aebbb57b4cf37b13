"""Why a reading that places every word may still be a poor one."""

import re
from collections.abc import Set

from strata.asking.language.question import Question
from strata.asking.language.words import (
    ADJUSTED,
    CHANGES,
    EARLIER,
    OMISSIBLE,
    meant,
)
from strata.asking.linking.fields import Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import Topic

_STATISTICS = [set(meant(one)) for one in ("median", "mean", "average")]
_NON_CURRENT = re.compile(r"\bnon[- ]current\b", re.IGNORECASE)


def oddities(intent: Intent, question: Question) -> set[str]:
    """Under the name "Sales", a table may print their growth, their share, or the part that a footnote is about."""
    topic, asked = intent.topic, question.places.keys()
    said = asked | (CHANGES if asked & CHANGES else set())
    said -= {"percent"} if intent.change else set()  # the percentage is then the change's own
    is_in_percent = intent.unit and intent.unit.unit == "%" and not intent.change
    is_percent_meant = said & topic.around.derived or is_in_percent
    found = set()
    for measure in intent.measures:
        is_share = measure.about.unit == "%" and not _is_statistic(measure, topic)
        if not is_percent_meant and (topic.around.derived or is_share):
            found.add("derived")
        if (whole := topic.around.part_of(measure.about)) and not whole & asked:
            found.add("part")
        namesakes = (one for one in topic.measures if set(one.about.printed_as) & set(measure.about.printed_as))
        if _lacks_heading(measure, topic, asked) and not all(_lacks_heading(one, topic, asked) for one in namesakes):
            found.add("narrower")
        if any(set(meant(_NON_CURRENT.sub("", text))) & ADJUSTED - asked for text in measure.about.printed_as):
            found.add("adjusted")
        if measure.about.unit != "%" and EARLIER.intersection(meant(measure.in_words)) and not EARLIER & asked:
            found.add("earlier")
    return found


def _is_statistic(measure: Field, topic: Topic) -> bool:
    """A column headed only "Median" is split by its rows' units, and no part of it is the plain one."""
    return any(set(meant(text)) in _STATISTICS for text in topic.around.wordings(measure.printed))


def _lacks_heading(measure: Field, topic: Topic, asked: Set[str]) -> bool:
    """Whether its own name keeps a heading that is not asked for, as "Deaths" where that stands over "Cases"."""
    paths = [text.rpartition(" / ") for text in measure.about.printed_as]
    headings = (topic.around.words(heading) - topic.around.words(line) for heading, _, line in paths)
    kept = set().union(*headings) & topic.around.words(measure.in_words) - OMISSIBLE
    return bool(kept) and kept.isdisjoint(asked)
