"""What the order of the words adds: which noun is grouped by, ranked, counted or aggregated over.

Each mention becomes one letter, so that a turn of phrase is a regular expression.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from strata.asking.language.question import Question
from strata.asking.language.times import When
from strata.asking.language.words import VAGUE, VALUES
from strata.asking.linking.intent import Axis, Intent
from strata.asking.linking.topics import PERIOD, Field
from strata_assets.profiles.context.records import Parts


class Mention(NamedTuple):
    kind: str  # a cue's kind, or measure, member, noun, vague, number, context, light or grammar
    places: tuple[int, ...]
    value: Any = None


_BY_KIND = {
    "measure": "M", "member": "m", "noun": "N", "time": "N", "document": "D", "vague": "v", "context": "c",
    "number": "#", "period": "P", "length": "l", "each": "e", "which": "W", "count": "H", "max": "X", "min": "X",
    "latest": "L", "earliest": "L", "standing": "S", "all": "A", "except": "!", "list": "s", "plural": "s", "unit": "u",
}  # fmt: skip
_BY_WORD = {
    "by": "b", "per": "p", "what": "Q", "of": "o", "and": "&", "or": "&", "number of": "n", "single": "c",
    "individual": "c", "separate": "c",
    **dict.fromkeys(("different", "distinct", "unique", "effective"), "c"),
    **dict.fromkeys(("the", "a", "an", "its", "their", "these", "those", "our"), "d"),
    **dict.fromkeys(("over", "across", "among"), "O"),
    **dict.fromkeys(("with", "that", "having"), "w"),
    **dict.fromkeys(("for", "from", "in", "on", "dated", "published", "issued", "released", "covering"), "f"),
}  # fmt: skip
_NOUNS = r"(?P<nouns>[NDv]+)"
_BEFORE_NOUN = r"[mcl]*"


def interpret(intent: Intent, mentions: list[Mention], question: Question) -> None:
    _Phrasing(intent, mentions, question).read()


def _is_period(member: Mention) -> bool:
    return bool(member.value[0].name == PERIOD)


class _Phrasing:
    def __init__(self, intent: Intent, mentions: list[Mention], question: Question) -> None:
        self._intent, self._mentions, self._question = intent, mentions, question
        self._letters = "".join(map(self._letter, mentions))

    def read(self) -> None:
        self._read_issues()
        self._read_exclusions()
        self._read_spread()
        self._read_cues()
        self._read_recency()
        self._read_groups()
        self._read_counts()
        self._read_ranking()
        self._read_sizes()
        self._read_the_rest()

    def _letter(self, mention: Mention) -> str:
        if mention.kind in ("measure", "member", "noun", "context"):
            is_vague = mention.kind == "context" and mention.value in VAGUE
            return "v" if is_vague else _BY_KIND[mention.kind]
        text = self._text(mention)
        return _BY_WORD.get(text) or ("b" if text.endswith(" by") else _BY_KIND.get(mention.kind, "."))

    def _text(self, mention: Mention) -> str:
        return " ".join(self._question.words[at].text.lower() for at in mention.places)

    def _find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self._letters)

    def _use(self, found: re.Match[str], letters: str) -> None:
        """These letters of the match have been explained, so that no later rule reads them again."""
        used = re.sub(f"[{letters}]", "_", found[0])
        self._letters = self._letters[: found.start()] + used + self._letters[found.end() :]

    def _within(self, found: re.Match[str], letters: str, group: int | str = 0) -> list[Mention]:
        return [self._mentions[at] for at in range(*found.span(group)) if found.string[at] in letters]

    def _axis(self, found: re.Match[str], group: str = "nouns") -> Axis | None:
        """The head of a compound is its last noun, unless an earlier one is a label: "site readings"."""
        nouns = self._within(found, "ND", group)
        labels = [one.value for one in nouns if isinstance(one.value, Field)]
        axis: Axis | None = labels[0] if labels else (nouns[-1].value or "document") if nouns else None
        return axis

    def _required_axis(self, found: re.Match[str], group: str = "nouns") -> list[Axis]:
        if axis := self._axis(found, group):
            return [axis]
        self._leave(self._within(found, "v", group))
        return []

    def _leave(self, mentions: list[Mention]) -> None:
        self._intent.unplaced.update(at for one in mentions for at in one.places)

    def _read_issues(self) -> None:
        for found in self._find(r"P(?:&d?P)*[cN]*D(?!N)|D[fo]{0,2}d?P(?:&d?P)*"):
            is_plural = self._text(self._within(found, "D")[0]).endswith("s")
            # "The reports in 2024" are no particular issue, and "did it report for 2024" has a verb.
            is_noun = re.search(r"[dAe][cmlL]*$", self._letters[: found.start()]) or found[0][0] == "P"
            times = [one.value for one in self._within(found, "P")]
            if is_noun and not (is_plural and found[0][0] == "D" and len(times) == 1):
                self._intent.issues += times
                self._use(found, "PDN")
        for found in self._find(r"(?<=[dP_A])c+D|(?<=[dP_A])c+_"):
            self._intent.issue_words |= {one.value for one in self._within(found, "c")}
        for found in self._find(r"D[n.]?#(?![mclMNDv])"):  # "report 97"
            number = self._within(found, "#")[0].value
            if number in self._intent.topic.around.document_words:
                self._intent.issue_words.add(number)
                self._use(found, "Dn#")
        for found in self._find(r"Sc*[eb][ND]"):  # "the latest figure for each year" groups nothing
            self._use(found, "ebND")

    def _read_exclusions(self) -> None:
        for found in self._find(r"![dfoN]*m(?:[&dN]*m)*"):
            for mention in self._within(found, "m"):
                label, members = mention.value
                self._intent.excluded.setdefault(label, []).append(members)
            self._use(found, "!m")
        for at, mention in enumerate(self._mentions):
            if self._letters[at] == "m" and not _is_period(mention):
                label, members = mention.value
                listed = self._intent.members.setdefault(label, [])
                listed += [members] * (members not in listed)

    def _read_spread(self) -> None:
        """ "The difference between the highest and the lowest"."""
        kinds = [one.kind for one in self._mentions]
        if (
            kinds.count("max") == kinds.count("min") == 1
            and "difference" in kinds
            and re.search("X&d?X", self._letters)
        ):
            self._intent.change = "spread"
            self._letters = self._letters.replace("X", "_")
            self._mentions = [
                one._replace(kind="light") if one.kind in ("max", "min", "difference") else one
                for one in self._mentions
            ]

    def _read_cues(self) -> None:
        intent = self._intent
        for at, mention in enumerate(self._mentions):
            intent.cues.add(mention.kind)
            match mention.kind:
                case "measure":
                    intent.measures.append(mention.value)
                case "period" if self._letters[at] == "P":
                    intent.times.append(mention.value)
                case "member" if _is_period(mention):
                    label = mention.value[1][0]
                    intent.times.append(When(label, Parts(event=label)))
                case "threshold":
                    intent.thresholds += mention.value
                case "unit":
                    self._set("unit", mention.value.over(intent.unit), mention, may_replace=self._agrees(mention))
                case "length":
                    # An annual average may be said to be of monthly values.
                    is_mean = {"mean", "max", "min"}.intersection(one.kind for one in self._mentions) == {"mean"}
                    self._set(
                        "length",
                        mention.value,
                        mention,
                        may_replace=is_mean and intent.length == "year" and len(intent.times) < 2,
                    )
                case "sum" | "add" if intent.operation in (None, "sum"):
                    intent.operation = "sum"
                    intent.adds_measures |= self._text(mention) != "total" or self._letters[at + 1 :][:1] == "o"
                case "mean" | "median":
                    if re.match("[odl#]*X", self._letters[at + 1 :]):
                        self._leave([mention])  # an average of maxima takes two steps
                    self._set("operation", mention.kind, mention, may_replace=intent.operation == "sum")
                case "max" | "min":
                    self._set("extreme", mention.kind, mention)
                case "rise" | "fall" | "difference" | "more" | "less":
                    self._set("change", mention.kind, mention, may_replace=intent.change == "difference")
                case "noun" if isinstance(mention.value, Field) and mention.value.is_date:
                    self._set("date", mention.value, mention)

    def _agrees(self, unit: Mention) -> bool:
        earlier = self._intent.unit
        return earlier is None or None in (earlier.unit, unit.value.unit) or earlier.unit == unit.value.unit

    def _set(self, name: str, value: object, mention: Mention, *, may_replace: bool = False) -> None:
        if may_replace or getattr(self._intent, name) in (None, value):
            setattr(self._intent, name, value)
        else:
            self._leave([mention])

    def _read_recency(self) -> None:
        intent = self._intent
        for found in self._find(rf"L(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}?"):
            kind = self._mentions[found.start()].kind
            count = int(self._within(found, "#")[0].value) if found["count"] else 1
            axis = self._axis(found) if found["nouns"] else None
            if axis == "document" and kind == "latest" and count == 1:
                intent.latest_issue = True
            elif isinstance(axis, Field) and not axis.is_date and found["nouns"][0] == found[0][1]:
                self._leave([self._mentions[found.start()]])  # "the first step" is not about time
            else:
                intent.recency = "latest" if kind == "latest" else "earliest", count
                if axis in ("year", "quarter", "month", "week", "day"):
                    intent.length = intent.length or str(axis)
            self._use(found, "L#" if isinstance(axis, Field) else "L#ND")

    def _read_groups(self) -> None:
        intent = self._intent
        for found in self._find(rf"(?:e(?:od#?)?{_BEFORE_NOUN}|[bp]c*){_NOUNS}(?:&[eb]?(?P<second>[NDv]+))?"):
            if found[0][0] == "b" and (self._is_agent(found) or self._picks_date(found)):
                continue
            axes = self._required_axis(found) + (self._required_axis(found, "second") if found["second"] else [])
            (intent.per if found[0][0] == "p" else intent.groups).extend(axes)
            intent.sizes += [(int(one.value), axis) for one in self._within(found, "#") for axis in axes]
            self._use(found, "ebp#NDv")

    def _picks_date(self, found: re.Match[str]) -> bool:
        """ "In 2022 (by notice date)" says which date is meant."""
        axis, word = self._axis(found), self._question.words[self._mentions[found.start()].places[0]]
        is_aside = self._question.text[: word.start].rstrip().endswith(("(", ","))
        is_date = axis.is_date if isinstance(axis, Field) else axis == "period" and self._intent.topic.is_listing
        return is_aside and is_date and bool(self._intent.times)

    def _is_agent(self, found: re.Match[str]) -> bool:
        """In "covered by notices", `by` groups nothing; in "issued by country", it does."""
        words, places = self._question.words, self._mentions[found.start()].places
        is_passive = len(places) == 1 and words[places[0] - 1].text.endswith("ed")
        return is_passive and any(self._text(one).endswith("s") for one in self._within(found, "NDv", "nouns"))

    def _read_counts(self) -> None:
        intent = self._intent
        for found in self._find(rf"[Hn]{_BEFORE_NOUN}(?:(?P<measure>M)|(?:od#?))?{_NOUNS}"):
            axis = self._axis(found)
            is_verb = self._text(self._mentions[found.end() - 1]).endswith("ed")  # "how many cases recorded"
            if found["measure"] and (axis != "row" or is_verb):
                continue
            *modifiers, head = self._within(found, "NDv", "nouns")
            if head.value == "row" and not is_verb and not any(self._text(one).endswith("s") for one in modifiers):
                intent.counted = "row"  # "water samples" are samples
            elif axis or not intent.measures or found[0][0] == "H":
                intent.counted = next(iter(self._required_axis(found)), None)
            self._use(found, "Hn#NDv")
        for found in self._find("m&d?m") if "count" in intent.cues and not intent.operation else ():
            if self._text(self._mentions[found.start() + 1]) == "or":  # "how many in Irvine or Oakland" is one number
                intent.operation = "sum"
        for most in () if intent.measures else self._find(rf"X{_BEFORE_NOUN}{_NOUNS}"):
            if self._text(self._mentions[most.start()]) in ("most", "fewest", "least"):
                intent.counted = self._axis(most)
                self._use(most, "NDv")
        if "H" in self._letters and not intent.counted and not intent.unit and not intent.change:
            for measure in intent.measures:
                if measure.is_money or measure.about.semantic_type not in ("count", "number"):
                    intent.objection = f"It asks how many, but {measure.name} is not a count."

    def _read_ranking(self) -> None:
        intent = self._intent
        intent.pools_top = self._pools_top()
        patterns = [rf"(?:W(?:od)?|Q|sA?d?)(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}(?![mM])"]
        if intent.extreme:
            patterns += [
                rf"(?:X(?P<count>#)|(?P<early>#)X){_BEFORE_NOUN}M?{_NOUNS}?",
                rf"(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}(?=w\.?d?X)",
            ]
        for pattern in patterns:
            for found in self._find(pattern):
                numbers = self._within(found, "#")
                if numbers and not intent.extreme:
                    continue
                axis = self._axis(found) if found["nouns"] else None
                is_of_values = all(one.value in VALUES for one in self._within(found, "v"))  # "what lead level"
                if axis or (found[0][0] in "WQ" and not is_of_values):
                    intent.asked += self._required_axis(found)
                if numbers and found[0].startswith("Wod") and axis:  # "which of the three"
                    intent.sizes += [(int(numbers[0].value), axis)]
                elif numbers:
                    intent.top = int(numbers[0].value)
                self._use(found, "#NDv")
        for found in self._find(r"[cX]c*N") if intent.extreme and intent.asked else ():  # "in a single notice"
            if self._mentions[found.end() - 1].value == "row" and not self._text(
                self._mentions[found.end() - 1]
            ).endswith("s"):
                intent.asked.append("row")
        if "when" in intent.cues and not intent.asked:
            intent.asked.append(intent.date or "period")

    def _pools_top(self) -> bool:
        """ "The total of the three largest" is one number, and so is "how many did the three largest affect"."""
        top = re.search("[ofb]?d(?:X#|#X)", self._letters)
        if not top or re.search("[We]", self._letters):
            return False
        is_amount = any(one.kind in ("count", "amount") for one in self._mentions[: top.start()])
        return is_amount or bool(self._intent.operation and top[0][0] != "d")

    def _read_sizes(self) -> None:
        intent = self._intent
        for found in self._find(rf"(?<=[dAO])#[mclM]*{_NOUNS}?|[AO]o?d?{_BEFORE_NOUN}(?P<all>[NDv]+)"):
            group = "all" if found["all"] else "nouns"
            axis = self._axis(found, group) if found[group] else None
            if axis:
                intent.over.append(axis)
            intent.sizes += [(int(one.value), axis or "row") for one in self._within(found, "#")]
            self._use(found, "#NDv")

    def _read_the_rest(self) -> None:
        intent = self._intent
        for found in self._find(r"b(?=[c.])"):  # "by region", where only a title has the word
            place = self._mentions[found.end()].places[0]
            is_word = (
                self._mentions[found.end()].kind in ("context", "light") and self._question.words[place].text.islower()
            )
            if is_word and self._letters[found.end() + 1 :][:1] not in ("M", "N", "m", "c", "_", "D"):
                is_titled = self._mentions[found.end()].kind == "context" and len(intent.measures) == 1
                intent.by_parts = (
                    is_titled and not intent.topic.lines and len(intent.topic.parts(intent.measures[0])) > 1
                )
                self._leave([] if intent.by_parts else [self._mentions[found.end()]])
        for at, mention in enumerate(self._mentions):
            is_listed = len(intent.times) > 1 or any(len(named) > 1 for named in intent.members.values())
            if self._letters[at] in "#!p" or (self._letters[at] == "e" and not is_listed):
                self._leave([mention])
            is_label = self._letters[at] == "N" and isinstance(mention.value, Field)
            if is_label and not intent.measures and not intent.counted and mention.value not in intent.members:
                intent.asked.append(mention.value)
        intent.asked = list(dict.fromkeys(intent.asked))
