"""Periods counted from an event, such as "12 months after commencement"."""

import re

from strata_assets.profiles.context.lexicon import Kind
from strata_assets.profiles.context.records import Parts
from strata_assets.profiles.context.tokens import Token

_ANNIVERSARY = re.compile(r"\s+anniversary\b(?!\s+of)", re.IGNORECASE)
_MONTHS_ON = re.compile(r"\+ ?(\d+) months")
_EVENT = re.compile(
    r"\b(?:(?P<before>prior\s+to|before|pre)|(?P<after>after|from|following|post|anniversary\s+of)|on|at|upon)[\s-]+"
    r"(?:the\s+)?(?:date\s+of\s+)?"
    r"(?P<event>commencement|approval|lodge?ment|signing|ratification|certification|registration)"
    r"(?:\s+date)?(?:\s+of\s+(?:the\s+|this\s+)?(?:enterprise\s+)?(?:agreement|determination|contract))?\b",
    re.IGNORECASE,
)


def counted_from_commencement(parts: Parts) -> Parts:
    """In a pay scale, "+12 months" needs to name no event."""
    match = _MONTHS_ON.fullmatch(parts.event or "")
    return Parts(event=f"{match[1]} months after commencement") if match else parts


def find_events(text: str, tokens: list[Token]) -> list[tuple[Parts, int, int]]:
    """Pay agreements date their columns from a day that was not known when they were printed."""
    mentions = []
    for match in _EVENT.finditer(text):
        event, start = match["event"].lower(), match.start()
        label = f"before {event}" if match["before"] else f"on {event}"
        length = next((one for one in reversed(tokens) if one.end <= start), None)
        if match["after"] and length and length.kind is Kind.DURATION:
            count, unit = (length.value * 12, "month") if length.unit == "year" else (length.value, length.unit)
            label, start = f"{count} {unit}{'s' * (count != 1)} after {event}", length.start
        mentions.append((Parts(event=label), start, match.end()))
    for token in tokens:
        if (
            token.kind is Kind.DURATION
            and token.unit in ("year", "month")
            and (word := _ANNIVERSARY.match(text, token.end))
        ):
            months = token.value * (12 if token.unit == "year" else 1)
            mentions.append((Parts(event=f"{months} months after commencement"), token.start, word.end()))
    return mentions
