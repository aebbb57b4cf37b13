"""What a reading's words imply beyond their own meanings, and why one that places them all may still be wrong."""

import re

from strata.asking.language.question import Question
from strata.asking.language.words import (
    LIGHT,
    OMISSIBLE,
    QUALIFIERS,
    RIVALS,
    RUNNING,
    VAGUE,
    meant,
    stem,
)
from strata.asking.linking.intent import Intent
from strata.asking.linking.phrasing import Mention
from strata.asking.linking.topics import SUBJECT, Field, Topic

CHANGES = frozenset(map(stem, ("change", "growth")))
ADJUSTED = frozenset(map(stem, ("non", "adjusted", "underlying", "excluding")))


def narrow_by_context(intent: Intent, mentions: list[Mention], question: Question) -> None:
    """A word printed around only some of the tables picks their subject, or whatever tells them apart."""
    topic = intent.topic
    places = [one.places[0] for one in mentions if one.kind == "context"]
    intent.unplaced |= _contradicted(intent, {at: question.words[at].stem for at in places})
    _narrow_by_sections(intent, places, question)
    of_documents = topic.around.document_words if places else set()
    intent.names_heading = any(
        question.has_capitals
        and at > 0
        and question.words[at].text.istitle()
        and question.words[at].stem not in of_documents
        for at in places
        if question.words[at].stem in topic.around.tables_with
    )
    telling = [
        at
        for at in sorted(places)
        if question.words[at].stem in topic.around.tables_with.keys() - topic.around.everywhere
    ]
    if not telling:
        return
    names = {at for at in telling if question.has_capitals and at > 0 and question.is_proper(at)}
    untold = set(names)
    for label, members in sorted(topic.table_members.items(), key=lambda pair: pair[0].name != SUBJECT):
        is_one_subject = len(topic.view.subjects) == 1 or any(
            one.name == SUBJECT and len(named) == 1 for one, named in intent.members.items()
        )
        is_one_each = all(len(own) == 1 for own in members.values())
        every = set().union(*members.values())
        for at in telling if is_one_each else sorted(names):
            found = set().union(
                *(members.get(table, ()) for table in topic.around.tables_with[question.words[at].stem])
            )
            if label.name == SUBJECT:
                picks = at in names or (len(found) == 1 and (at == 0 or not question.has_capitals))
            else:
                picks = is_one_subject or at in names
            if found and found != every and (at in untold or at not in names):
                _narrow(intent, label, found, at, picks=picks, may_list=at in names and label.name == SUBJECT)
                untold -= {at} if label.name == SUBJECT or (len(found) == 1 and None not in found) else set()
    intent.captions = {question.words[at].text: question.words[at].stem for at in sorted(untold)}


def _narrow_by_sections(intent: Intent, places: list[int], question: Question) -> None:
    """ "Raw water" is not every section of a table that has "Potomac Raw Water" among them."""
    topic = intent.topic
    for label, owners_of in topic.outer_words.items():
        is_outer = label is not topic.lines[-1] or label in topic.table_members
        if label in (*intent.members, *intent.groups, *intent.asked, *intent.over):
            continue
        said = [at for at in {*places, *intent.unplaced} if question.words[at].stem in owners_of]
        said = [at for at in said if question.words[at].stem in QUALIFIERS or (is_outer and at in places)]
        if (
            said
            and is_outer
            and len(owners := set.intersection(*(owners_of[question.words[at].stem] for at in said))) == 1
        ):
            intent.members[label] = [tuple(owners)]
            intent.unplaced -= set(said)
        else:
            intent.unplaced.update(said)


def _contradicted(intent: Intent, words: dict[int, str]) -> set[int]:
    """A title's "raw" cannot be passed over when the member named is finished water."""
    named = {one for every in intent.members.values() for members in every for one in meant(str(members[0]))}
    return {at for at, one in words.items() if one not in named and named & RIVALS.get(one, set())}


def _narrow(intent: Intent, label: Field, found: set[str | None], at: int, *, picks: bool, may_list: bool) -> None:
    listed = intent.members.get(label, [])
    sharing = [members for members in listed if found.intersection(members)]
    if listed and not sharing and not may_list:
        intent.unplaced.add(at)
    elif picks and sharing:
        listed[listed.index(sharing[-1])] = tuple(one for one in sharing[-1] if one in found)
    elif picks:
        intent.members[label] = [*listed, tuple(sorted(found, key=str))]


def oddities(intent: Intent, question: Question) -> set[str]:
    """Under the name "Sales", a table may print their growth, their share, or the part that a footnote is about."""
    topic, asked = intent.topic, question.places.keys()
    said = asked | (CHANGES if asked & CHANGES else set())
    is_percent_meant = bool(
        said & topic.around.derived or (intent.unit and intent.unit.unit == "%" and not intent.change)
    )
    found = set()
    for measure in intent.measures:
        if not is_percent_meant and (topic.around.derived or measure.about.unit == "%"):
            found.add("derived")
        if (whole := topic.around.part_of(measure.about)) and not whole & asked:
            found.add("part")
        if (heading := _kept_heading(measure, topic)) and not heading & asked:
            found.add("narrower")
        if any(set(meant(text)) & ADJUSTED - asked for text in measure.about.printed_as):
            found.add("adjusted")
    return found


def _kept_heading(measure: Field, topic: Topic) -> set[str]:
    """The words of its own name that come from a heading, as "deaths" does where it stands over "Cases"."""
    paths = [text.rpartition(" / ") for text in measure.about.printed_as]
    headings, lines = (topic.around.words(*(path[at] for path in paths if path[0])) for at in (0, 2))
    return headings & topic.around.words(measure.in_words) - lines - OMISSIBLE


def _is_one_of_them(measure: Field, at: int, question: Question) -> bool:
    """ "The notice" is not the column "Notices"."""
    before, word, after = (
        question.words[one].text.lower() if 0 <= one < len(question.words) else "" for one in range(at - 1, at + 2)
    )
    is_singular = measure.about.semantic_type == "count" and measure.printed.lower() == f"{word}s"
    return is_singular and before in ("the", "a", "which", "single", "largest") and stem(after) not in VAGUE | OMISSIBLE


def _unheeded_denial(intent: Intent, question: Question) -> str | None:
    """ "The mean (not median)" is met by a name that lacks the word, where a rival of that name has it."""
    topic = intent.topic
    for text in question.denials:
        said = set(meant(text)) - LIGHT - VAGUE
        denied = said - question.places.keys() or said
        own = {one for measure in intent.measures for one in topic.words_of(measure)}
        own |= topic.around.words(
            *(str(one) for named in intent.members.values() for members in named for one in members)
        )
        rivals = {one for measure in topic.measures for one in topic.words_of(measure)} | RUNNING | ADJUSTED
        rivals |= {one for label in intent.members for one in topic.outer_words.get(label, ())}
        rivals |= {one for word in own | question.places.keys() for one in RIVALS.get(word, ())}
        is_length = any(one.kind == "length" for one in Question(text).cues) and (intent.length or intent.times)
        if not is_length and (denied & own or not denied <= rivals):
            return text
    return None


def objection(intent: Intent, mentions: list[Mention], question: Question) -> str | None:
    kinds = {one.kind for one in mentions}
    axes = [*intent.groups, *intent.per, *intent.asked, intent.counted]
    subjects = {subject for view in intent.topic.release.views.values() for subject in view.subjects}
    if len(subjects) < 2 and any(isinstance(one, Field) and one.name == SUBJECT for one in axes):
        return "The model is about one subject only."
    if denied := _unheeded_denial(intent, question):
        return f"It says “not {denied}”, which this reading cannot ensure."
    for measure in intent.measures if not CHANGES & question.places.keys() and not intent.change else ():
        headings = [text.rpartition(" / ")[0] for text in measure.about.printed_as if " / " in text]
        if headings and all(re.search(r"\bchanges? in\b", text, re.IGNORECASE) for text in headings):
            return f"{measure.name} is printed as a change, not as a level."
    is_summed_up = (intent.operation or intent.extreme or intent.groups) and stem("summary") not in question.places
    if intent.topic.is_listing and intent.length and not is_summed_up:
        return f"{intent.topic.name} lists events, and has no figures by {intent.length}."
    if len(intent.named) == 1 and _is_one_of_them(intent.measures[0], min(intent.named), question):
        return f"{intent.measures[0].name} counts them, and says nothing of any one."
    if intent.topic.view.holds_totals and "member" not in kinds:
        return "It names no total."
    if intent.topic.is_listing and re.search(r"\b(?:does|do)\b.*\bhave\b", question.text) and intent.measures:
        return f"{intent.topic.name} lists events, and does not say what anybody has now."
    if intent.measures and not intent.named:
        titles = intent.topic.around.words(*intent.topic.view.titles, intent.topic.name)
        is_titled = any(
            question.words[at].stem in titles
            for one in mentions
            if one.kind in ("context", "light", "noun")
            for at in one.places
        )
        is_titled |= not question.places.keys().isdisjoint(meant(intent.measures[0].in_words)) and not intent.operation
        has_line = any(label.name != SUBJECT for label in intent.members) and not intent.any_measure
        if not is_titled and not (has_line and "count" not in intent.cues):
            return "It names no measure."
    is_listed = (intent.asked or intent.groups) and not intent.cues & {"count", "amount"}
    if not intent.measures and not intent.counted and not is_listed:
        return "It names no measure."
    return None
