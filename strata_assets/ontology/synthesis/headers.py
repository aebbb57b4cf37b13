"""What to call a column. Its match group's name serves, unless no header was printed to give it one."""

import re
from collections import Counter
from collections.abc import Iterator

from strata_assets.matches import naming
from strata_assets.matches.words import DEPENDENT, FILLERS, GRAMMAR, words
from strata_assets.ontology.synthesis.drafts import CONTEXT, ENTITIES, PERIOD_PARTS, Field
from strata_assets.ontology.synthesis.titles import BY, caption_of, opening, trimmed
from strata_assets.ontology.synthesis.words import LONGEST_NAME, snake, with_unit, words_of
from strata_assets.profiles.words import TOTAL

KEPT_FOR_CONTEXT = frozenset((*(field.name for field in CONTEXT), *PERIOD_PARTS, "issue_date"))
UNHEADED = re.compile(r"(section|label|member)(_\d+)?")  # what profiling calls the columns that have no header
FALLBACKS = {"measure": "value", "label": "item", "attribute": "description"}
MOST_CAPTION_WORDS = 3
ROOM_FOR_LEAF = 36  # characters of a name that the last part of a long header may take
TELLING_WORDS = 3  # that open a header
LONGEST_CLIPPING = 3  # letters: `loc`, `qty`


def field_names(field: Field) -> Iterator[str]:
    """The names that the field would like, best first."""
    fallback, column = FALLBACKS[field.role], field.columns[0][1]
    if UNHEADED.fullmatch(field.name) and not column.printed:
        yield from (
            with_unit(snake(name, fallback), field.unit) for name in _for_unheaded(field) if name and name[0].isalpha()
        )
        return
    if field.role == "measure" and _is_named_by_caption(field):
        caption = caption_of([sheet for sheet, _ in field.columns])
        measured = caption[: next((at for at, word in enumerate(caption) if word in BY and at), None)]
        yield with_unit(snake(" ".join(opening(measured, MOST_CAPTION_WORDS)), fallback), field.unit)
    if _lost_its_header(field):
        for room in (ROOM_FOR_LEAF, LONGEST_NAME):
            yield with_unit(snake(_fitted(column.path, room), fallback), field.unit)
    name = snake(_tidied(field), fallback)
    yield with_unit(name, field.unit)
    if name in KEPT_FOR_CONTEXT:
        yield f"printed_{name}"
    if len(column.path) > 1:
        yield with_unit(snake(" ".join(column.path), fallback), field.unit)


def _lost_its_header(field: Field) -> bool:
    """Whether a long section or caption filled the name, and left no room for the column's own words."""
    paths = [column.path for _, column in field.columns]
    if not all(paths) or 4 * len(field.name) <= 3 * LONGEST_NAME:
        return False
    said = set(words_of(snake(field.name)))
    return not any(said.issuperset(words_of(path[-1])[:TELLING_WORDS]) for path in paths)


def _fitted(path: tuple[str, ...], room: int) -> str:
    """The header's last part in `room` characters, after as much of the parts above it as fits."""
    leaf = _cut(path[-1], room if len(path) > 1 else LONGEST_NAME)
    return f"{_cut(' '.join(path[:-1]), LONGEST_NAME - len(leaf) - 1)} {leaf}"


def _cut(text: str, room: int) -> str:
    whole = " ".join(words_of(text))
    return whole if len(whole) <= room else " ".join(trimmed(whole[: room + 1].split(" ")[:-1]))


def _tidied(field: Field) -> str:
    """Without an echo, a footnote's number before it, or the loose end of a header that was cut short."""
    name = re.sub(r"^(.+)_\1$", r"\1", _own_name(field))
    if re.match(r"\(\d\)", field.columns[0][1].printed):
        name = re.sub(r"^n_\d_", "", name)
    return " ".join(trimmed(name.split("_"))) if 4 * len(name) > 3 * LONGEST_NAME else name


def _own_name(field: Field) -> str:
    """A group that spans types may be named in another's words: `foreign_state`, over tables that say "Country"."""
    if not field.group or len(field.group.members) == len(field.lineage):
        return field.name
    headers = Counter(naming.snake(column.printed) for _, column in field.columns if column.printed)
    said = {word for _, column in field.columns for part in (column.printed, *column.path) for word in words_of(part)}
    header = max(headers, key=lambda one: headers[one], default="")
    is_vague = len(header) <= LONGEST_CLIPPING or set(words(header.replace("_", " "))) <= FILLERS | DEPENDENT
    return field.name if is_vague or said.issuperset(field.name.split("_")) else header


def _is_named_by_caption(field: Field) -> bool:
    name = words_of(field.name.removeprefix("n_"))
    return len(name) > 1 and all(
        not column.printed or words_of(column.printed) == words_of(sheet.profile.title)
        for sheet, column in field.columns
    )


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
    after = caption[next((at + 1 for at, word in enumerate(caption) if word in BY), len(caption)) :]
    return " ".join(after) if len(after) <= 2 else None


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
