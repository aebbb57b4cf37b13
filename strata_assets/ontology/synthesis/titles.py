"""What to call a type, from the captions that its tables were printed under."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter

from strata_assets.matches.phrases import SMALL_WORDS, Words, before_by, is_vague, opening, topic, trimmed, words_of
from strata_assets.matches.rows import total_line
from strata_assets.matches.words import FILLERS, LEGAL_FORMS, stem
from strata_assets.ontology.synthesis.drafts import Draft, Field, Sheet
from strata_assets.ontology.synthesis.gathering import is_unheaded
from strata_assets.ontology.synthesis.words import snake
from strata_assets.profiles.words import TOTAL, plain

ROOM = 48  # characters, as a rule
PART = 28  # characters of one part of a name that has two
MOST_COMPARED = 40  # subjects' names, or types that want one name; it keeps naming linear
CALENDAR_LENGTHS = ("day", "week", "month", "quarter", "year")

# The generated project has models of its own, and each type may gain totals and a history.
KEPT_FOR_STRATA = re.compile(r"(stg|dim|strata)_.*|.*_(totals|history|v\d+)")


def type_names(newcomers: list[Draft]) -> dict[Draft, list[str]]:
    """The names that each newcomer would like, best first. The best attested choose first."""
    in_turn = sorted(newcomers, key=lambda draft: (-len({s.document for s in draft.sheets}), -_size(draft)))
    uses = Counter(use for draft in in_turn for use in {(s.document, s.profile.title) for s in draft.sheets})
    headings = {title for (_, title), count in uses.items() if count > 1}  # over tables of several kinds
    captions = {draft: _caption(draft, headings) for draft in in_turn}
    namesakes: dict[str, list[Draft]] = defaultdict(list)
    for draft, caption in captions.items():
        namesakes[" ".join(opening(caption, ROOM))].append(draft)
    wishes = {draft: _wishes(draft, own, captions) for own in namesakes.values() for draft in own}
    return {draft: [_safe(words) for words in wishes[draft] if words] for draft in in_turn}


def _size(draft: Draft) -> int:
    return sum(len(sheet.profile.rows) * len(sheet.fields) for sheet in draft.sheets)


def _safe(words: Words) -> str:
    name = snake(" ".join(words), "table")
    return f"printed_{name}_table" if KEPT_FOR_STRATA.fullmatch(name) else name


def _wishes(draft: Draft, namesakes: list[Draft], captions: dict[Draft, Words]) -> Iterator[Words]:
    """Types that would like one name each say what sets them apart: whose they are, or what they hold."""
    caption, whole, short = captions[draft], _summed(draft), _plainest(draft, captions[draft])
    others = [other for other in namesakes[:MOST_COMPARED] if other is not draft]
    own = {sheet.subject for sheet in draft.sheets}
    is_named = draft.sheets[0].issue.subject_from in ("printed", "correction")
    if len(own) == 1 and is_named and any(sheet.subject not in own for other in others for sheet in other.sheets):
        short = [*[word for word in words_of(min(own)) if word not in LEGAL_FORMS | SMALL_WORDS][:2], *short]
    rivals = [other for other in others if other.sheets[0].subject in own]
    is_share = "percentage" in set(words_of(draft.sheets[0].profile.title)) - set(short)  # said in an aside
    if _is_in_percent(draft) and (is_share or not all(map(_is_in_percent, rivals))):
        yield [*short, "pct"]
    if whole and any(not _is_in_percent(other) and captions[other] == caption for other in rivals):
        yield whole if len(whole) > 1 else [*opening(short, PART), *whole]
    elsewhere = {word for other in rivals for word in captions[other]}.union(short, SMALL_WORDS)
    if rivals and (rest := [word for word in caption if word not in elsewhere]):
        yield [*short, *rest[:2]]
    yield short
    yield [*short, *trimmed([word for word in _content(draft) if word not in short])]
    yield [*short, *_by(draft)]


def _plainest(draft: Draft, caption: Words) -> Words:
    """The caption's opening; or what the type holds, where the caption would fit any table."""
    short, content = opening(caption, ROOM), _content(draft)
    head = before_by(short)
    # "Readings" will do. So will "Information by segment", where one line's long name cannot stand for the rest.
    is_enough = (len(head) == 1 and stem(head[0]) in FILLERS) or (head != short and len(content) > 2)
    if is_vague(head) and not is_enough:
        return [*content, *_by(draft)]
    return trimmed([word for word in short if word != "summary" or not draft.is_listing]) or short


def _content(draft: Draft) -> Words:
    if {"bachelors", "masters"} <= {field.name for field in draft.fields}:  # no one lane stands for a pay scale
        return ["salaries"]
    return _summed(draft) or (opening(words_of(main.name), PART) if (main := _main_fact(draft)) else ["rows"])


def _is_in_percent(draft: Draft) -> bool:
    return {field.unit for field in draft.fields if field.role == "measure"} == {"%"}


def _summed(draft: Draft) -> Words:
    """What its tables add up to: the other assets of a last line called "Total other assets"."""
    said = words_of(TOTAL.removed(plain(total_line(draft.sheets[-1].profile))))
    if is_vague(said):  # a bare "Total", under a heading that all its lines have
        paths = {column.path[:-1] for column in draft.sheets[-1].profile.columns if column.role == "measure"}
        said = words_of(" ".join(paths.pop())) if len(paths) == 1 else []
    return [] if is_vague(said) else opening(said, ROOM)


def _by(draft: Draft) -> Words:
    headed = [field for field in draft.labels if not is_unheaded(field.columns[0][1])]
    if commonest := max(reversed(headed), key=lambda field: len(field.columns), default=None):
        return ["by", *opening(words_of(commonest.name), PART)]
    period = draft.sheets[0].profile.rows[0].period
    return ["by", period.length] if period and period.length in CALENDAR_LENGTHS else []


def _caption(draft: Draft, headings: set[str]) -> Words:
    """The tables' captions. With no word common to them, their one measure says more than a heading further up."""
    sheets = _best_captioned(draft, headings)
    if len(caption := caption_of(sheets)) == 1 and not draft.labels and len({one.subject for one in sheets}) > 1:
        return caption_of(sheets[-1:]) or caption  # publishers' names for one statement share only "statement"
    if caption:
        return caption
    if (measure := _main_fact(draft)) and measure.role == "measure" and _is_the_only_measure(measure):
        return []
    if all(row.basis == "forecast" for sheet in draft.sheets for row in sheet.profile.rows):
        return ["forecasts"]
    return caption_of(draft.sheets, lambda sheet: " ".join(sheet.profile.section[-1:])) or caption_of(
        draft.sheets, lambda sheet: sheet.issue.title
    )


def _best_captioned(draft: Draft, headings: set[str]) -> list[Sheet]:
    """The tables with captions of their own, if those can speak for the rest."""
    own = [sheet for sheet in draft.sheets if sheet.profile.title not in headings]
    if not draft.labels and own:  # a statement gives its name to the excerpts that reprint some of its lines
        most = max(len(sheet.fields) for sheet in own)
        own = [sheet for sheet in own if 2 * len(sheet.fields) > most]
    held, printed = ({field for sheet in sheets for field in sheet.fields} for sheets in (own, draft.sheets))
    is_enough = 4 * len(own) >= len(draft.sheets) and 4 * len(held) >= 3 * len(printed)
    return own if is_enough and {s.subject for s in own} == {s.subject for s in draft.sheets} else draft.sheets


def _main_fact(draft: Draft) -> Field | None:
    return max(draft.fields, key=lambda field: (field.role == "measure", len(field.columns)), default=None)


def _is_the_only_measure(measure: Field) -> bool:
    alone = sum(sum(field.role == "measure" for field in sheet.fields) == 1 for sheet, _ in measure.columns)
    return 2 * alone > len(measure.columns) and measure.name != "value"


def caption_of(sheets: list[Sheet], said: Callable[[Sheet], str] = attrgetter("profile.title")) -> Words:
    """The caption that is most like the others, less the subject's name and the words that few of them have."""
    subjects = sorted({s.issue.subject for s in sheets if s.issue.subject_from in ("printed", "correction")})
    counts = Counter(filter(None, map(said, sheets)))
    worded = {caption: topic(caption, subjects[:MOST_COMPARED]) for caption in counts}
    uses: Counter[str] = Counter()
    for caption, words in worded.items():
        uses.update(dict.fromkeys(words, counts[caption]))

    def support(words: Words) -> int:
        return sum(uses[word] for word in opening(words, ROOM) if word not in SMALL_WORDS)

    # Words that over half of the captions have; failing that, a third of the tables, captioned or not.
    for least in (max(counts.total() / 2, len(sheets) / 4), len(sheets) / 3):
        common = (_longest_run(words, {word for word in words if uses[word] > least}) for words in worded.values())
        best, *others = sorted(map(trimmed, common), key=support, reverse=True) or [[]]
        # Where as many tables are about something else, to name the type after these would mislead.
        if best and not any(set(best).isdisjoint(one) and _most(one, uses) >= _most(best, uses) for one in others):
            return best
    return []


def _longest_run(words: Words, common: set[str]) -> Words:
    """The longest phrase of common words; or all of them, as in "Flow at weir", where none is two words long."""
    runs = (trimmed(list(run)) for is_in, run in groupby(words, (common | SMALL_WORDS).__contains__) if is_in)
    longest = max(runs, key=lambda run: len(set(run) - SMALL_WORDS), default=[])
    return longest if len(longest) > 1 else [word for word in words if word in common]


def _most(words: Words, uses: Counter[str]) -> int:
    return max((uses[word] for word in words), default=0)
