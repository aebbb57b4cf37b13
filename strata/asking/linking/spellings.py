"""Every name that a measure, a label or a member goes by."""

import re
from collections.abc import Iterator
from dataclasses import replace

from strata.asking.language.glossary import in_english
from strata.asking.language.words import meant, stem, stems
from strata.asking.linking.fields import OCCURRENCE, Field, Member
from strata.asking.linking.names import Name, are_bilingual, names_of
from strata.asking.linking.surroundings import Surroundings
from strata.asking.release import Release
from strata_resources.sql_text import quoted

MOST_TRANSLATED = 1000  # members; more are proper names
MOST_MEMBERS = 200_000  # of one property; more is free text
_BROKEN_DOWN = re.compile(r"(.+\w)(?<!ed) by [\w ]+", re.IGNORECASE)
_CODED = re.compile(r"\d+\s+(?:[-–]\s+)?([^\W\d_]\D+)")


def field_names(field: Field, around: Surroundings, is_bilingual: bool = False) -> list[Name]:
    """Its own name and every printed one. The unit that either ends in need not be said."""
    about = field.about
    # Without its "per share", a name is that of another line.
    unit = {*stems(about.unit), "per", "percent"} - {stem("share")} if about.unit else set()
    found = []
    texts = around.wordings(*about.printed_as, *[field.in_words] * (not about.printed_as))
    if about.role == "measure":  # a column that is named after its table, "Sales by category", holds sales
        texts += [head[1] for text in texts if (head := _BROKEN_DOWN.fullmatch(text)) and around.is_in_title(text)]
    # Where its own name only repeats a printed one, the printed one still shows what stood in brackets.
    for text in {meant(text): text for text in (field.in_words, *texts)}.values():
        for name in names_of(text, is_bilingual):
            kept = len(name.stems) - _unit_words(name, unit)
            found.append(replace(name, stems=name.stems[:kept]) if kept else name)
    return list(dict.fromkeys(replace(one, shortened=frozenset()) if len(one.stems) == 1 else one for one in found))


def _unit_words(name: Name, unit: set[str]) -> int:
    count = 0
    for one in reversed(name.stems):
        if one not in unit and not (unit and one in ("usd", "u", "deg")):
            break
        count += 1
    return count


def period_names(release: Release, period: Field) -> Iterator[tuple[Name, Member]]:
    """A period with no date, such as "current rates", goes by its label as a member does."""
    undated = f"SELECT DISTINCT period FROM ontology.{quoted(period.view)} WHERE period_year IS NULL ORDER BY 1"
    for (label,) in release.fetch(undated):
        yield from ((name, Member(period, label)) for name in names_of(label or ""))


def member_names(
    release: Release, label: Field, language: str | None, *, is_listing: bool
) -> Iterator[tuple[Name, Member]]:
    if label.is_date or label.name == OCCURRENCE:
        return
    column = quoted(label.name)
    values = release.fetch(
        f"SELECT DISTINCT {column} FROM ontology.{quoted(label.view)} WHERE {column} IS NOT NULL "
        f"ORDER BY 1 LIMIT {MOST_MEMBERS + 1}"
    )
    if len(values) > MOST_MEMBERS:
        return
    spellings = {value: {str(value): None} for (value,) in values}
    for member, spelled in release.fetch(
        "SELECT member, printed FROM warehouse.catalog.labels WHERE object_type = ? AND property = ? ORDER BY ALL",
        [label.view, label.name],
    ):
        if spelled and member in spellings:
            spellings[member][spelled] = None
    for value, name in _without_codes(list(spellings)).items():
        spellings[value][name] = None
    is_bilingual = not is_listing and are_bilingual([str(value) for value in spellings])
    language = language if len(spellings) <= MOST_TRANSLATED else None
    for value, printed in spellings.items():
        member = Member(label, value)
        texts = dict.fromkeys([*printed, *(one for text in printed for one in in_english(text, language))])
        yield from ((name, member) for text in texts for name in names_of(text, is_bilingual))


def _without_codes(members: list[str | int]) -> dict[str | int, str]:
    """Where most members are a code and a name of their own, as "03 Dalvik" is, the name alone will do."""
    names = {one: found[1] for one in members if (found := _CODED.fullmatch(str(one)))}
    are_codes = len(set(names.values())) == len(names) > max(2, len(members) / 2)
    return names if are_codes else {}
