"""Periods counted from an event, such as "12 months after commencement"."""

import re

from strata_assets.profiles.context.records import Parts

_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "six": 6, "twelve": 12, "eighteen": 18}
_COUNTS |= {"twenty four": 24, "thirty six": 36, "first": 1, "second": 2, "third": 3, "fourth": 4}
_COUNT = (
    rf"\b(?:(?:[a-z-]+ \()?(?P<digits>\d\d?\d?)(?:st|nd|rd|th|\))?|(?P<word>{'|'.join(_COUNTS).replace(' ', '[ -]')}))"
)
_LENGTH = rf"{_COUNT}[\s-]*(?:(?P<unit>day|week|month|mth|year|yr)s?\b|(?=anniversary))"
_EVENT = (
    r"(?:the\s+)?(?:date\s+of\s+)?(?P<event>commencement|approval|lodge?ment|signing|ratification|certification|"
    r"registration)(?:\s+date)?(?:\s+of\s+(?:the\s+|this\s+)?(?:enterprise\s+)?(?:agreement|determination|contract))?\b"
)
_MONTHS_ON = re.compile(r"\+ ?(\d+) months")
_IS_NAMED = re.compile(r"commence|approval|lodge?ment|signing|ification|registration|anniversary", re.IGNORECASE)
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_LENGTH}\s*(?:after|from|following|post|anniversary\s+of)[\s-]+{_EVENT}",
        rf"{_LENGTH}\s*after\s+(?:the|this)\s+agreement\s+commences\b",
        rf"{_LENGTH}\s*anniversary\b(?!\s+of)",
        rf"\b(?:(?:on|from)\s+)?{_EVENT}\s*(?:\+|plus)\s*{_LENGTH}",
        rf"\b(?:(?P<before>prior\s+to|before|pre)|after|from|following|post|on|at|upon)[\s-]+{_EVENT}",
        rf"^(?P<before>)(?=commencement){_EVENT}(?![\s\W]*[a-z])",
    )
]


def find_events(text: str) -> list[tuple[Parts, int, int]]:
    """Pay agreements date their columns from a day that was not known when they were printed."""
    if later := _MONTHS_ON.match(text):
        return [(Parts(event=f"+{later[1]} months"), *later.span())]
    mentions = []
    for form in _FORMS if _IS_NAMED.search(text) else ():
        for match in form.finditer(text):
            mentions.append((Parts(event=_label(match.groupdict())), *match.span()))
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return mentions


def counted_from_commencement(parts: Parts) -> Parts:
    """In a pay scale, "+12 months" needs to name no event."""
    match = _MONTHS_ON.fullmatch(parts.event or "")
    return Parts(event=f"{match[1]} months after commencement") if match else parts


def _label(said: dict[str, str | None]) -> str:
    event = (said.get("event") or "commencement").lower()
    if "unit" not in said:
        return f"before {event}" if said["before"] else f"on {event}"
    count = int(said["digits"] or _COUNTS[(said["word"] or "").lower().replace("-", " ")])
    unit = (said["unit"] or "year").lower()
    count, unit = (12 * count, "month") if unit in ("year", "yr") else (count, unit.replace("mth", "month"))
    return f"{count} {unit}{'s' * (count != 1)} after {event}"
