"""Gives every word of a question one meaning, for one view and one choice of measure."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from strata.asking.language.question import Question
from strata.asking.language.words import BINDING, LIGHT, OUTFLOWS, VAGUE, meant
from strata.asking.linking import fillers
from strata.asking.linking.fields import Field
from strata.asking.linking.intent import Intent, Members
from strata.asking.linking.members import OPERATIONS, Naming
from strata.asking.linking.names import Hit
from strata.asking.linking.narrowing import narrow_by_context
from strata.asking.linking.objections import objections
from strata.asking.linking.oddities import oddities
from strata.asking.linking.passing import asked_of_context, asked_of_fillers
from strata.asking.linking.phrasing import interpret
from strata.asking.linking.sentence import Mention, Sentence
from strata.asking.linking.topics import Topic

# What a word costs when it is not part of a name, so that the reading whose names explain most is preferred.
COSTS = {"noun": 0.4, "context": 1.0}
PLAIN_WORD = 0.6
UNNAMED_MEASURE = 1.2
TOTAL = 0.2  # one table may print that word in a name, and another print the same figure without it
ODDITY = 0.5
TOTALS = 0.5
IN_TITLE = 0.15  # less, for a plain word that the type's titles have, as in "balance sheet"
SOME_TABLES = 0.15  # more, for a word that is printed around only some of a type's tables
MOST_BRANCHES = 8
CONJUNCTIONS = frozenset({"and", "or", "vs", "versus", "than", "plus", "exceed"})
JOINERS = CONJUNCTIONS | {"the", "of", "its", "their", "with"}


@dataclass(frozen=True)
class Choice:
    """A measure to try, with the words that name it. With neither, the question is about rows or labels."""

    measure: Field | None = None
    hit: Hit | None = None
    is_any: bool = False  # the measure stands for all of its type's


def link(question: Question, topic: Topic, choice: Choice, others: list[Choice], named: list[Naming]) -> list[Intent]:
    """One intent for each way to read the members that share a name."""
    linker = _Linker(question, topic, choice)
    linker.take_names(others, named)
    linker.take_the_rest(named)
    linker.release_other_measures(others)
    picks = product(*(one.value for one in linker.mentions if one.kind == "member"))
    return [linker.intent(iter(pick)) for pick in islice(picks, MOST_BRANCHES)]


class _Linker:
    def __init__(self, question: Question, topic: Topic, choice: Choice) -> None:
        self._question, self._topic, self._choice = question, topic, choice
        self._free = set(range(len(question.words)))
        self._cost = TOTALS * topic.view.holds_totals
        self.mentions: list[Mention] = []
        self._named: frozenset[int] = frozenset()
        if choice.hit:
            # A unit or a basis in a measure's heading does not make it a better match than one under a unit line.
            cues = (cue for cue in question.cues if cue.kind == "current_prices" or getattr(cue.value, "scale", None))
            self._named = choice.hit.places.difference(*(cue.places for cue in cues)) or choice.hit.places
            self._take("measure", self._named, choice.measure, choice.hit.cost)
        self._is_unnamed = choice.measure is not None and (not choice.hit or topic.is_named_by_title(choice.measure))
        self._cost += UNNAMED_MEASURE * (self._is_unnamed or not choice.measure)

    def take_names(self, others: list[Choice], named: list[Naming]) -> None:
        longest_partial = {at: len(one.places) for one in reversed(named) if not one.is_whole for at in one.places}
        for naming in named:
            is_outdone = any(longest_partial.get(at, 0) > len(naming.places) for at in naming.places)
            if (naming.is_whole and not is_outdone) or len(naming.places) > 1:
                self._take_member(naming)
        for _ in others if self._choice.hit else ():
            if not any(self._take_listed_measure(other) for other in others):
                break

    def take_the_rest(self, named: list[Naming]) -> None:
        question, topic = self._question, self._topic
        for naming in named:
            self._take_member(naming)
        self._take_nouns(shortest=2)
        self._take_each("context", fillers.of_growth(question, topic, self.mentions))
        operations = {
            cue.kind for cue in question.cues if cue.kind in OPERATIONS | {"add"} and self._free >= set(cue.places)
        }
        if len(operations) > 1 or "median of" not in question.text.lower():  # it may be what the table prints
            self._take_each("context", {"median"} & (topic.around.everywhere | topic.nouns.keys()))
        for cue in question.cues:
            is_total = [self._stem(at) for at in cue.places] == ["total"]
            self._take(cue.kind, cue.places, cue.value, TOTAL if is_total else None)
        numbers = {word.stem for word in question.words if word.stem.isdecimal()}
        self._take_each("number", numbers - set(map(self._stem, self._named)), self._is_count)
        self._take_nouns(shortest=1)
        self._take_each("noun", topic.row_nouns)
        for at in sorted(self._free & question.grammar):
            self._take("grammar", [at], cost=0)
        self._take_each("light", LIGHT)
        if measure := self._choice.measure:
            self._take_each("light", fillers.fitting(measure, question, topic, is_named=bool(self._named)))
        if self._choice.is_any:  # the "steps" of a grid whose columns are Step 1 and Step 2
            self._take_each("vague", set.intersection(*map(topic.words_of, topic.measures)) - topic.around.everywhere)
        self._take_each("vague", VAGUE - (topic.around.tables_with.keys() - topic.around.everywhere))
        self._cost -= IN_TITLE * sum(
            one.kind == "vague" and one.value in topic.around.everywhere for one in self.mentions
        )
        self._take_each(
            "context", (topic.around.tables_with.keys() | topic.around.everywhere) - (BINDING - topic.around.derived)
        )
        for at in sorted(fillers.explained(question, topic, self.mentions, self._free)):
            self._take("light", [at])
        self._cost += SOME_TABLES * sum(
            one.kind == "context" and one.value not in topic.around.everywhere for one in self.mentions
        )

    def release_other_measures(self, others: list[Choice]) -> None:
        """A title that speaks of cases and deaths does not explain "deaths" away where cases are the measure."""
        measures = [one.value for one in self.mentions if one.kind == "measure"]
        own = set().union(*map(self._topic.words_of, measures))
        rivals = {at for one in others if one.hit and len(one.hit.places) == 1 for at in one.hit.places}
        for mention in self.mentions if measures and not self._topic.around.derived else ():
            if mention.kind == "context" and mention.places[0] in rivals and mention.value not in own | VAGUE:
                self._free.update(mention.places)

    def intent(self, picks: Iterator[tuple[Field, Members]]) -> Intent:
        question, topic, choice = self._question, self._topic, self._choice
        mentions = [one._replace(value=next(picks)) if one.kind == "member" else one for one in self.mentions]
        intent = Intent(topic, unplaced=set(self._free), cost=self._cost)
        intent.is_unnamed, intent.any_measure = self._is_unnamed and not choice.is_any, choice.is_any
        intent.asks_outflow = not OUTFLOWS.isdisjoint(question.places)
        if choice.hit:
            units = (cue.places for cue in question.cues if cue.kind == "unit")
            intent.named = self._named.difference(*units) or self._named
            intent.implied = {cue.kind for cue in question.cues if self._named.issuperset(cue.places)}
        elif choice.measure:
            intent.measures.append(choice.measure)
        interpret(Sentence(intent, sorted(mentions, key=lambda one: one.places), question))
        narrow_by_context(intent, mentions, question)
        intent.unplaced |= asked_of_context(intent, mentions, question) | asked_of_fillers(intent, mentions, question)
        intent.oddities = oddities(intent, question)
        intent.cost += ODDITY * len(intent.oddities)
        if topic.is_listing and intent.counted == "row" and not intent.measures:
            intent.cost -= UNNAMED_MEASURE + COSTS["noun"]  # its rows are as good as a summary's count of them
        intent.objection = intent.objection or next(objections(intent, mentions, question), None)
        return intent

    def _take(self, kind: str, places: Iterable[int], value: Any = None, cost: float | None = None) -> bool:
        """Grammar inside a name or a phrase goes with it."""
        wanted = set(places)
        if not wanted or not wanted <= self._free:
            return False
        of_figures = {at for cue in self._question.figures if wanted.isdisjoint(cue.places) for at in cue.places}
        wanted |= self._free & self._question.grammar & set(range(min(wanted), max(wanted))) - of_figures
        self._free -= wanted
        self._cost += COSTS.get(kind, PLAIN_WORD) * len(wanted - self._question.grammar) if cost is None else cost
        self.mentions.append(Mention(kind, tuple(sorted(wanted)), value))
        return True

    def _take_member(self, naming: Naming) -> None:
        """The row "Debt (% of GDP)", asked for as a share of GDP, does not bring in the row "GDP".

        Nor is "South Korea" short for both South Africa and Korea.
        """
        label, said = naming.options[0][0], set(map(self._stem, naming.places))
        for other in self.mentions if naming.places <= self._free else ():
            is_rival = other.kind == "member" and other.value[0][0] is label
            is_inside = is_rival and said <= self._topic.around.words(str(other.value[0][1][0]))
            is_next_word = is_rival and not naming.is_whole and self._between(other.places, naming.places) == []
            if is_next_word or (is_inside and not self._are_listed(other.places, naming.places, {"to", "from"})):
                return
        self._take("member", naming.places, naming.options, naming.cost)

    def _are_listed(self, one: Collection[int], other: Collection[int], also: Collection[str] = ()) -> bool:
        words = self._between(one, other)
        return bool({*CONJUNCTIONS, *also}.intersection(words)) and {*JOINERS, *also}.issuperset(words)

    def _between(self, one: Collection[int], other: Collection[int]) -> list[str]:
        start, stop = (self._question.words[at] for at in (min(max(one), max(other)), max(min(one), min(other))))
        return self._question.text[start.end : stop.start].lower().replace(",", " and ").split()

    def _take_each(self, kind: str, stems: Container[str], test: Callable[[int], bool] | None = None) -> None:
        for at in sorted(self._free):
            if self._stem(at) in stems and (test is None or test(at)):
                self._take(kind, [at], "row" if kind == "noun" else self._stem(at))

    def _stem(self, at: int) -> str:
        return self._question.words[at].stem

    def _is_count(self, at: int) -> bool:
        """Not the 19 of COVID-19, the 14 of "14-day", nor "4th"."""
        words = self._question.words
        if self._question.text.startswith("-", words[at].end) or words[at].is_ordinal:
            return False
        return not (at and words[at].start - words[at - 1].end <= 1 and self._question.text[words[at].start - 1] != " ")

    def _take_listed_measure(self, other: Choice) -> bool:
        """A second measure stands in a list with the first: "turbidity and pH"."""
        assert other.hit is not None
        places = other.hit.places
        measures = (one for one in self.mentions if one.kind == "measure" and one.value is not other.measure)
        is_listed = any(self._are_listed(one.places, places) for one in measures)
        return is_listed and self._take("measure", places, other.measure, other.hit.cost)

    def _take_nouns(self, shortest: int) -> None:
        """A run of words that all belong to the names of one label: "monitoring site"."""
        nouns, words = self._topic.nouns, self._question.words
        free = self._free - {at for cue in self._question.figures for at in cue.places}
        for first in sorted(free - self._question.grammar):
            labels, run = nouns.get(self._stem(first), []), [first]
            for at in range(first + 1, len(words)):
                if words[at].text == "of" and at + 1 in self._free:
                    continue
                shared = [one for one in labels if one in nouns.get(self._stem(at), ())]
                if at not in free or not shared or self._stem(at) in map(self._stem, run):
                    break
                labels, run = shared, [*run, at]
            if labels and len(run) >= shortest and (value := self._meaning(labels, run)):
                self._take("noun", run, value)

    def _meaning(self, labels: list[Field], run: list[int]) -> Field | str | None:
        stems = set(map(self._stem, run))
        label = max(labels, key=lambda one: (not one.path, _share(stems, one), one.name in self._topic.view.key))
        if len(run) > 1:
            return label
        word = self._question.words[run[0]].text.lower()
        if label.is_date:  # a Notice Date is the date of a notice, which is what a row is
            return label if word.endswith(("ed", "ive")) else "row"
        if stems <= self._topic.around.tables_with.keys() and _is_modifier(word, label):
            return None
        is_weak = stems <= LIGHT or not word.isalpha() or stems <= BINDING
        return None if is_weak and _share(stems, label) < 1 else label


def _is_modifier(word: str, label: Field) -> bool:
    """Under "Visa Class" are classes, not visas."""
    is_followed = re.compile(rf"\b{re.escape(word.removesuffix('s'))} (?!(?:of|or|and|by|in|name)\b)\w", re.IGNORECASE)
    return any(map(is_followed.search, label.about.printed_as))


def _share(stems: set[str], label: Field) -> float:
    """How much of the label's best-fitting name these words are."""
    names = [set(meant(text)) for text in (label.name.replace("_", " "), *label.about.printed_as)]
    return max((len(stems & name) / len(name) for name in names if name), default=0)
