"""Every way that a question's words can be tied to a model."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from strata.asking.language.question import Question
from strata.asking.language.words import (
    CURRENT,
    EARLIER,
    LEGAL_FORMS,
    LIGHT,
    OMISSIBLE,
    RIVALS,
    RUNNING,
    SUBJECT_NOUNS,
    VAGUE,
    meant,
    stem,
)
from strata.asking.linking.fields import SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.linker import Choice, link
from strata.asking.linking.members import OPERATIONS, fits_figures, namings
from strata.asking.linking.names import REWORDED, Hit, NameIndex, changes_meaning
from strata.asking.linking.topics import Topic
from strata.asking.release import Release

SKIPPED = 0.4  # the cost of leaving out a word from inside a name
NAMELESS = OMISSIBLE | {stem("actual")}
ANNUAL, CUMULATIVE = stem("annual"), stem("cumulative")
_TO_DATE = re.compile(r"\b(?:ha[ds]|have|total|as of|so far|to date|by \d)", re.IGNORECASE)
_LARGEST = re.compile(r"\b(?:larg|bigg|small)est\b(?! (?:number|count))")  # "the largest grant" is so by its amount
NAME_OF_ITS_OWN = 3  # words that its title lacks; such a measure must be named, even where it is the only one
MOST_CHOICES = 12  # measures tried in one view


class Vocabulary:
    def __init__(self, release: Release) -> None:
        self._release = release
        self.topics = [Topic(release, view) for view in release.ontology.types if view.kind != "history"]
        entries = [(name, (topic, measure)) for topic in self.topics for name, measure in topic.measure_names()]
        self.measures = NameIndex(entry for entry in entries if not OMISSIBLE.issuperset(entry[0].stems))
        self._unnamed: dict[Topic, dict[Field, None]] = defaultdict(dict)
        """Measures called "Total" or "Result", which take their meaning from their tables' titles."""
        for name, (topic, measure) in entries:
            is_only = (
                len(topic.measures) == 1
                and len(set(meant(measure.printed)) - OMISSIBLE - topic.around.words(*topic.view.titles))
                < NAME_OF_ITS_OWN
            )
            is_sole = (is_only or topic.around.is_whole_title(name.text)) and not topic.is_listing
            if (
                NAMELESS.issuperset(name.stems)
                or name.stems == (stem("today"),)
                or is_sole
                or topic.is_named_by_title(measure)
            ):
                self._unnamed[topic][measure] = None

    @cached_property
    def measure_offers(self) -> dict[str, str]:
        """Each measure as it is offered to a reader, and its name in words."""
        topics = [topic for topic in self.topics if not topic.view.holds_totals]
        return {f"{topic.name}.{one.name}": one.in_words for topic in topics for one in topic.measures}

    @cached_property
    def member_offers(self) -> dict[str, str]:
        rows = self._release.fetch(
            "SELECT member, min(property) FROM warehouse.catalog.labels WHERE member NOT NULL GROUP BY ALL ORDER BY ALL"
        )
        return {f"{label} “{member}”": member for member, label in rows}

    @cached_property
    def subjects(self) -> dict[str, set[str]]:
        """Each subject, with the words of its name that no other subject's has."""
        words = {name: set(meant(name)) - LEGAL_FORMS for topic in self.topics for name in topic.view.subjects}
        counts = Counter(one for own in words.values() for one in own)
        return {name: {one for one in own if counts[one] == 1} for name, own in words.items()}

    def subjects_in(self, question: Question) -> dict[str, set[int]]:
        places = {
            name: {at for one in words for at in question.places.get(one, ()) if question.is_proper(at)}
            for name, words in self.subjects.items()
        }
        return dict(sorted(((name, own) for name, own in places.items() if own), key=lambda pair: min(pair[1])))

    def readings(self, question: Question) -> list[Intent]:
        """Cheapest first, whether or not they place every word."""
        choices = self._choices(question)
        operations = {frozenset(cue.places) for cue in question.cues if cue.kind in OPERATIONS}
        intents = []
        for topic in self.topics:
            named = choices.get(topic, [])
            is_any = (
                topic.is_price_grid
                and not named
                and any(cue.kind in ("max", "min", "mean", "add") for cue in question.cues)
            )
            if named or is_any or self._is_worth_trying(topic, question):
                members = namings(question, topic)
                plain = [
                    one for one in members if one.places not in operations or one.options[0][0] in topic.ladders
                ]  # a row may be called "Maximum"
                unnamed = [*map(Choice, self._unnamed.get(topic, ()))]
                if topic.is_listing and len(topic.measures) == 1 and _LARGEST.search(question.text):
                    unnamed.append(Choice(topic.measures[0]))
                unnamed += [Choice(topic.measures[0], is_any=True)] if is_any else []
                for choice in [*named[:MOST_CHOICES], *unnamed, Choice()]:
                    intents += link(question, topic, choice, named, members)
                    if len(plain) < len(members) and not topic.view.holds_totals:
                        intents += link(question, topic, choice, named, plain)
        names_subject = bool(self.subjects_in(question))
        for intent in intents:
            intent.names_subject = names_subject or any(one.name == SUBJECT for one in intent.members)
        return sorted(intents, key=lambda one: one.cost)

    def _is_worth_trying(self, topic: Topic, question: Question) -> bool:
        return (
            topic in self._unnamed
            or topic.is_listing
            or bool(topic.nouns.keys() - SUBJECT_NOUNS & question.places.keys())
        )

    def _choices(self, question: Question) -> dict[Topic, list[Choice]]:
        """The measures that the question names, by view."""
        found: dict[Topic, list[tuple[Hit, Field]]] = defaultdict(list)
        for hit, (topic, measure) in self.measures.find(question):
            if (
                fits_figures(hit, question)
                and not _hides_a_grouping(hit, question, topic)
                and (cost := _cost(hit, measure, question, topic)) is not None
            ):
                found[topic].append((replace(hit, cost=cost), measure))
        return {topic: _plainest(_undominated(hits), question, topic) for topic, hits in found.items()}


def _hides_a_grouping(hit: Hit, question: Question, topic: Topic) -> bool:
    """Asking for revenue by market is not asking for the total under that heading."""
    inside = {question.words[at].text.lower() for at in range(min(hit.places), max(hit.places))}
    is_printed = " by " in hit.name.text.rpartition(" / ")[2].lower()
    return bool(inside & {"by", "each"}) and (not is_printed or question.words[max(hit.places)].stem in topic.nouns)


def _cost(hit: Hit, measure: Field, question: Question, topic: Topic) -> float | None:
    """A name may lose words that its table's title supplies, or one from its middle, but never a qualifier.

    Nor one from either end. Embeddings cannot say when that is safe: "lease liabilities" is nearer to "finance lease
    liabilities" than "chlorine" is to "chlorine residual".
    """
    if not hit.missing:
        return hit.cost
    required, titled = hit.name.required, topic.around.everywhere
    if hit.missing == (ANNUAL,) and not any(topic.words_of(one) & RIVALS["annual"] for one in topic.measures):
        return hit.cost + SKIPPED / 2
    if hit.missing == (CUMULATIVE,) and _TO_DATE.search(question.text) and measure.about.additivity == "over_members":
        return hit.cost + SKIPPED
    said = set(required) - set(hit.missing)
    if CURRENT.issuperset(hit.missing) and any(
        said < (own := topic.words_of(one)) and own & EARLIER for one in topic.measures
    ):
        return hit.cost + SKIPPED / 2  # of the columns "New" and "Previous", the first goes without saying
    if changes_meaning(hit.missing) or hit.name.is_initials:
        return None
    missing = [one for one in hit.missing if one not in titled]
    if not missing:
        is_told = said - titled - VAGUE - LIGHT or len(said) > max(2, len(hit.missing))
        return hit.cost + SKIPPED / 2 if is_told else None
    if any(said <= topic.words_of(one) and missing[0] not in topic.words_of(one) for one in topic.measures):
        return None  # that word tells it from another
    is_one_inside = len(missing) == 1 and missing[0] not in (required[0], required[-1])
    is_one_inside &= not re.search(r"\band\b|&|,", hit.name.text.rpartition(" / ")[2])  # it may be one of a list
    return hit.cost + SKIPPED if is_one_inside and not hit.strays and hit.name.cost < REWORDED else None


def _plainest(choices: list[Choice], question: Question, topic: Topic) -> list[Choice]:
    """Of two columns headed "Cases", the one under "Season to date" is meant only if the question says so."""
    said = question.places.keys()
    names = {one: _nearest_wording(one.measure, topic, set(said)) for one in choices if one.measure}

    def outdoes(plain: Choice, other: Choice) -> bool:
        if not (plain.hit and other.hit) or plain.hit.places != other.hit.places:
            return False
        is_hinted = bool(said & (names[other] - names[plain] - topic.nouns.keys() | RUNNING))
        is_narrower = set() < names[plain] < names[other] and names[plain] <= said and not names[other] <= said
        return is_narrower and not is_hinted

    return [one for one in choices if not any(outdoes(plain, one) for plain in choices)]


def _nearest_wording(measure: Field, topic: Topic, said: set[str]) -> set[str]:
    wordings = (set(meant(text)) - OMISSIBLE for text in topic.around.wordings(measure.in_words))
    return max(wordings, key=lambda one: (len(one & said), -len(one)))


def _undominated(hits: list[tuple[Hit, Field]]) -> list[Choice]:
    """Where the question says "new cases", it does not also name "cases"."""
    whole = {hit.places for hit, _ in hits if not hit.strays}
    best: dict[tuple[Field, frozenset[int]], Choice] = {}
    for hit, measure in sorted(hits, key=lambda pair: (-len(pair[0].places), pair[0].cost)):
        rivals = [other for other, _ in hits if other.places == hit.places and not other.is_by_aside]
        is_outdone = (hit.is_by_aside and rivals) or (
            set(hit.missing) - {CUMULATIVE} and any(not other.missing for other in rivals)
        )
        if not is_outdone and not any(hit.places < other for other in whole):
            best.setdefault((measure, hit.places), Choice(measure, hit))
    return list(best.values())
