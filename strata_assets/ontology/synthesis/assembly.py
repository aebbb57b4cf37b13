"""The steps of synthesis, in order. Each draft is finished and let go before the next one is begun."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from strata_assets.matches.records import Matches
from strata_assets.ontology.model import Model
from strata_assets.ontology.records import LinkType, ObjectType, Ontology
from strata_assets.ontology.synthesis import dimensions, gate, keys, naming, views
from strata_assets.ontology.synthesis.backings import typed_tables
from strata_assets.ontology.synthesis.catalog import Catalog
from strata_assets.ontology.synthesis.columns import outputs
from strata_assets.ontology.synthesis.drafts import PERIOD, SUBJECT, UNIT, Draft, Printing, Wish
from strata_assets.ontology.synthesis.failures import setting_aside
from strata_assets.ontology.synthesis.gathering import gather_rows, outline
from strata_assets.ontology.synthesis.listings import listed_events
from strata_assets.ontology.synthesis.narrowing import narrow
from strata_assets.ontology.synthesis.provenance import Citations
from strata_assets.ontology.synthesis.remarks import add_remarks
from strata_assets.ontology.synthesis.rows import keyed_rows
from strata_assets.ontology.synthesis.running import mark_running_counts
from strata_assets.ontology.synthesis.siblings import tell_siblings_apart
from strata_assets.ontology.synthesis.totals import reveal_totals
from strata_assets.ontology.synthesis.vintages import settle
from strata_assets.profiles.records import DocumentProfile


def synthesize(
    documents: Sequence[DocumentProfile],
    matches: Matches,
    previous: Ontology,
    promotions: frozenset[str] = frozenset(),
    frozen: bool = False,
    wishes: Mapping[str, Wish] = {},
) -> Model:
    """The facts follow from the documents and matches alone. `previous` only makes names and promotions last."""
    published = frozenset(part for one in previous.types for column in one.properties for part in column.lineage)
    drafts: list[Draft] = []
    failed: list[Draft] = []
    for draft in outline(documents, matches, failed):
        with setting_aside(draft.sheets, failed):
            drafts += list(narrow(draft, published))
    for draft in drafts:
        _grant(draft, wishes.get(draft.sheets[0].profile.family))
    continued = naming.name_types(drafts, previous)
    assembly = _Assembly(previous, gate.Rules(promotions, frozen, gate.lone_documents(drafts), published))
    for draft in sorted(drafts, key=lambda draft: draft.name):
        outcome = None
        with setting_aside(draft.sheets, failed):
            outcome = assembly.work_out(draft, continued.get(draft))
        if outcome:
            assembly.add(draft, outcome)
    for draft in failed:
        assembly.add(draft, _Outcome([]))
    return assembly.finish()


def _grant(draft: Draft, wish: Wish | None) -> None:
    draft.wish = wish
    for one in draft.fields:
        if wish and wish.has_unit and one.role == "measure":
            one.unit, one.unit_varies = None, True


@dataclass(slots=True)
class _Outcome:
    """All that a draft adds to the model. It is worked out first, so that a failure leaves nothing half added."""

    candidates: list[gate.Candidate]
    typed: dict[str, pa.Table] = field(default_factory=dict)
    views: list[tuple[ObjectType, list[Printing]]] = field(default_factory=list)
    uses: list[dimensions.Use] = field(default_factory=list)


class _Assembly:
    def __init__(self, previous: Ontology, rules: gate.Rules) -> None:
        self.previous, self.rules = previous, rules
        self.published = {one.name: one for one in previous.types}
        self.retired: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for name, lineage in previous.retired.items():
            owner, _, column = name.partition(".")
            if column:
                self.retired[owner][column] = lineage
        self.types: dict[str, ObjectType] = {}
        self.typed: dict[str, pa.Table] = {}
        self.table_names: set[str] = set()
        self.uses: list[dimensions.Use] = []
        self.catalog, self.citations = Catalog(), Citations()

    def work_out(self, draft: Draft, before: ObjectType | None) -> _Outcome:
        naming.name_fields(draft, before, self.retired[draft.name])
        gather_rows(draft)
        published = {one.name for one in before.properties} if before else set()
        keys.choose_key(draft, has_unit=UNIT.name in published or bool(draft.wish and draft.wish.has_unit))
        reveal_totals(draft)
        keys.fill_from_captions(draft)
        keys.choose_totals_key(draft)
        tell_siblings_apart(draft)
        add_remarks(draft, published)
        if is_dimension := keys.describes_members(draft) and (before is None or before.kind == "dimension"):
            keys.drop_from_key(draft, PERIOD)
            if len({sheet.subject for sheet in draft.sheets}) == 1:
                draft.key.remove(SUBJECT)
        candidates = gate.pass_gate(draft, before, self.rules)
        _drop_emptied_rows(draft, keeps_events=draft.is_listing and bool(draft.labels) and not self.rules.frozen)
        if not candidates[0].is_promoted or not any(sheet.printings for sheet in draft.sheets):
            return _Outcome(candidates)
        for printings in listed_events(draft) if draft.is_listing else keyed_rows(draft):
            settle(draft, printings)
        mark_running_counts(draft)
        columns = outputs(draft, before, frozen=self.rules.frozen)
        tables = typed_tables(draft, columns, self.table_names)
        whole = views.whole_type(draft, columns, tuple(backing for backing, _ in tables), is_dimension=is_dimension)
        shown = list(views.views(draft, whole, self.published))
        main = next(view for view, _ in shown if view.name == whole.name)
        typed = {backing.name: table for backing, table in tables}
        return _Outcome(candidates, typed, shown, list(dimensions.uses_of(draft, main, columns)))

    def add(self, draft: Draft, outcome: _Outcome) -> None:
        self.typed |= outcome.typed
        self.uses += outcome.uses
        for view, printings in outcome.views:
            self.types[view.name] = view
            self.citations.cite(view, printings)
            self.catalog.add_labels(view, printings)
        self.catalog.add_candidates(outcome.candidates)
        self.catalog.add_residuals(draft, draft.name if outcome.views else None)
        self.catalog.add_accounts(draft, draft.name if outcome.views else None)
        draft.residuals = []
        for sheet in draft.sheets:
            sheet.printings = []

    def finish(self) -> Model:
        links: list[LinkType] = []
        taken = self.table_names | self.types.keys()
        for dimension in dimensions.share(self.uses, self.previous, taken, frozen=self.rules.frozen):
            self._add_dimension(dimension)
            links += dimensions.links_to(dimension)
        types = tuple(self.types[name] for name in sorted(self.types))
        ontology = Ontology(types=types, links=tuple(links), retired=naming.retire(self.previous, types))
        typed = {f"typed.{name}": table for name, table in self.typed.items()}
        return Model(ontology, {**typed, "provenance.cells": self.citations.table(), **self.catalog.tables()})

    def _add_dimension(self, dimension: dimensions.Dimension) -> None:
        object_type = dimension.object_type
        self.types[object_type.name] = object_type
        if dimension.table is not None:
            self.typed[object_type.backings[-1].name] = dimension.table
        for printing, label, _, _ in dimension.added:
            self.citations.cite_member(object_type.name, printing.row_id, dimension.column, printing, label)
        self.catalog.add_members(object_type.name, dimension.column, {one[2:] for one in dimension.added})


def _drop_emptied_rows(draft: Draft, *, keeps_events: bool) -> None:
    """A row with nothing but labels says nothing, unless that is all its table has, or it is an event to be counted."""
    for sheet in draft.sheets:
        if not gate.lists_labels(sheet) and not keeps_events:
            sheet.printings = [printing for printing in sheet.printings if printing.facts]
