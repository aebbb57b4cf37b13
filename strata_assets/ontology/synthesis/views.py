"""The object types that one draft yields: its rows, its totals, and the history of each."""

from collections.abc import Iterator

from msgspec.structs import replace

from strata_assets.ontology.records import Backing, ObjectType
from strata_assets.ontology.synthesis.columns import ISSUE_DATE, SYSTEM, Output
from strata_assets.ontology.synthesis.drafts import PERIOD, Draft, Printing
from strata_assets.ontology.synthesis.rows import labels_are_ambiguous

MOST_TITLES = 50


def main_type(draft: Draft, columns: list[Output], backings: tuple[Backing, ...], *, is_dimension: bool) -> ObjectType:
    key = _key(draft, columns)
    titles = tuple(dict.fromkeys(sheet.profile.title for sheet in draft.sheets if sheet.profile.title))
    said = [name.replace("_", " ") for name in key if not name.startswith(("period_", "_"))]
    grain = (
        f"One row per {_listed(said)}." if said else "One row per printed entry." if draft.is_listing else "One row."
    )
    return ObjectType(
        name=draft.name,
        kind="listing" if draft.is_listing else "dimension" if is_dimension else "facts",
        description=(draft.wish and draft.wish.description)
        or f"{(titles[0] if len(titles) == 1 else draft.name.replace('_', ' ').capitalize()).rstrip('.:')}.",
        grain=grain,
        key=key,
        properties=(*(column.property for column in columns), *SYSTEM),
        backings=backings,
        titles=titles[:MOST_TITLES],
        subjects=tuple(sorted({sheet.subject for sheet in draft.sheets if sheet.printings})),
    )


def _key(draft: Draft, columns: list[Output]) -> tuple[str, ...]:
    if draft.is_listing:
        return ("_row_id",)
    of_period = ["period", "period_length"]
    if labels_are_ambiguous(draft):
        of_period += ["period_year", "period_start", "period_end"]
    keyed = [one for one in columns if one.field in draft.key]
    return tuple(o.property.name for o in keyed if o.field is not PERIOD or o.property.name in of_period) or (
        "_row_id",
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def views(draft: Draft, main: ObjectType, published: set[str]) -> Iterator[tuple[ObjectType, list[Printing]]]:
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
    for view in (main, totals):
        printings = [printing for printing in draft.printings() if printing.is_total == view.holds_totals]
        if printings or view is main or view.name in published:
            yield replace(view, row_count=len({printing.row_id for printing in printings})), printings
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
