"""The Markdown, HTML and LaTeX that parsers write inside a text."""

import html
import re

FOOTNOTE_MARK = re.compile(r"\(?(\d{1,2}|[a-z]|[*†‡§]+)\)?")
POWER_BASE = re.compile(r"(\b[ckdm]?m|\bft|\bin|[x×·]\s?10)$")
SUPERSCRIPT = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")

# Two amounts in dollars are no formula: one needs a command or a raised or lowered part.
FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^$\\]){1,300})\$(?!\d)|\\\((.{1,300}?)\\\)|<eq>(.{1,300}?)</eq>")
IS_FORMULA = re.compile(r"\\|\^|_\{")
STYLED = re.compile(r"\\(?:math|text)[a-z]*\s*\{([^{}]*)\}")
COMMAND = re.compile(r"\\([A-Za-z]+|.)")
SYMBOLS = {"pm": "±", "times": "×", "cdot": "·", "mu": "µ", "circ": "°", "sim": "~", "dagger": "†", "ast": "*"}
SYMBOLS |= {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "lt": "<", "gt": ">", "triangle": "△", ",": " ", ";": " "}
RAISED = re.compile(r"<sup>(.{0,40}?)</sup>")
TAG = re.compile(r"</?(?:b|i|u|s|em|strong|sub|span|div|p|center|br)(?: [^<>]{0,200})?/?>")
EMPHASIS = re.compile(r"(?<![\\*\w])(\*{1,3})(?=[^\s*])([^*]+)(?<=[^\s\\])\1(?![*\w])")
ESCAPED = re.compile(r"\\([\\*_$#|~`\[\]<>])")


def plain(written: str) -> tuple[str, tuple[str, ...]]:
    """The text as printed, and its footnote marks."""
    text, marks = without_formulas(EMPHASIS.sub(r"\2", written))
    return html.unescape(ESCAPED.sub(r"\1", TAG.sub(lambda tag: " " * ("br" in tag[0]), text))).strip(), marks


def without_formulas(written: str) -> tuple[str, tuple[str, ...]]:
    """Simple formulas as text. Raised text never runs into the number before it."""
    text, *rest = RAISED.split(FORMULA.sub(_spelt, written))
    marks: list[str] = []
    for raised, after in zip(rest[::2], rest[1::2], strict=True):
        if not text.strip():  # it numbers a footnote
            text = f"{raised} {after.lstrip()}"
        elif listed := as_marks(raised, text.rstrip()):
            text, marks = text.rstrip() + after, marks + listed
        else:
            text += raised.translate(SUPERSCRIPT) + after
    return text.strip(), tuple(marks)


def as_marks(raised: str, before: str) -> list[str]:
    """Empty when the raised text is a power, or part of its word."""
    listed = [mark.strip() for mark in raised.split(",")]
    return listed if all(map(FOOTNOTE_MARK.fullmatch, listed)) and not POWER_BASE.search(before[-8:]) else []


def _spelt(found: re.Match[str]) -> str:
    latex = found[1] or found[2] or found[3]
    if found[1] and not IS_FORMULA.search(latex):
        return found[0]
    latex = COMMAND.sub(
        lambda one: SYMBOLS.get(one[1], one[0] if one[1].isalpha() else one[1]), STYLED.sub(r"\1", latex)
    )
    latex = re.sub(r"\s*\^\s*(?:\{([^{}]*)\}|(.))", lambda one: f"<sup>{(one[1] or one[2] or '').strip()}</sup>", latex)
    return found[0] if "\\" in latex else re.sub(r"_?\{|\}", "", latex).strip()
