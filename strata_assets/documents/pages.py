"""What a worker process does: one file or page at a time. Records go back as MessagePack."""

from contextlib import closing

import msgspec

from strata_assets.documents.jobs import Job
from strata_assets.documents.opening import check_size, image_refusal, open_page, open_pdf
from strata_assets.documents.records import Box, Grid, Page
from strata_resources.errors import StrataError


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


def read_text_layer(job: Job, number: int) -> bytes:
    """The page, and its pictures that may be tables. It is `unread`, with the reason, when all of it needs OCR."""
    from strata_assets.documents import layout, pictures, routing

    with closing(open_page(job.path, number, job.limits)) as page:
        content = layout.read_page(page, number)
        if content.glyph_count > job.limits.page_characters:
            raise StrataError(f"it has more than {job.limits.page_characters:,} characters (limits.page_characters)")
        refusal = image_refusal(page, job.limits) if content.image_share > pictures.NEGLIGIBLE else None
        reason = routing.distrust(content, is_hidden=not refusal and pictures.text_is_hidden(page, content))
        items = [] if reason else layout.find_items(content)
        if not reason and not any(isinstance(item, Grid) for item in items):
            reason = routing.lack(content)
        boxes = [] if reason or refusal else pictures.table_pictures(page, content)
    read = Page(
        number=number,
        width=content.width,
        height=content.height,
        status="unread" if reason else "text",
        items=items,
        reason=reason or (refusal and f"its pictures were not searched for tables: {refusal}"),
    )
    return msgspec.msgpack.encode((read, boxes))


def read_with_second_parser(job: Job, number: int) -> bytes:
    from strata_assets.documents import layout
    from strata_assets.documents.second_parser import read_with_mineru

    with closing(open_page(job.path, number, job.limits)) as page:
        content = layout.read_page(page, number)
    return msgspec.msgpack.encode(read_with_mineru(job, content))


def read_scan(job: Job, number: int) -> bytes:
    from strata_assets.documents.scanned import read_scanned_page

    with closing(open_page(job.path, number, job.limits)) as page:
        return msgspec.msgpack.encode(read_scanned_page(page, number, job))


def read_picture(job: Job, number: int, box: Box) -> bytes:
    from strata_assets.documents.scanned import read_pasted_table

    with closing(open_page(job.path, number, job.limits)) as page:
        return msgspec.msgpack.encode(read_pasted_table(page, number, box, job))
