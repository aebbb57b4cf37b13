"""Two columns side by side, with what the rules need to know of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from strata_assets.matches.families import Concept
from strata_assets.matches.kinship import Kinship
from strata_assets.matches.names import Likeness, compare
from strata_assets.matches.values import Agreement, agreement
from strata_assets.matches.words import CONTRASTS, DEPENDENT, DERIVATIONS, QUALIFIERS
from strata_assets.profiles.symbols import symbol_of


@dataclass(eq=False)
class Pair:
    a: Concept
    b: Concept
    kinship: Kinship

    @cached_property
    def likeness(self) -> Likeness:
        """Of their names, read with or without the headings above them, whichever is closer."""
        found = compare(self.a.name, self.b.name)
        if found.relation != "equal" and self.kinship.anchors.get(self.a) is self.b:
            longer = (compare(ours, theirs) for ours, theirs in product(self.a.endings, self.b.endings))
            return next((one for one in longer if one.relation == "equal"), found)
        return found

    @cached_property
    def says_more(self) -> frozenset[str]:
        """The words of a narrower name that tell something which the other column's table leaves open."""
        long, short = (self.a, self.b) if self.likeness.left else (self.b, self.a)
        extra = frozenset(self.likeness.left + self.likeness.right)
        said = short.family.common_words | {word for name in short.endings for word in name.words}
        # "Increase (decrease)" gives the sign, and "Degree" ends every name in its table.
        signs = {
            w for w in long.name.asides if any({w, other} <= line for line in CONTRASTS for other in short.name.words)
        }
        idle = long.family.common_words - QUALIFIERS - DERIVATIONS if not long.is_unnamed else frozenset()
        units = {word for word in extra if long.column.unit and symbol_of(word, is_sure=True) == long.column.unit}
        return extra if DEPENDENT.issuperset(short.name.words) else extra - said - signs - idle - units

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
