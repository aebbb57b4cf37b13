"""What to call a column. Its match group's name serves, unless no header was printed to give it one."""

import re
from collections import Counter
from collections.abc import Iterator

from strata_assets.matches.phrases import JOINERS, before_by, opening, words_of
from strata_assets.matches.words import GRAMMAR
from strata_assets.ontology.synthesis.drafts import CONTEXT, ENTITIES, PERIOD_PARTS, Field
from strata_assets.ontology.synthesis.titles import caption_of
from strata_assets.ontology.synthesis.words import snake, with_unit
from strata_assets.profiles.words import TOTAL

KEPT_FOR_CONTEXT = frozenset((*(field.name for field in CONTEXT), *PERIOD_PARTS, "issue_date"))
UNHEADED = re.compile(r"(section|label|member)(_\d+)?")  # what profiling calls the columns that have no header
FALLBACKS = {"measure": "value", "label": "item", "attribute": "description"}
FROM_CAPTION = 28  # characters


def field_names(field: Field) -> Iterator[str]:
    """The names that the field would like, best first."""
    fallback, column = FALLBACKS[field.role], field.columns[0][1]
    if UNHEADED.fullmatch(field.name) and not column.printed:
        yield from (
            with_unit(snake(name, fallback), field.unit) for name in _for_unheaded(field) if name and name[0].isalpha()
        )
        return
    name = snake(field.name, fallback)
    yield with_unit(name, field.unit)
    if name in KEPT_FOR_CONTEXT:
        yield f"printed_{name}"


def _for_unheaded(field: Field) -> Iterator[str | None]:
    if field.role == "label":
        is_section = field.name.startswith("section")
        yield _named_by_totals(field) if is_section else _named_by_caption(field)
        kind = Counter(column.semantic_type for _, column in field.columns).most_common(1)[0][0]
        yield kind if kind in ENTITIES else None
        yield "section" if is_section else None
    yield FALLBACKS[field.role]


def _named_by_caption(field: Field) -> str | None:
    """The rows of "Sales by product category" are product categories."""
    caption = caption_of([sheet for sheet, _ in field.columns])
    said = opening(caption[len(before_by(caption)) + 1 :], FROM_CAPTION)
    stubs = [column for column in field.columns[0][0].profile.columns if column.role == "label"]
    is_alone = sum(column.origin == "column" and column.key != "parent" for column in stubs) <= 1
    return " ".join(said) if len(said) <= 2 and is_alone and JOINERS.isdisjoint(caption[-3:]) else None


def _named_by_totals(field: Field) -> str | None:
    """Sections that each end in "Region total for ..." are regions."""
    said: Counter[str] = Counter()
    for sheet, _ in field.columns:
        at = sheet.fields.index(field)
        for row in sheet.profile.rows:
            if row.is_total and (section := row.values[at]):
                text = TOTAL.removed(" ".join(value.text for value in row.values if value and value.text))
                left = set(words_of(text)) - set(words_of(section.text or "")) - GRAMMAR
                said[left.pop() if len(left) == 1 else ""] += 1
    return next((word for word, count in said.most_common(1) if count > 2 and 2 * count > said.total()), None)
