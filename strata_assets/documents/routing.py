"""Decides, page by page, whether the text layer can be trusted."""

from strata_assets.documents.layout import PageContent

FULL_PAGE = 0.8  # the share of a page that a scan covers
PICTURE = 0.1  # a smaller image is a logo
STAMP = 400  # glyphs: a scan may carry a printed header, stamp or signature block
CAPTION = 100  # glyphs: a page number and a title
GARBLED = 0.1
OUTLINED_LETTERS = 100  # drawings


def distrust(content: PageContent, *, is_hidden: bool = False) -> str | None:
    """Why the text layer is wrong even where it yields a table."""
    if content.garbled_share > GARBLED:
        return "its fonts decode to nonsense"
    if is_hidden or (content.invisible_share > 0.5 and content.image_share > PICTURE):
        return "its text is another program's OCR"
    return None


def lack(content: PageContent) -> str | None:
    """Why a table may be printed on the page and yet be missing from its text layer."""
    if content.image_share > FULL_PAGE and content.glyph_count < STAMP:
        return "it is a scan"
    if content.image_share > PICTURE and content.glyph_count < CAPTION:
        return "it is a picture with little text"
    if len(content.drawings) > OUTLINED_LETTERS and content.glyph_count < CAPTION:
        return "its text is drawn as outlines"
    return None
