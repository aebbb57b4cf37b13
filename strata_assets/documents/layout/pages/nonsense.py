"""Whether a page's fonts decode to what they show."""

import re
from itertools import repeat

import pypdfium2 as pdfium

from strata_assets.documents.layout.pages import native
from strata_assets.documents.layout.pages.content import Word
from strata_assets.documents.layout.pages.glyphs import Glyphs

SAMPLE = 64  # glyphs or words
FEWEST_SCRAMBLED = 6  # words
_SIGNS = r"""!"#$;<=>?@\\^`{|}~"""
# What no language writes: capitals or signs scattered through a word, or nothing but signs and accented letters.
SCRAMBLED = re.compile(
    rf"[a-z][A-Z].*[a-z][A-Z]|[A-Za-z][{_SIGNS}%*+\[\]]+\w|[{_SIGNS}&][{_SIGNS}%&'*+]"
    r"|[A-Za-z]\d+[A-Za-z]+\d|^\d[A-Z]{3}|[\xa1-\xff]{4}"
)
SOUND = re.compile(r"\W?(?:[A-Z]?[a-zß-ÿ]+|(?=(?:.*?[AEIOU]){2})[A-Z]+|\d+(?:[-.,/]\d+)*|[^\0-\xff]+)\W{0,2}")


def garbled_share(text: pdfium.PdfTextPage, glyphs: Glyphs, words: list[Word]) -> float:
    """The share of glyphs that decode to control or private codes, or whose font does not say what they are."""
    code = glyphs.code
    nonsense = (code < 32) | ((code >= 0x7F) & (code < 0xA0)) | ((code >= 0xE000) & (code < 0xF900)) | (code == 0xFFFD)
    sample = glyphs.index[:: len(glyphs) // SAMPLE + 1].tolist()
    unmapped = sum(map(native.glyph_is_unmapped, repeat(native.address(text.raw)), sample)) / len(sample)
    return max(float(nonsense.mean()), float(unmapped), _scrambled_share(words))


def _scrambled_share(words: list[Word]) -> float:
    """A font may give each glyph a valid code that is another's. A listing of codes has sound words beside them."""
    texts = [word.text[:20] for word in words[:: len(words) // SAMPLE + 1] if len(set(word.text)) > 3]
    scrambled = sum(bool(SCRAMBLED.search(text)) for text in texts)
    if scrambled < FEWEST_SCRAMBLED or scrambled < 1.5 * sum(bool(SOUND.fullmatch(text)) for text in texts):
        return 0
    return scrambled / len(texts)
