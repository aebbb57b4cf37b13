"""What a line's label and type say about its being a total."""

from typing import Literal

from strata_assets.profiles import words
from strata_assets.profiles.shapes.kinds import Kind
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_concentration
from strata_assets.profiles.totals.search import Claim

_CONNECTIVES = words.Words("for of the de des du der fur region regions general net arithmetic arithmetisches weighted")
_STANDARD = words.Words("standards? val(?:eur|ore?)_limite")
_NET = words.Words("net gross netto brutto")


def claims_of(table: Table, *, are_changes: bool) -> list[Claim | Literal["beside"]]:
    """For each line. One that is beside the parts, as an average is, belongs to no sum."""
    stubs, sample = table.stubs, table.stubs[:100]
    headings = (series.headings[0] for series in table.series)
    has_members = sum(is_statistic(stub.name) for stub in sample) < len(sample) / 2
    is_styling_rare = sum(map(_is_styled, sample)) <= len(sample) / 2
    closing = _closing_statistics(stubs) if has_members and not table.is_listing else len(stubs)
    has_substances = any(is_concentration(one.stated.unit) for one in headings if one.stated)
    found: list[Claim | Literal["beside"]] = []
    for at, stub in enumerate(stubs):
        claim, is_beside = _claim_of(stub, is_styling_rare), _is_beside_the_parts(stub, has_members)
        if (is_beside or claim in ("total", "mentions")) and _is_described(stub, table.kinds):
            claim, is_beside = "none", False
        if claim == "none" and table.is_listing and _is_no_entry(stub, table.kinds):
            claim = "mentions"
        if is_beside:  # the growth of a part is a figure like any other
            is_beside = not (words.OF_WHICH.opens(stub.name) and are_changes) and not _is_amid_members(stubs, at)
        is_beside |= any(words.OVERLAP.opens(one.text) for one in stub.sections)
        if at < 3 < len(stubs) and has_substances:
            is_beside |= words.LIMIT.opens(stub.name) or _STANDARD.opens(stub.name)
        is_after = at > closing and stub.line.sections == stubs[closing].line.sections
        found.append("beside" if is_beside or is_after or _counts_the_lines(stub.name, at) else claim)
    return found


def _claim_of(stub: Stub, is_styling_rare: bool) -> Claim:
    name = stub.name or next((cell.text for cell in stub.line.cells if cell and cell.text[0].isalpha()), "")
    if words.TOTAL.within(name.partition("(")[0] or name):
        section = words.fold(" ".join(cell.text for cell in stub.line.sections))
        if stub.summary or all(word in section for word in _other_words(name)):
            return "total"
        # In "Chromium, total" the word names the analysis, and is only a weak sign.
        return "styled" if stub.stated and is_concentration(stub.stated.unit) else "mentions"
    if words.EVERY.opens(name) or words.BOTH.are(name):
        return "mentions"
    is_net = _NET.opens(name)
    return "styled" if not name or is_net or (is_styling_rare and _is_styled(stub)) else "none"


def _is_described(stub: Stub, kinds: list[Kind]) -> bool:
    """An entry with its own date, or with particulars after its name, is a member even if it is called "Total"."""
    cells = [(kind, cell) for kind, cell in zip(kinds, stub.line.cells, strict=True) if cell]
    if any(kind == "date" and cell.text[0].isdigit() for kind, cell in cells):
        return sum(kind == "text" for kind, _ in cells) > 1
    texts = [cell.text for kind, cell in cells if kind == "text" and cell.text[0].isalpha()]
    claiming = [at for at, text in enumerate(texts) if words.TOTAL.within(text) or words.EVERY.opens(text)]
    return len(claiming) == 1 and len(texts) - claiming[0] > 2


def _is_no_entry(stub: Stub, kinds: list[Kind]) -> bool:
    """Among dated entries, a line with no date and hardly a label, such as "Year to date"."""
    said = [kind for kind, cell in zip(kinds, stub.line.cells, strict=True) if cell and kind != "value"]
    return len(said) < 2 and "date" not in said and kinds.count("text") > 1


def names_a_total(name: str) -> bool:
    """ "Total", "Region totals", "Both sexes"."""
    return (words.TOTAL.within(name) and not _other_words(name)) or words.BOTH.are(name)


def _is_amid_members(stubs: list[Stub], at: int) -> bool:
    """Averages stand at the ends of their lines, so one in the middle, as "Media" among industries, is a member."""
    near = stubs[max(at - 2, 0) : at + 4]
    is_plain = len(near) == 6 and all(one.sections == stubs[at].sections and len(one.labels) == 1 for one in near)
    is_alone = (
        is_plain
        and is_statistic(stubs[at].name)
        and sum(is_statistic(one.name) or words.TOTAL.within(one.name) for one in near) == 1
    )
    return is_alone and not _is_styled(stubs[at]) and sum(one.name == stubs[at].name for one in stubs[:500]) == 1


def _closing_statistics(stubs: list[Stub]) -> int:
    """The line of the average or extreme after which only limits and the like follow, if there is one."""
    last = range(max(len(stubs) - 4, 4), len(stubs))
    return next((at for at in last if is_statistic(stubs[at].name) and len(stubs[at].labels) < 2), len(stubs))


def _counts_the_lines(name: str, above: int) -> bool:
    """ "18 States" under eighteen lines."""
    number, _, noun = name.partition(" ")
    return above > 4 and number == str(above) and words.PLACE.are(noun.removesuffix("s").replace("trie", "try"))


def _is_styled(stub: Stub) -> bool:
    last = next((cell for cell in reversed(stub.line.cells) if cell), None)
    return bool((stub.own and stub.own.cell.bold) or (last and (last.bold or last.ruled_above)))


def is_statistic(name: str) -> bool:
    return words.STATISTIC.within(name) and not _other_words(words.STATISTIC.removed(name))


def _is_beside_the_parts(stub: Stub, has_members: bool) -> bool:
    """An average, an extreme or a share of the line above is no part of any sum."""
    if stub.summary:
        return not words.TOTAL.within(stub.name)
    is_memo = words.OVERLAP.are(stub.name) or (words.TOTAL.opens(stub.name) and words.EXCLUDING.within(stub.name))
    return words.OF_WHICH.opens(stub.name) or (has_members and (is_memo or is_statistic(stub.name)))


def _other_words(name: str) -> list[str]:
    rest = _CONNECTIVES.removed(words.EVERY.removed(words.TOTAL.removed(name)))
    return [word for word in rest.replace(".", " ").replace(",", " ").split() if word.isalpha()]
