"""A question's mentions in order. Each becomes one letter, so that a turn of phrase is a regular expression."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from strata.asking.language.question import Question
from strata.asking.language.words import VAGUE
from strata.asking.linking.fields import PERIOD, Field
from strata.asking.linking.intent import Axis, Intent


class Mention(NamedTuple):
    kind: str  # a cue's kind, or measure, member, noun, vague, number, context, light or grammar
    places: tuple[int, ...]
    value: Any = None

    @property
    def is_undated_period(self) -> bool:
        """Such as "current rates", which goes by its label as a member does."""
        return self.kind == "member" and self.value[0].name == PERIOD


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
    **dict.fromkeys(("at", "for", "from", "in", "on", "published", "issued", "released", "covering"), "f"),
}  # fmt: skip


class Sentence:
    def __init__(self, intent: Intent, mentions: list[Mention], question: Question) -> None:
        self.intent, self.mentions, self.question = intent, mentions, question
        self.letters = "".join(map(self._letter, mentions))

    def _letter(self, mention: Mention) -> str:
        if mention.kind in ("measure", "member", "noun", "context"):
            is_vague = mention.kind == "context" and mention.value in VAGUE
            return "v" if is_vague else _BY_KIND[mention.kind]
        text = self.text(mention)
        return _BY_WORD.get(text) or ("b" if text.endswith(" by") else _BY_KIND.get(mention.kind, "."))

    def text(self, mention: Mention) -> str:
        return " ".join(self.question.words[at].text.lower() for at in mention.places)

    def is_plural(self, mention: Mention) -> bool:
        return any(word.endswith("s") for word in self.text(mention).split())

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.letters)

    def use(self, found: re.Match[str], letters: str) -> None:
        """These letters of the match have been explained, so that no later rule reads them again."""
        used = re.sub(f"[{letters}]", "_", found[0])
        self.letters = self.letters[: found.start()] + used + self.letters[found.end() :]

    def within(self, found: re.Match[str], letters: str, group: int | str = 0) -> list[Mention]:
        return [self.mentions[at] for at in range(*found.span(group)) if found.string[at] in letters]

    def axis(self, found: re.Match[str], group: str = "nouns") -> Axis | None:
        """The head of a compound is its last noun, unless an earlier one is a label: "site readings"."""
        nouns = self.within(found, "ND", group)
        labels = [one.value for one in nouns if isinstance(one.value, Field)]
        axis: Axis | None = labels[0] if labels else (nouns[-1].value or "document") if nouns else None
        return axis

    def required_axis(self, found: re.Match[str], group: str = "nouns") -> list[Axis]:
        if axis := self.axis(found, group):
            return [axis]
        self.leave(self.within(found, "v", group))
        return []

    def leave(self, mentions: list[Mention]) -> None:
        self.intent.unplaced.update(at for one in mentions for at in one.places)
