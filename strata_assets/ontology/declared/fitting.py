"""Which column of a table fills which field of a row model. A field in doubt is left unfilled."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable

from strata_assets.matches.words import DERIVATIONS, words
from strata_assets.ontology.declared.schemas import FROM_CONTEXT, Schema, Slot
from strata_assets.ontology.declared.wording import Wording, parts
from strata_assets.profiles.records import Column, Profile
from strata_assets.profiles.words import CODE, RATE, slug

type Fit = dict[str, Slot]  # by Column.key
type Rule = Callable[[Column, Slot], bool]

_CODE = re.compile(r"[A-Z0-9][A-Z0-9._/-]{0,11}")


def fit(profile: Profile, schema: Schema, wording: Wording) -> Fit:
    """Each rule takes the pairs that have no rival, from what the rules before it left."""
    slots = [slot for slot in schema.slots if slot.name not in FROM_CONTEXT]
    codes = {column.key for at, column in enumerate(profile.columns) if _holds_codes(profile, at)}
    measures = sum(column.role == "measure" for column in profile.columns)
    has_one_number = measures == 1 == sum(slot.holds_numbers for slot in slots)
    topics_name_rows = all(len(parts(topic)) > 1 for topic in schema.topics)

    def is_translated(column: Column, slot: Slot) -> bool:
        names = filter(None, (slot.words, slot.description.rstrip("."), *slot.printed_as))
        return bool(header := _header(column)) and any(wording.same(header, name) for name in names)

    def is_what_the_caption_names(column: Column, slot: Slot) -> bool:
        """The caption said what is measured and by what, so a last column may take the last field."""
        if column.role == "measure":
            return has_one_number and not _is_derived(column, slot, profile)
        is_name = slot.kind is str and slot.is_required and not slot.is_code and column.key not in codes
        return column.role == "label" and is_name and topics_name_rows

    rules: list[Rule] = [
        lambda column, slot: column.key in slot.printed_as,
        _is_named,
        lambda column, slot: slot.is_code and column.key in codes,
        is_translated,
        is_what_the_caption_names,
    ]
    fitted: Fit = {}
    pairs = [(column, slot) for column in profile.columns for slot in slots if _may_fill(column, slot, schema)]
    for rule in rules:
        held = [(column.key, slot) for column, slot in pairs if rule(column, slot)]
        claims = Counter(side for pair in held for side in pair)
        fitted |= {key: slot for key, slot in held if claims[key] == claims[slot] == 1}
        pairs = [(column, slot) for column, slot in pairs if column.key not in fitted and slot not in fitted.values()]
    return fitted


def _may_fill(column: Column, slot: Slot, schema: Schema) -> bool:
    if column.role == "measure":
        return slot.holds_numbers and (column.unit != "%" or _expects_percentages(slot, schema))
    return column.data_type == "date" if slot.kind is dt.date else slot.kind in (str, int)


def _expects_percentages(slot: Slot, schema: Schema) -> bool:
    """A table of shares often has the very caption of the table of amounts."""
    return RATE.within(slug(" ".join([slot.name, slot.description, *schema.topics])).replace("_", " "))


def _header(column: Column) -> str:
    return " ".join(column.path) or column.printed


def _is_named(column: Column, slot: Slot) -> bool:
    """By its whole path: "Value" under "Imports" is not just any value."""
    return bool(header := _header(column)) and slug(header) in map(slug, (slot.name, *slot.printed_as))


def _is_derived(column: Column, slot: Slot, profile: Profile) -> bool:
    """Whether the header says "change" or "per capita", and neither the caption nor the field does."""
    said = words(f"{profile.title} {slot.words} {slot.description}")
    return not DERIVATIONS.isdisjoint(set(words(_header(column))).difference(said))


def _holds_codes(profile: Profile, at: int) -> bool:
    """Row numbers are no codes."""
    column = profile.columns[at]
    texts = dict.fromkeys(v.text for row in profile.rows if not row.is_total and (v := row.values[at]) and v.text)
    is_numbering = list(texts) == [str(number) for number in range(1, len(texts) + 1)]
    return CODE.within(column.printed) or (not is_numbering and all(map(_CODE.fullmatch, texts)))
