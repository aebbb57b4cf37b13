"""Table bodies in HTML. Every cell stays the text that was written."""

import io
import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from strata_assets.documents.imports.markup import SUPERSCRIPT, as_marks, without_formulas
from strata_assets.documents.imports.placing import Entry, Rows
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

_PLAIN_ROW = r"<tr>(?:<t[dh]>[^<]*+</t[dh]>\s*+|\s++)++</tr>\s*+"
PLAIN_TABLE = re.compile(rf"\s*<table>\s*+(?:{_PLAIN_ROW})++</table>\s*")
BREAKS = frozenset({"br", "p", "div", "li", "tr", "td", "th"})
UNPRINTED = frozenset({"script", "style"})


def read_with_pandas(html: str, limits: Limits) -> Rows | None:
    """A plain grid. pandas reports neither spans nor markup within cells, so those are left to the lenient reader."""
    if not PLAIN_TABLE.fullmatch(html) or "\\" in html or "^" in html:
        return None
    written = html.split("<tr>")[1:]
    widths = {row.count("</t") - row.count("</table>") for row in written}
    if len(widths) > 1 or len(written) * max(widths) > limits.table_cells:
        return None
    import pandas as pd

    # Asked for links, pandas gives (text, link) pairs and converts nothing. Without <th> it renames nothing.
    cells_only = io.StringIO(html.replace("<th>", "<td>").replace("</th>", "</td>"))
    try:
        frame = pd.read_html(cells_only, flavor="lxml", extract_links="all")[0]
    except ValueError, IndexError:
        return None
    if frame.shape != (len(written), max(widths)):
        return None
    return [
        [Entry(" ".join(text.split()), is_header="<td>" not in source) for text, _ in row]
        for source, row in zip(written, frame.to_numpy().tolist(), strict=True)
    ]


def read_leniently(html: str, limits: Limits) -> list[tuple[str, Rows]]:
    """The caption and rows of each outermost table, whatever tags are missing."""
    soup = BeautifulSoup(html if "<table" in html.lower() else f"<table>{html}</table>", "lxml")
    _check_nesting(soup, limits)
    return [
        (_entry(caption).text if (caption := next(_outermost(table, "caption"), None)) else "", _rows(table))
        for table in _outermost(soup, "table")
    ]


def _check_nesting(soup: Tag, limits: Limits) -> None:
    level = [soup]
    for _ in range(limits.nesting):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise StrataError(f"its HTML is nested more than {limits.nesting} deep (limits.nesting)")


def _outermost(parent: Tag, *names: str) -> Iterator[Tag]:
    for child in parent.children:
        if isinstance(child, Tag):
            if child.name in names:
                yield child
            elif child.name != "table":
                yield from _outermost(child, *names)


def _rows(table: Tag) -> Rows:
    rows: list[list[Entry]] = []
    footer: list[list[Entry]] = []
    loose: list[Entry] = []  # cells whose <tr> is missing
    for element in _outermost(table, "tr", "td", "th"):
        if element.name != "tr":
            if not loose:
                rows.append(loose)
            loose.append(_entry(element))
            continue
        loose = []
        section = element.parent.name if element.parent else ""
        entries = [_entry(cell, in_head=section == "thead") for cell in _outermost(element, "td", "th")]
        (footer if section == "tfoot" else rows).append(entries)
    return rows + footer


def _entry(cell: Tag, in_head: bool = False) -> Entry:
    parts: list[str] = []
    marks: list[str] = []
    _gather(cell, parts, marks)
    text, more = without_formulas(" ".join("".join(parts).split()))
    marks += more
    only = cell.contents[0] if len(cell.contents) == 1 else None
    return Entry(
        text or " ".join(marks),
        rows=_span(cell, "rowspan"),
        columns=_span(cell, "colspan"),
        is_header=in_head or cell.name == "th",
        bold=isinstance(only, Tag) and only.name in {"b", "strong"},
        marks=tuple(marks) if text else (),
    )


def _gather(element: PageElement, parts: list[str], marks: list[str]) -> None:
    """Raised text never runs into the number before it: it is a footnote mark, or else stays raised."""
    if isinstance(element, NavigableString) and not isinstance(element, PreformattedString):
        parts.append(str(element))
    elif isinstance(element, Tag) and element.name == "sup":
        raised = element.get_text().strip()
        if listed := as_marks(raised, "".join(parts[-3:])):
            marks += listed
        else:
            parts.append(raised.translate(SUPERSCRIPT))
    elif isinstance(element, Tag) and element.name == "eq":
        parts.append(f"<eq>{element.get_text()}</eq>")
    elif isinstance(element, Tag) and element.name not in UNPRINTED:
        gap = " " if element.name in BREAKS else ""
        parts.append(gap)
        for child in element.children:
            _gather(child, parts, marks)
        parts.append(gap)


def _span(cell: Tag, attribute: str) -> int:
    digits = re.search(r"\d{1,12}", str(cell.get(attribute, "")))
    return max(int(digits[0]), 1) if digits else 1
