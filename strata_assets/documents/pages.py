"""What a worker process does: one file or page at a time. Records go back as MessagePack."""

from contextlib import closing

import msgspec
import pypdfium2 as pdfium

from strata_assets.documents.jobs import Job
from strata_assets.documents.opening import check_size, open_pdf
from strata_assets.documents.records import Page
from strata_resources.errors import StrataError

POINTS_PER_INCH = 72


def import_file(job: Job) -> bytes:
    from strata_assets.documents.imports.content_list import read_content_list

    check_size(job.path, job.limits.content_list_megabytes, "content_list_megabytes")
    document = read_content_list(job.path.read_bytes(), job.limits)
    document.pages = [page for page in document.pages if job.pages is None or page.number in job.pages]
    return msgspec.msgpack.encode(document)


def count_pages(job: Job) -> int:
    check_size(job.path, job.limits.file_megabytes, "file_megabytes")
    count = len(open_pdf(job.path))
    if count > job.limits.pages:
        raise StrataError(f"it has more than {job.limits.pages:,} pages (limits.pages)")
    return count


def read_text_page(job: Job, number: int) -> bytes:
    from strata_assets.documents import layout

    with closing(_load(job, number)) as page:
        width, height = page.get_size()
        items = layout.find_items(layout.read_page(page, number))
    return msgspec.msgpack.encode(Page(number=number, width=width, height=height, status="text", items=items))


def _load(job: Job, number: int) -> pdfium.PdfPage:
    try:
        page = open_pdf(job.path, number)[number - 1]
    except pdfium.PdfiumError:
        raise StrataError("it is damaged") from None
    if page.get_width() * page.get_height() > job.limits.page_square_inches * POINTS_PER_INCH**2:
        raise StrataError(
            f"it is larger than {job.limits.page_square_inches:,} square inches (limits.page_square_inches)"
        )
    return page
