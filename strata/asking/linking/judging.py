"""Why a reading that places every word may still be a poor one, or wrong."""

import re
from collections.abc import Iterator, Set

from strata.asking.language.question import Question
from strata.asking.language.words import (
    CHANGES,
    LIGHT,
    OMISSIBLE,
    RIVALS,
    RUNNING,
    VAGUE,
    meant,
    stem,
)
from strata.asking.linking.intent import Intent
from strata.asking.linking.phrasing import Mention
from strata.asking.linking.topics import SUBJECT, Field, Topic

ADJUSTED = frozenset(map(stem, ("non", "adjusted", "underlying", "excluding")))


def oddities(intent: Intent, question: Question) -> set[str]:
    """Under the name "Sales", a table may print their growth, their share, or the part that a footnote is about."""
    topic, asked = intent.topic, question.places.keys()
    said = asked | (CHANGES if asked & CHANGES else set())
    said -= {"percent"} if intent.change else set()  # the percentage is then the change's own
    is_in_percent = intent.unit and intent.unit.unit == "%" and not intent.change
    is_percent_meant = said & topic.around.derived or is_in_percent
    found = set()
    for measure in intent.measures:
        if not is_percent_meant and (topic.around.derived or measure.about.unit == "%"):
            found.add("derived")
        if (whole := topic.around.part_of(measure.about)) and not whole & asked:
            found.add("part")
        namesakes = (one for one in topic.measures if set(one.about.printed_as) & set(measure.about.printed_as))
        if _lacks_heading(measure, topic, asked) and not all(_lacks_heading(one, topic, asked) for one in namesakes):
            found.add("narrower")
        if any(set(meant(text)) & ADJUSTED - asked for text in measure.about.printed_as):
            found.add("adjusted")
    return found


def _lacks_heading(measure: Field, topic: Topic, asked: Set[str]) -> bool:
    """Whether its own name keeps a heading that is not asked for, as "Deaths" where that stands over "Cases"."""
    paths = [text.rpartition(" / ") for text in measure.about.printed_as]
    headings = (topic.around.words(heading) - topic.around.words(line) for heading, _, line in paths)
    kept = set().union(*headings) & topic.around.words(measure.in_words) - OMISSIBLE
    return bool(kept) and kept.isdisjoint(asked)


def objections(intent: Intent, mentions: list[Mention], question: Question) -> Iterator[str]:
    topic = intent.topic
    axes = [*intent.groups, *intent.per, *intent.asked, intent.counted]
    subjects = {subject for view in topic.release.views.values() for subject in view.subjects}
    if len(subjects) < 2 and any(isinstance(one, Field) and one.name == SUBJECT for one in axes):
        yield "The model is about one subject only."
    for text in question.denials:
        if not _heeds(text, intent, question):
            yield f"It says “not {text}”, which this reading cannot ensure."
    for measure in intent.measures if not CHANGES & question.places.keys() and not intent.change else ():
        headings = [text.rpartition(" / ")[0] for text in measure.about.printed_as if " / " in text]
        if headings and all(re.search(r"\bchanges? in\b", text, re.IGNORECASE) for text in headings):
            yield f"{measure.name} is printed as a change, not as a level."
    if len(intent.named) == 1 and _is_one_of_them(intent.measures[0], min(intent.named), question):
        yield f"{intent.measures[0].name} counts them, and says nothing of any one."
    if intent.thresholds and topic.ladders and not (intent.asked or intent.counted):
        yield "Its threshold falls on no edge of a bracket. To test the figures, ask which brackets pass."
    if topic.view.holds_totals and not any(one.kind == "member" for one in mentions):
        yield "It names no total."
    is_summed_up = (intent.operation or intent.extreme or intent.groups) and stem("summary") not in question.places
    if topic.is_listing and intent.length and not is_summed_up:
        yield f"{topic.name} lists events, and has no figures by {intent.length}."
    if topic.is_listing and re.search(r"\b(?:does|do)\b.*\bhave\b", question.text) and intent.measures:
        yield f"{topic.name} lists events, and does not say what anybody has now."
    if not _says_what_is_measured(intent, mentions, question):
        yield "It names no measure."


def _says_what_is_measured(intent: Intent, mentions: list[Mention], question: Question) -> bool:
    """By a measure's name, a word of its title, or a row's label. A count or a list of labels needs none."""
    if not intent.measures:
        return bool(intent.counted or ((intent.asked or intent.groups) and not intent.cues & {"count", "amount"}))
    if intent.named or intent.counted == "row":
        return bool(intent.named)
    plain = {
        question.words[at].stem for one in mentions if one.kind in ("context", "light", "noun") for at in one.places
    }
    is_titled = bool(plain & intent.topic.around.words(*intent.topic.view.titles, intent.topic.name))
    is_titled |= not question.places.keys().isdisjoint(meant(intent.measures[0].in_words)) and not intent.operation
    has_line = any(label.name != SUBJECT for label in intent.members) and not intent.any_measure
    is_amount = intent.topic.is_listing and intent.measures[0].is_money and "count" not in intent.cues
    is_amount = is_amount and bool(intent.asks_outflow or intent.extreme or intent.unit)
    return is_titled or is_amount or (has_line and "count" not in intent.cues)


def _heeds(denial: str, intent: Intent, question: Question) -> bool:
    """ "The mean (not median)" is met by a name that lacks the word, where a rival of that name has it."""
    if any(one.kind == "length" for one in Question(denial).cues) and (intent.length or intent.times):
        return True
    topic, said = intent.topic, set(meant(denial)) - LIGHT - VAGUE
    denied = said - question.places.keys() or said
    members = (str(one) for named in intent.members.values() for spellings in named for one in spellings)
    own = topic.around.words(*members).union(*map(topic.words_of, intent.measures))
    rivals = RUNNING.union(
        ADJUSTED,
        *map(topic.words_of, topic.measures),
        *(topic.outer_words.get(label, ()) for label in intent.members),
        *(RIVALS.get(word, ()) for word in own | question.places.keys()),
    )
    return denied <= rivals - own


def _is_one_of_them(measure: Field, at: int, question: Question) -> bool:
    """ "The notice" is not the column "Notices"."""
    before, word, after = (
        question.words[one].text.lower() if 0 <= one < len(question.words) else "" for one in range(at - 1, at + 2)
    )
    is_singular = measure.about.semantic_type == "count" and measure.printed.lower() == f"{word}s"
    return is_singular and before in ("the", "a", "which", "single", "largest") and stem(after) not in VAGUE | OMISSIBLE
