"""The object types that one draft yields: its rows, its totals, and the history of each."""

from collections.abc import Iterator

from msgspec.structs import replace

from strata_assets.ontology.records import Backing, ObjectType
from strata_assets.ontology.synthesis.columns import ISSUE_DATE, SYSTEM, Output
from strata_assets.ontology.synthesis.drafts import OCCURRENCE, PERIOD, PERIOD_PARTS, Draft, Printing
from strata_assets.ontology.synthesis.rows import labels_are_ambiguous

MOST_TITLES = 50


def whole_type(draft: Draft, columns: list[Output], backings: tuple[Backing, ...], *, is_dimension: bool) -> ObjectType:
    """The type with every column of its typed tables, before members are parted from totals."""
    titles = tuple(dict.fromkeys(sheet.profile.title for sheet in draft.sheets if sheet.profile.title))
    return ObjectType(
        name=draft.name,
        kind="listing" if draft.is_listing else "dimension" if is_dimension else "facts",
        description=(draft.wish and draft.wish.description)
        or f"{(titles[0] if len(titles) == 1 else draft.name.replace('_', ' ').capitalize()).rstrip('.:')}.",
        grain="",
        key=(),
        properties=(*(column.property for column in columns), *SYSTEM),
        backings=backings,
        titles=titles[:MOST_TITLES],
        subjects=tuple(sorted({sheet.subject for sheet in draft.sheets if sheet.printings})),
    )


def _fitted(view: ObjectType, draft: Draft, printings: list[Printing], before: ObjectType | None) -> ObjectType:
    """Leaves out the labels that none of the view's rows has, such as the names of totals, and states its key."""
    held = {field for printing in printings for field in printing.coordinates}
    kept = {one.name for one in before.properties} if before else set()
    unused = {field.name for field in draft.labels if field not in held} - kept
    if not view.holds_totals and _only_totals_repeat(draft):
        unused |= {OCCURRENCE.name} - kept
    properties = tuple(one for one in view.properties if (one.of or one.name) not in unused)
    keyed = {field.name for field in (*draft.key, *(draft.totals_key if view.holds_totals else ()))}
    if PERIOD in draft.key:
        keyed.update(PERIOD_PARTS if labels_are_ambiguous(draft) else ["period_length"])
    key = () if draft.is_listing else tuple(one.name for one in properties if one.name in keyed)
    said = [name.replace("_", " ") for name in key if name not in PERIOD_PARTS]
    grain = f"One row per {_listed(said)}." if said else "One row per printed entry."
    rows = len({printing.row_id for printing in printings})
    return replace(view, properties=properties, key=key or ("_row_id",), grain=grain, row_count=rows)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def views(
    draft: Draft, main: ObjectType, published: dict[str, ObjectType]
) -> Iterator[tuple[ObjectType, list[Printing]]]:
    """Each view with the printings that it reads. A published view stays, even when nothing is left in it."""
    totals = replace(
        main,
        name=f"{main.name}_totals",
        kind="totals",
        description=f"The printed totals of `{main.name}`, kept apart so that its sums count nothing twice. "
        "Totals may hold one another: look them up, and do not add them.",
        of=main.name,
        holds_totals=True,
    )
    for whole in (main, totals):
        printings = [printing for printing in draft.printings() if printing.is_total == whole.holds_totals]
        view = _fitted(whole, draft, printings, published.get(whole.name))
        if printings or whole is main or view.name in published:
            yield view, printings
        history = _history(view)
        if history.name in published or any("superseded" in (one.statuses or {}).values() for one in printings):
            yield replace(history, row_count=len(set(map(vintage_id, printings)))), printings


def vintage_id(printing: Printing) -> str:
    """As the history's SQL writes it."""
    return f"{printing.row_id}@{printing.date}" if printing.date else printing.row_id


def _history(view: ObjectType) -> ObjectType:
    times = [at for at, one in enumerate(view.properties) if one.role in ("dimension", "time")]
    at = times[-1] + 1 if times else 0
    return replace(
        view,
        name=f"{view.name}_history",
        kind="history",
        description=f"Every vintage of `{view.name}`, as each issue printed it. Filter on `issue_date` before adding.",
        grain=f"{view.grain.removesuffix('.')}, for each issue date.",
        key=view.key if view.key == ("_row_id",) else (*view.key, ISSUE_DATE.name),
        properties=(*view.properties[:at], ISSUE_DATE, *view.properties[at:]),
        of=view.name,
    )


def _only_totals_repeat(draft: Draft) -> bool:
    return {one.is_total for one in draft.printings() if one.coordinates.get(OCCURRENCE, 1) != 1} == {True}
