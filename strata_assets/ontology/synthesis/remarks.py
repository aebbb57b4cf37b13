"""What a row's context says of it, where that tells no rows apart but changes how one is read."""

from collections import defaultdict

from strata_assets.matches.phrases import topic
from strata_assets.ontology.synthesis.drafts import (
    AS_OF,
    BASIS,
    CAPTION,
    FIGURE_STATUS,
    HAS_BASIS,
    PRINTED_UNDER,
    Coordinate,
    Draft,
    Field,
    Printing,
)


def add_remarks(draft: Draft, published: set[str]) -> None:
    if draft.is_declared:
        return
    wanted = {
        AS_OF: True,
        FIGURE_STATUS: any(one.row.status for one in draft.printings()),
        HAS_BASIS: len({BASIS in one.coordinates for one in draft.printings()}) > 1,
        PRINTED_UNDER: _captions_group_members(draft),
    }
    printed = {field.name for field in draft.fields}
    remarks = [
        one for one, is_wanted in wanted.items() if (is_wanted or one.name in published) and one.name not in printed
    ]
    for printing in draft.printings():
        for remark in remarks:
            if (said := _said(printing, remark)) is not None:
                printing.coordinates[remark] = said


def _said(printing: Printing, remark: Field) -> Coordinate | None:
    if remark is FIGURE_STATUS:
        return printing.row.status
    if remark is AS_OF:
        return printing.date if "forecast" in (printing.row.basis or "") else None
    return BASIS in printing.coordinates if remark is HAS_BASIS else printing.sheet.profile.title or None


def _captions_group_members(draft: Draft) -> bool:
    """Whether one document lists other members under other captions: regulated substances, then unregulated ones."""
    if CAPTION in draft.key or draft.is_listing or not any(field.role == "measure" for field in draft.fields):
        return False
    labels = [field for field in draft.key if field.role == "label" and field.columns[0][1].origin != "section"]
    members: dict[str, dict[tuple[str, ...], set[object]]] = defaultdict(lambda: defaultdict(set))
    topics = {title: tuple(topic(title)) for title in {sheet.profile.title for sheet in draft.sheets}}
    for sheet in draft.sheets:
        named = (one.at(labels) for one in sheet.printings if not one.is_total)
        members[sheet.document][topics[sheet.profile.title]].update(one for one in named if any(one))
    groups = ([own for caption, own in captions.items() if caption and own] for captions in members.values())
    return any(len(own) > 1 and len(set().union(*own)) > 0.8 * sum(map(len, own)) for own in groups)
