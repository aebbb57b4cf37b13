"""Whether two cells print the same value."""

from decimal import Decimal

from msgspec.structs import replace

from strata_assets.matches import numbers
from strata_assets.ontology.synthesis.drafts import Field, Printing
from strata_assets.profiles.numbers import replay
from strata_assets.profiles.records import Value
from strata_assets.profiles.words import Words

NOT_DETECTED = Words("nd n_d nn n_n bdl lod loq mdl not_detected nondetect non_detect")


def is_equal(a: Value, b: Value) -> bool:
    same_unit = a.unit == b.unit or not a.unit or not b.unit
    if a.number is not None:
        return same_unit and a.number == b.number
    same_mark = a.qualifier == b.qualifier or (_is_not_detected(a) and _is_not_detected(b))
    return same_unit and same_mark and b.number is None and (a.text, a.limit) == (b.text, b.limit)


def _is_not_detected(value: Value) -> bool:
    return value.qualifier is not None and NOT_DETECTED.are(value.qualifier)


def is_blank(value: Value) -> bool:
    """A dash or "n/a" says that this table has no figure. "ND" and "<0.5" are findings."""
    return value.number is None and value.text is None and value.limit is None and not _is_not_detected(value)


def is_rounding(coarse: Printing, fine: Printing, field: Field) -> bool:
    """Whether `coarse` prints the number in `fine` with fewer digits."""
    a, b = coarse.facts[field], fine.facts[field]
    if a.number is None or b.number is None or (a.unit and b.unit and a.unit != b.unit):
        return False
    step = last_digit(coarse, field)
    return 2 * abs(a.number - b.number) <= step and step > last_digit(fine, field)


def last_digit(printing: Printing, field: Field) -> Decimal:
    """What one unit in the last printed place is worth: 100,000 for "1.2" in millions."""
    value, sheet = printing.facts[field], printing.sheet
    reading = sheet.profile.readings[value.reading]
    # Read again, since a scaled number has lost its last zeros.
    printed = replay(sheet.profile.sources[value.source].text, replace(reading, factor=Decimal(1)))
    if printed is None:
        return Decimal(0)
    return abs(reading.factor * sheet.factors.get(field, 1)).scaleb(int(printed.as_tuple().exponent))


def agree(a: Printing, b: Printing, field: Field) -> bool:
    return is_equal(a.facts[field], b.facts[field]) or is_rounding(a, b, field) or is_rounding(b, a, field)


def is_far(a: Value, b: Value) -> bool:
    if a.number is None or b.number is None:
        return False
    return not numbers.could_be_revised(float(a.number), float(b.number))


def is_distinctive(value: Value) -> bool:
    return value.number is not None and numbers.is_distinctive(float(value.number))
