"""Which documents are about the same subject. Only those can reprint or revise each other."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from strata_assets.matches.buckets import pairs_sharing
from strata_assets.matches.clustering import Grouping, Link, cluster
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.gathering import in_order
from strata_assets.matches.numbers import could_be_revised, is_distinctive
from strata_assets.matches.partition import Partition
from strata_assets.matches.phrases import topic
from strata_assets.matches.records import Evidence, Side
from strata_assets.matches.rows import RowKey, keyed_rows
from strata_assets.matches.words import LEGAL_FORMS, spelling, tokens, words
from strata_assets.profiles.records import DocumentProfile

FEWEST_REPRINTS = 3
REPRINTED_SHARE = 0.1  # of the facts that two issues share; a statistics office revises most of the rest
AGREEING_SHARE = 0.7  # must be equal or close enough to be revisions
FEWEST_EQUAL = 6  # different values
EQUAL_SHARE = 0.4
SHORTEST_TITLE = 10  # letters; a shorter one is found inside others by chance
MANY_RIVALS = 0.4  # of the documents under one title; fewer are reissues
FEWEST_REVISED = 12  # figures
BARELY_REVISED = 0.03
VARIED = 3  # times
NEARBY = 4  # issues that are compared with each one; reprints come from the last few


@dataclass(eq=False)
class Issued:
    document: DocumentProfile

    @cached_property
    def is_named(self) -> bool:
        return self.document.issue.subject_from in ("printed", "correction")

    @cached_property
    def subject(self) -> str:
        kept = [word for word in tokens(self.document.issue.subject) if word not in LEGAL_FORMS and word != "the"]
        return " ".join(kept) or self.document.issue.subject

    @cached_property
    def facts(self) -> dict[tuple[RowKey, str], set[float]]:
        """By row and header."""
        found = defaultdict(set)
        for profile in self.document.profiles:
            headers = [spelling(column.printed) for column in profile.columns]
            for key, row in keyed_rows(profile):
                for header, value in zip(headers, row.values, strict=True):
                    if value and value.number is not None:
                        found[key, header].add(float(value.number))
        return found

    @cached_property
    def foreseen(self) -> frozenset[RowKey]:
        """The rows that are forecasts, which each issue is expected to fill otherwise."""
        rows = (pair for profile in self.document.profiles for pair in keyed_rows(profile))
        return frozenset(key for key, row in rows if "forecast" in (row.basis or ""))

    @cached_property
    def rows(self) -> frozenset[RowKey]:
        return frozenset(key for key, _ in self.facts)

    @cached_property
    def prints(self) -> frozenset[tuple[RowKey, float]]:
        return frozenset((key, n) for (key, _), numbers in self.facts.items() for n in numbers if is_distinctive(n))

    @cached_property
    def forms(self) -> list[tuple[str, str]]:
        """Its title with each of its families."""
        title = spelling(self.document.issue.title)
        return sorted({(title, one.family) for one in self.document.profiles if title and one.rows})

    @cached_property
    def captions(self) -> list[str]:
        return sorted({one.title or one.family for one in self.document.profiles if one.rows})

    @cached_property
    def reach(self) -> tuple[int, str]:
        """Its last period's year and end."""
        periods = {row.period for profile in self.document.profiles for row in profile.rows}
        return max(((period.year or 0, str(period.end or "")) for period in periods if period), default=(0, ""))

    @cached_property
    def header_words(self) -> frozenset[str]:
        return frozenset(w for table in self.document.profiles for c in table.columns for w in words(c.printed))

    def side(self) -> Side:
        name = self.document.document
        captions = tuple(dict.fromkeys(profile.title for profile in self.document.profiles))
        return Side(items=(name,), names=(self.document.issue.subject,), captions=captions[:3], documents=(name,))


class Series:
    """The case for each pair of documents that may share a subject."""

    def __init__(self, documents: Sequence[DocumentProfile]) -> None:
        self.issues = [Issued(document) for document in in_order(documents)]
        self.rivals: dict[Issued, set[Issued]] = defaultdict(set)  # fill the same rows otherwise, under one title

    def links(self) -> list[Link[Issued]]:
        named = pairs_sharing(
            (one for one in self.issues if one.is_named), lambda one: [spelling(one.subject)], window=1
        )
        links = [
            Link(a, b, (Evidence(rule="name", reason=f"both are about {a.document.issue.subject}", weight=9),))
            for a, b in named
        ]
        if len(links) == len(self.issues) - 1:
            return links
        shared = Counter(pairs_sharing(self.issues, lambda issue: issue.prints, NEARBY))
        order = {issue: at for at, issue in enumerate(self.issues)}
        pairs = sorted((p for p, n in shared.items() if n >= FEWEST_REPRINTS), key=lambda p: (order[p[0]], order[p[1]]))
        links += [link for a, b in pairs if (link := _by_reprint(a, b))]
        in_turn = dict.fromkeys(pairs_sharing(self.issues, lambda issue: issue.captions, window=1))
        links += [link for a, b in in_turn if (link := _by_revision(a, b))]
        return links + self._by_title(self.group(links, Decisions()).partition)

    def group(self, links: list[Link[Issued]], decisions: Decisions) -> Grouping[Issued]:
        items = {issue.document.document: issue for issue in self.issues}
        return cluster(items, links, self._objection, decisions.about("subjects"))

    def _by_title(self, proven: Partition[Issued]) -> list[Link[Issued]]:
        """A title stands for one subject, unless many documents under it fill the same rows and no reprint says why."""
        titled = [issue for issue in self.issues if not issue.is_named]
        met = set(pairs_sharing(titled, lambda issue: {(issue.subject, key) for key in issue.rows}, window=1))
        for a, b in met:
            if not proven.together(a, b) and _are_rivals(a, b):
                self.rivals[a].add(b)
                self.rivals[b].add(a)
        bearers, rivalled = Counter(i.subject for i in titled), Counter(i.subject for i in self.rivals)
        links = []
        for a, b in pairs_sharing(titled, lambda issue: [issue.subject], NEARBY):
            title = Evidence(rule="name", reason=f"both are titled {a.document.issue.subject}", weight=5)
            if b in self.rivals.get(a, ()):
                doubt = "they fill the same rows with close values, which may be revisions or another subject's"
                links += [Link(a, b, (title,), doubt)] * (_agreement(a, b) >= AGREEING_SHARE)
            elif rivalled[a.subject] <= MANY_RIVALS * bearers[a.subject] and _are_of_a_kind(a, b):
                links.append(Link(a, b, (title,)))
        links += [link for a, b in _with_one_layout(titled) if (link := _by_layout(a, b))]
        return links + self._by_named_issue([issue for issue in titled if not rivalled[issue.subject]])

    def _by_named_issue(self, titled: list[Issued]) -> list[Link[Issued]]:
        """An issue may leave out the name that its fellows print, where only one subject uses that title and layout."""
        named: dict[tuple[str, str], dict[str, Issued]] = defaultdict(dict)
        for issue in (issue for issue in self.issues if issue.is_named):
            for form in issue.forms:
                named[form][issue.subject] = issue
        links = []
        for issue in titled:
            fellows = {name: one for form in issue.forms for name, one in named.get(form, {}).items()}
            if len(fellows) == 1 and not _are_rivals(issue, fellow := fellows.popitem()[1]):
                reason = f"only {fellow.document.issue.subject} prints that title over the same tables"
                links.append(Link(issue, fellow, (Evidence(rule="layout", reason=reason, weight=5),)))
        return links

    def _objection(self, link: Link[Issued], small: Sequence[Issued], large: Sequence[Issued]) -> Evidence | None:
        """No third document may bridge two named subjects, or two rivals."""
        a, b = (next((issue.subject for issue in group if issue.is_named), None) for group in (small, large))
        if a and b and spelling(a) != spelling(b) and not _nested(a, b):
            return Evidence(rule="subjects", reason=f"one is about {a} and the other about {b}", veto=True)
        rivals = {rival for issue in small for rival in self.rivals.get(issue, ())}
        if rivals and link.b not in self.rivals.get(link.a, ()) and not rivals.isdisjoint(large):
            return Evidence(rule="rivals", reason="two of them fill the same rows with other values")
        return None


def spell_subjects(grouping: Grouping[Issued]) -> dict[str, str]:
    """One spelling for each group: its earliest printed one, with a file's name where two groups would clash."""
    groups = [sorted(group, key=_precedence) for group in grouping.partition.groups()]
    uses = Counter(group[0].document.issue.subject for group in groups)
    spelled: dict[str, str] = {}
    for group in groups:
        first = group[0].document
        subject = first.issue.subject
        if uses[subject] > 1:
            subject = f"{subject} ({PurePosixPath(first.document).with_suffix('')})"
        spelled |= {issue.document.document: subject for issue in group}
    return dict(sorted(spelled.items()))


def _precedence(issue: Issued) -> tuple[int, str, str]:
    rank = ("correction", "printed", "title", "file").index(issue.document.issue.subject_from)
    return rank, str(issue.document.issue.date or "~"), issue.document.document


def _agreement(a: Issued, b: Issued) -> float:
    """The share of the facts that both print which are equal, or could be revisions."""
    both = [(a.facts[key], b.facts[key]) for key in a.facts.keys() & b.facts.keys()]
    close = sum(any(could_be_revised(x, y) for x in ours for y in theirs) for ours, theirs in both)
    return close / len(both) if both else 1


def _by_reprint(a: Issued, b: Issued) -> Link[Issued] | None:
    if a.is_named and b.is_named and not _nested(a.subject, b.subject):
        return None
    reprinted = len(a.prints & b.prints)
    comparable = min(sum(key in other.rows for key, _ in one.prints) for one, other in ((a, b), (b, a)))
    if reprinted < REPRINTED_SHARE * comparable or _agreement(a, b) < AGREEING_SHARE:
        return None
    return Link(a, b, (Evidence(rule="reprint", reason=f"both print {reprinted} of the same figures", weight=7),))


def _by_revision(a: Issued, b: Issued) -> Link[Issued] | None:
    """A later issue may revise every figure a little. Indices of any two subjects are as close, so sizes must vary."""
    if (a.is_named and b.is_named) or a.reach >= b.reach or a.rows.isdisjoint(b.rows):
        return None
    dated = (key for key in a.facts.keys() & b.facts.keys() if key[0][0])
    largest = ([max(map(abs, one.facts[key])) for one in (a, b)] for key in dated)
    both = [(ours, theirs) for ours, theirs in largest if is_distinctive(ours)]
    close = [ours for ours, theirs in both if math.isclose(ours, theirs, rel_tol=BARELY_REVISED)]
    if len(close) < max(FEWEST_REVISED, AGREEING_SHARE * len(both)) or max(close) < VARIED * min(close):
        return None
    reason = f"the later one revises {len(close)} figures a little, and adds a period"
    return Link(a, b, (Evidence(rule="revision", reason=reason, weight=5),))


def _with_one_layout(titled: list[Issued]) -> list[tuple[Issued, Issued]]:
    def families(issue: Issued) -> list[str]:
        tables = [profile for profile in issue.document.profiles if profile.rows]
        return sorted({one.family for one in tables} | {" ".join(topic(one.title)) for one in tables} - {""})

    return [(a, b) for a, b in dict.fromkeys(pairs_sharing(titled, families, window=2)) if a.subject != b.subject]


def _by_layout(a: Issued, b: Issued) -> Link[Issued] | None:
    """One layout may be a form that many fill in, so it joins only titles of which one holds the other."""
    is_one_form = not {one.family for one in a.document.profiles}.isdisjoint(o.family for o in b.document.profiles)
    ours, theirs = (one.rows if is_one_form else {period for period, _ in one.rows} for one in (a, b))
    if not ours.isdisjoint(theirs):
        return None
    short, long = sorted((re.sub(r"\d{4,}| ", "", issue.subject) for issue in (a, b)), key=len)
    layout = Evidence(rule="layout", reason="they print one layout, for different periods", weight=5)
    is_reworded = short == long or (len(short) >= SHORTEST_TITLE and short in long)
    if not (is_reworded or is_one_form):  # a caption alone is too little to ask about
        return None
    return Link(a, b, (layout,), None if is_reworded else "their titles differ, and they name no subject")


def _are_rivals(a: Issued, b: Issued) -> bool:
    """Small counts are not distinctive one by one, but a table of them of which many are equal is a reprint."""
    foreseen = a.foreseen if a.document.issue.date != b.document.issue.date else frozenset()
    keys = (key for key in a.facts.keys() & b.facts.keys() if any(a.facts[key]) and key[0] not in foreseen)
    both = [(a.facts[key], b.facts[key]) for key in keys]
    equal = [min(ours) for ours, theirs in both if ours == theirs]
    return len(equal) < len(both) and (len(set(equal)) < FEWEST_EQUAL or len(equal) < EQUAL_SHARE * len(both))


def _are_of_a_kind(a: Issued, b: Issued) -> bool:
    return not (a.header_words and b.header_words and a.header_words.isdisjoint(b.header_words))


def _nested(a: str, b: str) -> bool:
    return set(a.split()) <= set(b.split()) or set(b.split()) <= set(a.split())
