"""Two columns side by side, with what the rules need to know of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from strata_assets.matches.concepts import Concept
from strata_assets.matches.kinship import Kinship
from strata_assets.matches.names import Likeness, compare, read_name
from strata_assets.matches.signs import are_one_line
from strata_assets.matches.values import FEWEST_TRACED, Agreement, agreement
from strata_assets.matches.words import DEPENDENT, DERIVATIONS, HEADS, QUALIFIERS, RIVALS, SIGNS
from strata_assets.profiles.symbols import symbol_of


@dataclass(eq=False)
class Pair:
    a: Concept
    b: Concept
    kinship: Kinship
    has_precedent: bool = False  # their paths differ only by renamings that reprints have shown

    @cached_property
    def is_series(self) -> bool:
        """Two publishers' statements may be one family, so it is the columns that must share a subject."""
        return not self.a.subjects.isdisjoint(self.b.subjects)

    @cached_property
    def in_one_issue(self) -> bool:
        return not self.a.issues.keys().isdisjoint(self.b.issues)

    @cached_property
    def likeness(self) -> Likeness:
        """Of their names, read with or without the headings above them, whichever is closer."""
        found = compare(self.a.name, self.b.name)
        if found.relation != "equal" and self.is_series and are_one_line(self.a.signed, self.b.signed):
            return Likeness("equal", shared=len(self.a.name.words))
        if found.relation != "equal" and (self.a.name.usual or self.b.name.usual):
            found = compare(read_name(self.a.name.text), read_name(self.b.name.text))
        if found.relation != "equal" and self.kinship.anchors.get(self.a) is self.b:
            longer = (compare(ours, theirs) for ours, theirs in product(self.a.endings, self.b.endings))
            return next((one for one in longer if one.relation == "equal"), found)
        return found

    @cached_property
    def unshared(self) -> frozenset[str]:
        """The words of one name that the other lacks. Of a narrower name, only those that tell something new."""
        extra = frozenset(self.likeness.left + self.likeness.right)
        tables = self.a.family, self.b.family
        if "confirmed" in extra and all(RIVALS["confirmed"].isdisjoint(one.gists_by_word) for one in tables):
            extra -= {"confirmed"}  # it goes without saying where no other cases are printed
        long, short = (self.a, self.b) if self.likeness.left else (self.b, self.a)
        if self.likeness.relation != "narrower" or DEPENDENT.issuperset(short.name.words):
            return extra
        implied = short.family.common_words | short.surroundings
        if not long.is_unnamed:  # "Degree" ends every name in its table
            implied |= long.family.common_words - QUALIFIERS - DERIVATIONS
        signs = long.name.asides & SIGNS  # "Income (loss)"
        units = {word for word in extra if long.column.unit and symbol_of(word, is_sure=True) == long.column.unit}
        units |= {f"{short.column.unit.partition('/')[2]}ly"} if short.column.unit else set()  # EUR/month is monthly
        return extra - implied - signs - units

    @cached_property
    def telling_words(self) -> set[str]:
        """Those that both names have and no other line of either table, as "costs" is not for two kinds of cost."""
        shared = set(self.a.name.words).intersection(self.b.name.words) - HEADS
        if self.is_series and min(len(self.a.levels), len(self.b.levels)) >= FEWEST_TRACED:
            # Community deaths are not hospital deaths. With so many members, their pattern can tell instead.
            shared -= set(self.a.name.words[-1:]).intersection(self.b.name.words[-1:])
        own, tables = {self.a.gist, self.b.gist}, (self.a.family, self.b.family)
        return {word for word in shared if all(own.issuperset(one.gists_by_word.get(word, ())) for one in tables)}

    @cached_property
    def are_among_keys(self) -> bool:
        """Whether they are labels, and it takes several to name a figure. Which is which is then in doubt."""
        is_label = not self.a.is_measure and not self.a.is_bookkeeping
        return is_label and (self.a.family.has_several_keys or self.b.family.has_several_keys)

    @cached_property
    def similarity(self) -> float:
        return self.kinship.meanings.similarity(self.a.gist, self.b.gist)

    @cached_property
    def agreement(self) -> Agreement:
        return agreement(self.a, self.b)

    @cached_property
    def context(self) -> float:
        return self.kinship.strength(self.a if self.kinship.anchors.get(self.a) is self.b else None)

    @property
    def names(self) -> str:
        return f"“{self.a.printed}” and “{self.b.printed}”"
