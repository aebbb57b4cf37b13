"""Review: the doubts that wait for a person, and the decisions that settle them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from strata.querying import Rows, sql
from strata.running import Progress, change
from strata_assets.matches.columns import check_joinable
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decision, Decisions, amend_decisions, check, read_decisions
from strata_assets.matches.gathering import gather
from strata_assets.matches.questions import column_side
from strata_assets.matches.records import Kind, Matches, MatchGroup, Question, Side
from strata_assets.matches.stored import ensure_matched
from strata_assets.ontology.versions.archive import active_version
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.renamings import Renamings
from strata_assets.profiles.stored import Holding, complete_holdings, load_profiles, read_renamings
from strata_resources.errors import StrataError, did_you_mean
from strata_resources.store import KnowledgeBase

SHORTEST_KEY = 4  # characters of a key or id that may stand for it


class Review:
    """A KB's open questions. Decisions gather here until `save()`, or the end of a `with` block, publishes them.

    A column may be given as `family.column`, as `type.property`, or by its group's name or key.
    """

    def __init__(self, kb: Path | str) -> None:
        self._kb = KnowledgeBase.open(kb)
        self._added: list[Decision] = []
        self._undone: list[Decision] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None:
            self.save()

    @property
    def queue(self) -> list[Question]:
        """Those that affect most facts come first."""
        answered = {decision.id for decision in self._added}
        return [q for q in self._matches.queue if answered.isdisjoint(_answer(q, same).id for same in (True, False))]

    @property
    def decisions(self) -> list[Decision]:
        """Oldest first, the unsaved ones included."""
        return [*(d for d in read_decisions(self._kb.decisions_file).decision if d not in self._undone), *self._added]

    @property
    def groups(self) -> list[MatchGroup]:
        """The concepts as they stand. Every column is in one."""
        return [group for group in self._matches.groups if group.status == "confirmed"]

    def conflicts(self) -> Rows:
        """Facts that were printed with two values. A correction settles one; a decision cannot."""
        return sql("from catalog.conflicts", self._kb.root)

    def question(self, key: str) -> Question:
        found = [question for question in self._matches.queue if _starts(question.key, key)]
        if len(found) != 1:
            raise StrataError(
                f"{len(found) or 'No'} questions in the queue have the key {key}. See: strata review list"
            )
        return found[0]

    def group(self, column: str) -> MatchGroup:
        found = self._by_reference.get(column) or [group for group in self.groups if _starts(group.key, column)]
        if not found:
            raise StrataError(f"There is no column {column}.{did_you_mean(column, self._by_reference)}")
        if len(found) > 1:
            choices = ", ".join(str(group.members[0]) for group in found)
            raise StrataError(f"{len(found)} columns are called {column}. Give one of: {choices}")
        return found[0]

    def members(self, column: str) -> list[Side]:
        """Each member of a column's group, with its samples and captions."""
        return [column_side([self._concepts[str(member)]]) for member in self.group(column).members]

    def accept(self, key: str, note: str = "") -> Decision:
        return self._add(_answer(self.question(key), True, note))

    def reject(self, key: str, note: str = "") -> Decision:
        return self._add(_answer(self.question(key), False, note))

    def merge(self, a: str, b: str, labels_of: str | None = None, note: str = "") -> Decision:
        """Two columns, families or documents' subjects; or two labels of the column `labels_of`."""
        about, column = self._scope((a, b), labels_of)
        same = (a, b)
        if about == "columns":
            ours, theirs = (_ids(self.group(one)) for one in same)
            return self._add(Decision(same=tuple(sorted({*ours, *theirs})), note=note))
        return self._add(Decision(about=about, column=column, same=tuple(sorted(set(same))), note=note))

    def split(self, *items: str, labels_of: str | None = None, note: str = "") -> Decision:
        """Takes members out of their group: columns as `family.column`, families, documents or labels."""
        if not items:
            raise StrataError("Name what is to be split off.")
        about, column = self._scope(items, labels_of)
        together = self._together(about, items[0], column)
        if strangers := [item for item in items if item not in together]:
            raise StrataError(f"{strangers[0]} is not one of the group's members, which are: {', '.join(together)}")
        rest = tuple(item for item in together if item not in items)
        if not rest:
            raise StrataError(f"Nothing else is grouped with {', '.join(items)}, so there is nothing to split.")
        return self._add(Decision(about=about, column=column, apart=(tuple(sorted(set(items))), rest), note=note))

    def rename(self, column: str, name: str, note: str = "") -> Decision:
        """Replaces any name that the column was given before."""
        ids = _ids(self.group(column))
        families = {self._concepts[one].family.name for one in ids}
        beside = {f for cluster in self._matches.clusters if families & {*cluster.families} for f in cluster.families}
        for other in self.groups:
            if other.name == name and _ids(other) != ids and any(one.family in beside for one in other.members):
                raise StrataError(f"{other.members[0]} is already named {name} in the same type. Merge or rename it.")
        earlier = [decision for decision in self.decisions if decision.name and self._is_about(decision, ids)]
        return self._add(Decision(column=ids[0], name=name, note=note), replacing=earlier)

    def undo(self, decision_id: str | None = None) -> Decision:
        """The decision with this id, or else the latest."""
        found = [d for d in self.decisions if _starts(d.id, decision_id)] if decision_id else self.decisions
        if not found:
            raise StrataError(f"There is no decision {decision_id or 'to undo'}. See: strata review decisions")
        self._drop(found[-1])
        return found[-1]

    def save(self, on_progress: Progress | None = None) -> None:
        """Writes the decisions to decisions.toml, and brings the release up to date."""
        added, undone = self._added, self._undone
        if added or undone:
            change(self._kb, lambda kb: amend_decisions(kb.decisions_file, added, undone), on_progress)
            self._added, self._undone = [], []
            for stale in ("_holdings", "_documents", "_renamings", "_matches", "_concepts", "_by_reference"):
                vars(self).pop(stale, None)

    def _add(self, decision: Decision, replacing: Sequence[Decision] = ()) -> Decision:
        kept = [other for other in self.decisions if other not in replacing]
        if any(other.id == decision.id for other in kept):
            return decision
        decisions = Decisions(decision=(*kept, decision)).renamed(self._renamings)
        check(decisions, groups=[_ids(group) for group in self.groups])
        check_joinable(self._concepts, decisions)
        for other in replacing:
            self._drop(other)
        self._added.append(decision)
        return decision

    def _is_about(self, decision: Decision, columns: Sequence[str]) -> bool:
        return any(one.column in columns for one in decision.renamed(self._renamings))

    def _drop(self, decision: Decision) -> None:
        if decision in self._added:
            self._added.remove(decision)
        else:
            self._undone.append(decision)

    def _scope(self, items: Sequence[str], labels_of: str | None) -> tuple[Kind, str | None]:
        """What kind of thing the items are, and for labels, the column that prints them."""
        if labels_of:
            ids = _ids(self.group(labels_of))
            printed = {label for one in ids for label in self._concepts[one].labels}
            if missing := [item for item in items if item not in printed]:
                raise StrataError(f"{labels_of} has no label “{missing[0]}”.{did_you_mean(missing[0], printed)}")
            return "labels", ids[0]
        if {family for cluster in self._matches.clusters for family in cluster.families}.issuperset(items):
            return "families", None
        return "subjects" if self._matches.subjects.keys() >= set(items) else "columns", None

    def _together(self, about: Kind, item: str, column: str | None) -> tuple[str, ...]:
        subjects = self._matches.subjects
        match about:
            case "columns":
                return _ids(self.group(item))
            case "families":
                return next(cluster.families for cluster in self._matches.clusters if item in cluster.families)
            case "subjects":
                return tuple(document for document in subjects if subjects[document] == subjects[item])
            case "labels":
                spelled = {a: b for one in self.group(column or "").transformations for a, b in one.labels.items()}
                member = spelled.get(item, item)
                return tuple(sorted({member, *(label for label in spelled if spelled[label] == member)}))

    @cached_property
    def _holdings(self) -> list[Holding]:
        return complete_holdings(self._kb)

    @cached_property
    def _documents(self) -> list[DocumentProfile]:
        return load_profiles(self._kb, self._holdings)

    @cached_property
    def _renamings(self) -> Renamings:
        return read_renamings(self._kb).among(self._documents)

    @cached_property
    def _matches(self) -> Matches:
        return ensure_matched(self._kb, self._holdings, self._documents)

    @cached_property
    def _concepts(self) -> dict[str, Concept]:
        return {c.id: c for family in gather(self._documents, self._matches.subjects) for c in family.concepts}

    @cached_property
    def _by_reference(self) -> dict[str, list[MatchGroup]]:
        by_key = {group.key: group for group in self.groups}
        found: dict[str, list[MatchGroup]] = {}
        for group in self.groups:
            found.setdefault(group.name, []).append(group)
        version = active_version(self._kb)
        for kind in version.ontology.types if version else ():
            found |= {f"{kind.name}.{p.name}": [by_key[p.match_id]] for p in kind.properties if p.match_id in by_key}
        return found | {one: [group] for group in self.groups for one in _ids(group)}


def _answer(question: Question, same: bool, note: str = "") -> Decision:
    column = str(question.members[0]) if question.kind == "labels" else None
    sides = tuple(side.items for side in question.sides)
    if same:
        items = tuple(sorted(item for side in sides for item in side))
        return Decision(about=question.kind, column=column, same=items, note=note)
    return Decision(about=question.kind, column=column, apart=sides, note=note)


def _ids(group: MatchGroup) -> tuple[str, ...]:
    return tuple(map(str, group.members))


def _starts(key: str, given: str) -> bool:
    return len(given) >= SHORTEST_KEY and key.startswith(given.lower())
