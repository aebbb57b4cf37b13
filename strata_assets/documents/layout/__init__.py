"""The geometric table finder: from one page's glyphs, or its OCR words, to text blocks and grids."""

from strata_assets.documents.layout.finding import find_items
from strata_assets.documents.layout.pages.content import PageContent, Word
from strata_assets.documents.layout.pages.sources import OcrWord, content_from_words, read_page
from strata_assets.documents.layout.text.lines import span_of, text_in_box

__all__ = ["OcrWord", "PageContent", "Word", "content_from_words", "find_items", "read_page", "span_of", "text_in_box"]
