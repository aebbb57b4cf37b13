"""What people have decided, as kept in decisions.toml: must-links, cannot-links and names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import override

import msgspec
from msgspec.structs import asdict, replace

from strata_assets.matches.partition import Partition
from strata_assets.matches.records import Kind
from strata_assets.profiles.renamings import Renamings
from strata_resources.errors import StrataError
from strata_resources.files import digest, write_bytes
from strata_resources.typed_files import read_toml

HEADING = "# What people have decided. `strata review` adds to this file, and you may edit it.\n"
VALID_NAME = re.compile(r"[a-z][a-z0-9_]{0,62}")


class Decision(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Has one of `same`, `apart` and `name`. A column is written `family.column`."""

    about: Kind = "columns"
    column: str | None = None  # the one that is named, or that prints the labels
    same: tuple[str, ...] = ()
    apart: tuple[tuple[str, ...] | str, ...] = ()  # sides: nothing on one is the same as anything on another
    name: str | None = None
    note: str = ""

    @property
    def id(self) -> str:
        return digest(self.about, self.column, sorted(self.same), sorted(self.sides), self.name)[:8]

    @property
    def sides(self) -> list[tuple[str, ...]]:
        return [(side,) if isinstance(side, str) else side for side in self.apart]

    @property
    def apart_pairs(self) -> Iterator[tuple[str, str]]:
        return (pair for a, b in combinations(self.sides, 2) for pair in product(a, b))

    def renamed(self, renamings: Renamings) -> list[Decision]:
        """The same decision in today's ids. What has become one column or family cannot be kept apart."""
        copy = _Renamed(**asdict(self), written_id=self.id)
        if self.column:
            return [replace(copy, column=heir) for heir in renamings.of(self.column)]
        if self.about == "subjects":
            return [self]
        same, *sides = ({heir for one in some for heir in renamings.of(one)} for some in (self.same, *self.sides))
        counts = Counter(one for side in sides for one in side)
        apart = tuple(own for side in sides if (own := tuple(sorted(one for one in side if counts[one] == 1))))
        return [replace(copy, same=tuple(sorted(same)), apart=apart)] if len(same or apart) > 1 else []

    def __str__(self) -> str:
        if self.name:
            return f"{self.id} ({self.column} is named {self.name})"
        if self.same:
            return f"{self.id} ({' = '.join(self.same)})"
        return f"{self.id} ({' is not '.join(', '.join(side) for side in self.sides)})"


class _Renamed(Decision, frozen=True, kw_only=True):
    """Messages must give the id under which the decision can be undone."""

    written_id: str

    @property
    @override
    def id(self) -> str:
        return self.written_id


class Decisions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    decision: tuple[Decision, ...] = ()  # oldest first

    def renamed(self, renamings: Renamings) -> Decisions:
        if not renamings.heirs:
            return self
        return Decisions(decision=tuple(copy for one in self.decision for copy in one.renamed(renamings)))

    def about(self, kind: Kind) -> list[Decision]:
        return [decision for decision in self.decision if decision.about == kind]


def read_decisions(path: Path) -> Decisions:
    decisions = read_toml(path, Decisions)
    try:
        check(decisions)
    except StrataError as error:
        raise StrataError(f"{path}: {error}") from None
    return decisions


def amend_decisions(path: Path, added: Sequence[Decision], removed: Sequence[Decision]) -> None:
    """Keeps the file's other lines and comments. Nothing is written if the result would contradict itself."""
    import tomlkit

    before = read_decisions(path).decision
    kept = [decision for decision in before if decision not in removed]
    new = [decision for decision in added if all(decision.id != other.id for other in kept)]
    check(Decisions(decision=(*kept, *new)))
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else HEADING)
    entries = document.setdefault("decision", tomlkit.aot())
    for at in reversed(range(len(before))):
        if before[at] in removed:
            del entries[at]
    for decision in new:
        entry = tomlkit.table()
        for key, value in msgspec.to_builtins(decision).items():
            entry[key] = tomlkit.item(list(value)).multiline(True) if isinstance(value, list | tuple) else value
        entries.append(entry)
    write_bytes(path, tomlkit.dumps(document).encode())


def check(decisions: Decisions, groups: Sequence[Sequence[str]] = ()) -> None:
    """Refuses a decision that is malformed, or that cannot hold together with the others.

    Decisions about labels bear on each other when they name one column, or two of one of these `groups`.
    """
    for number, decision in enumerate(decisions.decision, 1):
        if fault := _fault(decision):
            raise StrataError(f"decision {number} {fault}.")
    scope: dict[str | None, str] = {column: group[0] for group in groups for column in group}
    by_scope = defaultdict(list)
    for decision in decisions.about("labels"):
        by_scope[scope.get(decision.column, decision.column)].append(decision)
    for about_labels in by_scope.values():
        check_together(about_labels)
    for kind in ("columns", "families", "subjects"):
        check_together(decisions.about(kind))


def must_link(decisions: Sequence[Decision]) -> Partition[str]:
    joined = Partition[str]()
    for decision in decisions:
        for a, b in pairwise(decision.same):
            joined.join(a, b)
    return joined


def check_together(decisions: Sequence[Decision]) -> None:
    """`decisions` are about things of one kind."""
    joined = must_link(decisions)

    def joining(item: str) -> str:
        found = [d for d in decisions if d.same and joined.together(d.same[0], item)]
        return " and ".join(map(str, found))

    named: dict[str, Decision] = {}
    for decision in decisions:
        for a, b in decision.apart_pairs:
            if joined.together(a, b):
                raise StrataError(f"Decision {decision} contradicts {joining(a)}. Undo one of them.")
        if decision.name and decision.column:
            other = named.setdefault(joined.find(decision.column), decision)
            if other.name != decision.name:
                raise StrataError(f"Decisions {other} and {decision} give one column two names. Undo one of them.")


def _fault(decision: Decision) -> str | None:
    if [bool(decision.same), bool(decision.apart), decision.name is not None].count(True) != 1:
        return "needs exactly one of `same`, `apart` and `name`"
    if decision.name is None and len(decision.same or decision.apart) < 2:
        return "needs at least two things to compare"
    if decision.name is not None and decision.about != "columns":
        return "gives a name, but only a column can be named"
    if decision.name is not None and not VALID_NAME.fullmatch(decision.name):
        return f"names a column {decision.name!r}. Use lower-case letters, digits and underscores, a letter first"
    if (decision.name is not None or decision.about == "labels") != (decision.column is not None):
        return "must have `column` if it gives a name or is about labels, and not otherwise"
    if any(a == b for a, b in decision.apart_pairs):
        return "keeps a thing apart from itself"
    columns = [decision.column] if decision.column else []
    if decision.about == "columns":
        columns += [*decision.same, *(item for side in decision.sides for item in side)]
    return next(
        (f"has {column!r} for a column. Write it as family.column" for column in columns if "." not in column), None
    )
