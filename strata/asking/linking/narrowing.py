"""The members that a word picks when it is printed around only some tables, or in only some sections."""

from strata.asking.language.question import Question
from strata.asking.language.words import (
    QUALIFIERS,
    RIVALS,
    meant,
)
from strata.asking.linking.fields import SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.sentence import Mention

OF_ANY_PAY = frozenset(meant("teacher employee salary earn earning pay paid schedule table scale effective"))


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
    of_measures = set().union(*map(topic.words_of, intent.measures)) if intent.named else set()
    of_some_tables = topic.around.tables_with.keys() - topic.around.everywhere - of_measures if places else set()
    telling = [at for at in sorted(places) if question.words[at].stem in of_some_tables]
    if not telling:
        return
    names = {at for at in telling if question.has_capitals and at > 0 and question.is_proper(at)}
    untold = set(names)
    if intent.is_of_prices:  # one employer's agreement may share its subject with another's
        own = {question.words[at].stem for at in names} - topic.around.words(*topic.view.subjects)
        intent.issue_words |= own & of_documents
    for label, members in sorted(topic.table_members.items(), key=lambda pair: pair[0].name != SUBJECT):
        is_one_subject = len(topic.view.subjects) == 1 or any(
            one.name == SUBJECT and len(named) == 1 for one, named in intent.members.items()
        )
        is_one_each = all(len(own) == 1 for own in members.values())
        every = set().union(*members.values())
        for at in telling if is_one_each else sorted(names):
            if at not in names and _is_of_other_subjects(intent, question.words[at].stem):
                continue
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


def _is_of_other_subjects(intent: Intent, word: str) -> bool:
    """Every district's schedule gives teachers' salaries, though the one that is named may not say so."""
    topic = intent.topic
    subject = topic.fields.get(SUBJECT)
    if not intent.is_of_prices or word not in OF_ANY_PAY or subject not in intent.members:
        return False
    named = {one for members in intent.members[subject] for one in members}
    owners = topic.table_members.get(subject, {})
    return all(named.isdisjoint(owners.get(table, ())) for table in topic.around.tables_with[word])


def _narrow_by_sections(intent: Intent, places: list[int], question: Question) -> None:
    """ "Raw water" is not every section of a table that has "Potomac Raw Water" among them."""
    topic = intent.topic
    for label, owners_of in topic.outer_words.items():
        is_outer = label is not topic.lines[-1] or label in topic.table_members
        if label in (*intent.members, *intent.groups, *intent.asked, *intent.over):
            continue
        said = [at for at in {*places, *intent.unplaced} if question.words[at].stem in owners_of]
        said = [at for at in said if question.words[at].stem in QUALIFIERS or (is_outer and at in places)]
        owners = set.intersection(*(owners_of[question.words[at].stem] for at in said)) if said else set()
        if is_outer and len(owners) == 1:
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
