"""Two columns side by side, with what the rules need to know of them."""

from dataclasses import dataclass
from functools import cached_property

from strata_assets.matches.families import Concept
from strata_assets.matches.kinship import Kinship
from strata_assets.matches.names import Likeness, compare
from strata_assets.matches.values import Agreement, agreement


@dataclass(eq=False)
class Pair:
    a: Concept
    b: Concept
    kinship: Kinship

    @cached_property
    def likeness(self) -> Likeness:
        """Of their names, read with or without the headings above them, whichever is closer."""
        found = compare(self.a.name, self.b.name)
        if found.relation in ("narrower", "different") and not (self.a.is_unnamed or self.b.is_unnamed):
            for ours, theirs in ((self.a.path_name, self.b.name), (self.a.name, self.b.path_name)):
                if (longer := compare(ours, theirs)).relation == "equal":
                    return longer
        return found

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
