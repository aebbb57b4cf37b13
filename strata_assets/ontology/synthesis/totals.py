"""Totals that one table cannot show to be totals, and that the type's other tables do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal

from strata_assets.ontology.synthesis.agreement import agree, is_distinctive
from strata_assets.ontology.synthesis.drafts import SUBJECT, Coordinate, Draft, Field, Printing, Sheet

SMALLEST_TELLING_SUM = 20  # smaller counts equal the sum of their neighbours by chance
MOST_COMPARED = 16  # totals of one document and period
ROUNDING = Decimal("0.005")  # the share by which printed parts may miss their total


def reveal_totals(draft: Draft) -> None:
    if draft.labels and len(draft.sheets) > 1 and not draft.is_listing:
        _sums_that_recur(draft)
        _totals_elsewhere(draft)
        _coarser_tables(draft)
        _spell_one_way(draft)
    if all(printing.is_total for printing in draft.printings()):  # no part is printed, so nothing counts twice
        for printing in draft.printings():
            printing.is_total = False


def _sums_that_recur(draft: Draft) -> None:
    """One sum can be chance. The same rows giving the same row in most tables, with other figures, is not."""
    member = [SUBJECT, *draft.labels]
    printed_in: Counter[object] = Counter()
    sums: dict[tuple[object, object], list[Printing]] = defaultdict(list)
    for sheet in draft.sheets:
        for block in _blocks(draft, sheet):
            printed_in.update(printing.at(member) for printing in block)
            for total, far_end in (*_sums_of_runs(block), *_sums_of_runs(block[::-1])):
                sums[total.at(member), far_end.at(member)].append(total)
    for (label, _), totals in sums.items():
        figures = {tuple(value.number for value in total.facts.values()) for total in totals}
        if len(figures) > 1 and 3 * len(totals) > 2 * printed_in[label]:
            for total in totals:
                total.is_total = True


def _blocks(draft: Draft, sheet: Sheet) -> list[list[Printing]]:
    """The table's members, for each period, basis and unit."""
    context = [field for field in draft.key if field.role == "context"]
    blocks = defaultdict(list)
    for printing in sheet.printings:
        if not printing.is_total:
            blocks[printing.at(context)].append(printing)
    return list(blocks.values())


def _sums_of_runs(block: list[Printing]) -> Iterator[tuple[Printing, Printing]]:
    """Each row that is, in every measure that can add, the sum of the rows just before it; and the first of those."""
    measures = [field for field in block[0].sheet.fields if field.role == "measure" and _may_add(field, block[0].sheet)]
    running = (Decimal(0),) * len(measures)
    starts: dict[tuple[Decimal, ...], tuple[Printing, int]] = {}
    parts = 0
    for printing in block:
        own = [_number(printing, field) for field in measures]
        if not any(own):
            continue
        start = starts.get(tuple(so_far - number for so_far, number in zip(running, own, strict=True)))
        if start and parts - start[1] > 1 and max(map(abs, own)) >= SMALLEST_TELLING_SUM:
            yield printing, start[0]
            continue  # a total is no part of the next sum
        starts[running] = printing, parts
        running = tuple(so_far + number for so_far, number in zip(running, own, strict=True))
        parts += 1


def _may_add(field: Field, sheet: Sheet) -> bool:
    return sheet.profile.columns[sheet.fields.index(field)].semantic_type not in ("percentage", "ratio", "measurement")


def _number(printing: Printing, field: Field) -> Decimal:
    value = printing.facts.get(field)
    return (value.number if value else None) or Decimal(0)


def _totals_elsewhere(draft: Draft) -> None:
    """A row is a total if another table prints that very row as one, or if most tables print its labels as one."""
    member = [SUBJECT, *draft.labels]
    rows = {printing.at(draft.key) for printing in draft.printings() if printing.is_total}
    if not rows:
        return
    votes: Counter[object] = Counter()
    for sheet in draft.sheets:
        for label, is_total in {(printing.at(member), printing.is_total) for printing in sheet.printings}:
            votes[label] += 1 if is_total else -1
    for sheet in draft.sheets:
        # Where a table prints a total and a member under one label, it has told them apart itself.
        own = {printing.at(member) for printing in sheet.printings if printing.is_total}
        for printing in sheet.printings:
            if (label := printing.at(member)) not in own and (votes[label] > 0 or printing.at(draft.key) in rows):
                printing.is_total = True


def _spell_one_way(draft: Draft) -> None:
    """One table's "Total" is another's "Consolidated", if they print the same figures and never stand together."""
    totals = [printing for printing in draft.printings() if printing.is_total]
    for label in draft.labels:
        spelled = _same_totals([one for one in totals if label in one.coordinates], label, draft)
        for printing in totals if spelled else ():
            if name := spelled.get(printing.at([SUBJECT, label])):
                printing.coordinates[label] = name


def _same_totals(totals: list[Printing], label: Field, draft: Draft) -> dict[object, Coordinate]:
    """By subject and label, the earlier label of the same total."""
    if len({one.coordinates[label] for one in totals}) < 2:
        return {}
    others = [field for field in dict.fromkeys((*draft.key, *draft.labels)) if field is not label]
    sheets: dict[object, set[Sheet]] = defaultdict(set)
    earlier: dict[object, list[Printing]] = defaultdict(list)
    checks: dict[tuple[Coordinate, Coordinate, Coordinate], list[bool]] = defaultdict(list)
    ranks: dict[object, int] = {}
    for one in totals:
        subject, name = one.coordinates[SUBJECT], one.coordinates[label]
        sheets[subject, name].add(one.sheet)
        ranks.setdefault(name, len(ranks))
        beside = earlier[one.sheet.document, one.at(others)]
        for other in (other for other in beside[-MOST_COMPARED:] if other.sheet is not one.sheet):
            first, later = sorted((name, other.coordinates[label]), key=ranks.__getitem__)
            telling = (field for field, value in one.facts.items() if field in other.facts and is_distinctive(value))
            checks[subject, first, later] += (agree(one, other, field) for field in telling)
        beside.append(one)
    return {
        (subject, later): first
        for (subject, first, later), own in checks.items()
        if len(own) > 1 and all(own) and sheets[subject, first].isdisjoint(sheets[subject, later])
    }


def _coarser_tables(draft: Draft) -> None:
    """A table by site, beside one by site and sex, prints totals over sex."""
    for label in draft.labels:
        if label not in draft.key or len(label.columns) == len(draft.sheets):
            continue
        others = [field for field in draft.key if field is not label]
        sums: dict[object, dict[Sheet, Counter[Field]]] = defaultdict(lambda: defaultdict(Counter))
        for printing in draft.printings():
            if label in printing.coordinates and not printing.is_total:
                sums[printing.at(others)][printing.sheet].update({f: _number(printing, f) for f in printing.facts})
        for sheet in draft.sheets if sums else ():
            coarse = [one for one in sheet.printings if label not in one.coordinates and sums.get(one.at(others))]
            checks = [check for one in coarse for check in _checks(one, sums[one.at(others)].values())]
            if 3 * sum(checks) > 2 * len(checks):
                for printing in coarse:
                    printing.is_total = True


def _checks(printing: Printing, tables: Collection[Counter[Field]]) -> Iterator[bool]:
    """For each measure that a finer table prints too, whether its rows add up to this one's."""
    for field in printing.facts:
        sums = [parts[field] for parts in tables if parts[field]]
        adds = any(column.additivity != "none" for _, column in field.columns) and _may_add(field, printing.sheet)
        if (number := _number(printing, field)) and sums and adds:
            yield any(abs(number - total) <= ROUNDING * abs(number) for total in sums)
