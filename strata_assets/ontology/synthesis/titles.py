"""What to call a type, from the captions that its tables were printed under."""

import re
from collections import Counter
from collections.abc import Iterator

from strata_assets.matches.words import GRAMMAR
from strata_assets.ontology.synthesis.drafts import Draft
from strata_assets.ontology.synthesis.words import snake, words_of

MOST_WORDS = 5
LONGEST_CAPTION = 25  # words; anything longer is a paragraph that happened to stand above the table
SMALL_WORDS = GRAMMAR | {"a", "e", "o", "y", "no", "is", "are", "og", "af"}
FILLER = frozenset(words_of("table tables continued cont unaudited condensed consolidated appendix annex attachment"))
# The generated project has models of its own, and each type may gain totals and a history.
KEPT_FOR_STRATA = re.compile(r"(stg|dim|strata)_.*|.*_(totals|history|v\d+)")


def type_names(newcomers: list[Draft], drafts: list[Draft]) -> dict[Draft, list[str]]:
    """The names that each newcomer would like, best first. The best attested choose first."""
    in_turn = sorted(newcomers, key=lambda draft: (-len({s.document for s in draft.sheets}), -_size(draft)))
    return {draft: [_safe(words) for words in _wishes(draft) if words] for draft in in_turn}


def _size(draft: Draft) -> int:
    return sum(len(sheet.profile.rows) * len(sheet.fields) for sheet in draft.sheets)


def _safe(words: list[str]) -> str:
    name = snake(" ".join(dict.fromkeys(words)), "table")
    if not KEPT_FOR_STRATA.fullmatch(name):
        return name
    return f"printed_{name}_table"


def _wishes(draft: Draft) -> Iterator[list[str]]:
    caption = (
        _shared([sheet.profile.title for sheet in draft.sheets], draft)
        or _shared([" ".join(sheet.profile.section[-1:]) for sheet in draft.sheets], draft)
        or _shared([sheet.issue.title for sheet in draft.sheets], draft)
    )
    facts = [field for field in draft.fields if field.role == "measure"] or draft.fields
    content = words_of(facts[0].name)[:3] if facts else ["rows"]
    by = ["by", *words_of(draft.labels[-1].name)[:2]] if draft.labels else []
    short = caption[:MOST_WORDS] or [*content, *by]
    yield short
    if caption[MOST_WORDS:]:
        yield [*short[:3], *caption[MOST_WORDS:][-2:]]
    if not draft.labels and (period := draft.sheets[0].profile.rows[0].period):
        yield [*short, "by", *words_of(period.length)]
    yield [*short[:3], *content]
    yield [*short[:3], *by]


def _shared(captions: list[str], draft: Draft) -> list[str]:
    """The words of the commonest caption that most of the captions have."""
    subject = {
        word for sheet in draft.sheets if sheet.issue.subject_from == "printed" for word in words_of(sheet.subject)
    }
    counts = Counter(caption for caption in captions if caption and len(caption.split()) <= LONGEST_CAPTION)
    worded = {caption: _telling(caption, subject) for caption in counts}
    uses: Counter[str] = Counter()
    for caption, words in worded.items():
        uses.update(dict.fromkeys(words, counts[caption]))
    common = (
        [word for word in worded[caption] if 2 * uses[word] > counts.total()] for caption, _ in counts.most_common()
    )
    return max(common, key=lambda words: sum(uses[word] for word in words[:MOST_WORDS]), default=[])


def _telling(caption: str, subject: set[str]) -> list[str]:
    words = words_of(re.sub(r"\([^()]*\)", " ", caption)) or words_of(caption)
    kept = [word for word in words if word not in SMALL_WORDS and word not in FILLER and not word.isdigit()]
    return [word for word in kept if word not in subject] or kept
