"""Scripts that are written from right to left, or without spaces."""

import re
import unicodedata

_RTL = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"  # less the Arabic digits and separators
RIGHT_TO_LEFT = re.compile(f"[{_RTL}]")
UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")

_LETTER = rf"[^\W\d_{_RTL}]"
_NUMBER = r"(?:(?<!\w)[-+−])?[$€£₪]?\d+(?:[.,:/\-٫٬]\d+)*[%٪°]?"
# What keeps its left-to-right order inside right-to-left text: Latin phrases, and numbers.
_ISLAND = re.compile(rf"(?:{_NUMBER})?{_LETTER}(?:[^{_RTL}()]*(?:{_LETTER}|\d))?|{_NUMBER}|.", re.DOTALL)
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_BRACKET = re.compile(r"[()]")


def logical_order(displayed: str) -> str:
    """A line that holds right-to-left letters, in the order in which it is read."""
    text = "".join(reversed(_ISLAND.findall(displayed)))
    return _face_brackets(_PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def _face_brackets(text: str) -> str:
    """Writers and PDFium both may have mirrored a bracket, so only its place tells which way it faces."""
    if len(_BRACKET.findall(text)) % 2:
        return text
    faces = iter("()" * len(text))
    return _BRACKET.sub(lambda _: next(faces), text).replace("( ", "(").replace(" )", ")")
