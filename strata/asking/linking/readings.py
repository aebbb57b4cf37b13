"""Every way that a question's words can be tied to a model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from strata.asking.language.question import Question
from strata.asking.language.words import LEGAL_FORMS, LIGHT, OMISSIBLE, QUALIFIERS, VAGUE, meant
from strata.asking.linking.intent import Intent
from strata.asking.linking.linker import Choice, link
from strata.asking.linking.members import fits_figures, namings
from strata.asking.linking.names import Hit, NameIndex, changes_meaning
from strata.asking.linking.topics import Field, Topic
from strata.asking.release import Release

SKIPPED = 0.4  # the cost of leaving out a word from inside a name
SHORTENED = 0.8  # and from one of its ends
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
            if OMISSIBLE.issuperset(name.stems) or topic.is_named_by_title(measure):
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
        intents = []
        for topic in self.topics:
            named = choices.get(topic, [])
            if not named and not self._is_worth_trying(topic, question):
                continue
            members = namings(question, topic)
            listable = [one for one, is_proven in named if is_proven]
            unnamed = [(Choice(one), True) for one in (*self._unnamed.get(topic, ()), None)]
            for choice, is_proven in [*named[:MOST_CHOICES], *unnamed]:
                for intent in link(question, topic, choice, listable, members):
                    if not is_proven and choice.hit:
                        intent.unproven.append((" ".join(question.quote(choice.hit.places)), choice.hit.name.text))
                    intents.append(intent)
        return sorted(intents, key=lambda one: one.cost)

    def _is_worth_trying(self, topic: Topic, question: Question) -> bool:
        return topic in self._unnamed or topic.is_listing or not topic.nouns.keys().isdisjoint(question.places)

    def _choices(self, question: Question) -> dict[Topic, list[tuple[Choice, bool]]]:
        """The measures that the question names, each with whether the words alone prove it."""
        found: dict[Topic, dict[tuple[Field, frozenset[int]], tuple[Hit, bool]]] = defaultdict(dict)
        for hit, (topic, measure) in self.measures.find(question):
            if not fits_figures(hit, question) or _hides_a_grouping(hit, question):
                continue
            for judged, is_proven in _judged(hit, topic):
                known = found[topic].get((measure, hit.places))
                if known is None or (not is_proven, judged.cost) < (not known[1], known[0].cost):
                    found[topic][measure, hit.places] = judged, is_proven
        return {topic: _undominated(hits) for topic, hits in found.items()}


def _hides_a_grouping(hit: Hit, question: Question) -> bool:
    """ "Revenue by market" asks for each market's, and not for the total under that heading."""
    inside = {question.words[at].text.lower() for at in range(min(hit.places), max(hit.places))}
    return "by" in inside and " by " not in hit.name.text.rpartition(" / ")[2].lower()


def _judged(hit: Hit, topic: Topic) -> Iterator[tuple[Hit, bool]]:
    """A name may lose words that its table's title supplies, or one from its middle, but never a qualifier."""
    if not hit.missing:
        yield hit, True
        return
    if changes_meaning(hit.missing) or hit.name.is_initials:
        return
    required = hit.name.required
    missing = [one for one in hit.missing if one not in topic.around.everywhere]
    if not missing:
        if set(required) - set(hit.missing) - topic.around.everywhere - VAGUE - LIGHT:
            yield replace(hit, cost=hit.cost + SKIPPED / 2), True
    elif len(missing) == 1 and not hit.strays and hit.name.cost == 0:
        if missing[0] not in (required[0], required[-1]):
            yield replace(hit, cost=hit.cost + SKIPPED), True
        elif not {"and", "of", "&"} & set(hit.name.text.lower().split()) and not QUALIFIERS.issuperset(
            set(required) - set(missing)
        ):
            yield replace(hit, cost=hit.cost + SHORTENED), False


def _undominated(hits: dict[tuple[Field, frozenset[int]], tuple[Hit, bool]]) -> list[tuple[Choice, bool]]:
    """Where the question says "new cases", it does not also name "cases"."""
    whole = [places for (_, places), (hit, is_proven) in hits.items() if is_proven and not hit.strays]
    ranked = sorted(hits.items(), key=lambda pair: (not pair[1][1], -len(pair[1][0].places), pair[1][0].cost))
    return [
        (Choice(measure, hit), is_proven)
        for (measure, places), (hit, is_proven) in ranked
        if not any(places < other for other in whole)
    ]
