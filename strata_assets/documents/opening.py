"""Opens a file within the limits, or says plainly why it cannot be read."""

from functools import lru_cache
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

POINTS_PER_INCH = 72
MARKER_REACH = 1024  # readers accept the opening marker of a PDF this many bytes from its start
TAIL = 1_000_000  # bytes searched for its closing marker, since some servers append padding or a web page
PAGES_PER_OPENING = 200  # PDFium keeps all that it has parsed until the file is closed


def check_size(path: Path, megabytes: int, setting: str) -> None:
    try:
        if not path.is_file():
            raise StrataError("it is not a file" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            size = file.seek(0, 2)
    except OSError as error:
        raise StrataError(f"it cannot be opened ({error.strerror})") from None
    if not size:
        raise StrataError("it is empty")
    if size > megabytes * 1_000_000:
        raise StrataError(f"it is larger than {megabytes:,} MB (limits.{setting})")


def open_page(path: Path, number: int, limits: Limits) -> pdfium.PdfPage:
    try:
        page = open_pdf(path, number)[number - 1]
    except pdfium.PdfiumError:
        raise StrataError("it is damaged") from None
    if page.get_width() * page.get_height() > limits.page_square_inches * POINTS_PER_INCH**2:
        raise StrataError(f"it is larger than {limits.page_square_inches:,} square inches (limits.page_square_inches)")
    return page


def image_refusal(page: pdfium.PdfPage, limits: Limits) -> str | None:
    """Why a page must not be drawn, which is when its images are unpacked."""
    sizes = (image.get_px_size() for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
    if any(width * height > limits.image_megapixels * 1_000_000 for width, height in sizes):
        return f"it has an image of more than {limits.image_megapixels:,} megapixels (limits.image_megapixels)"
    return None


def open_pdf(path: Path, page: int = 0) -> pdfium.PdfDocument:
    """The file stays open for its neighbouring pages."""
    return _open(path, page // PAGES_PER_OPENING)


def close_pdf() -> None:
    """For a process that lives on. A worker's last file is closed by its end."""
    _open.cache_clear()


@lru_cache(maxsize=1)
def _open(path: Path, _stretch: int) -> pdfium.PdfDocument:
    with path.open("rb") as file:
        head = file.read(MARKER_REACH)
        file.seek(max(file.seek(0, 2) - TAIL, 0))
        tail = file.read()
    if b"%PDF-" not in head:
        raise StrataError("it is not a PDF")
    # PDFium would mend some such files, and show what is left as if it were all.
    _, ending, beyond = tail.rpartition(b"startxref")
    if not ending or b" obj" in beyond:
        raise StrataError("it is cut short. Copy or download it again")
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium_c.FPDF_ERR_PASSWORD:
            raise StrataError("it needs a password. Remove the password and run again") from None
        if error.err_code == pdfium_c.FPDF_ERR_SECURITY:
            raise StrataError("it is locked by a kind of encryption that cannot be read. Save it unlocked") from None
        raise StrataError("it is damaged, or has no pages") from None
