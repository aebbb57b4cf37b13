"""What stands around a table, as far as it bears on the table's periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.basis import context_basis
from strata_assets.profiles.context.combining import is_cut_off_date
from strata_assets.profiles.context.finding import find_period, mentions_in, precision
from strata_assets.profiles.context.mentions import Habits, Mention
from strata_assets.profiles.context.records import Issue, Parts
from strata_assets.tables.records import Context
from strata_assets.tables.wording import introduces, last_sentence

AGREEMENT = re.compile(r"\b(?:enterprise|collective|bargaining|certified) agreement", re.IGNORECASE)
_LONGEST_DATE = 5  # words
_STEPS = re.compile(r"\W*(?:steps?|pay points?|stufe|échelon|trede)\b", re.IGNORECASE)
# Under these words, a bare day is the one from which the amounts apply.
_SCHEDULE = re.compile(
    r"\b(?:(?:salary|wage|pay|compensation|fee) (?:schedule|scale|grid|guide|spine|rates|table)|rates of pay|"
    rf"{AGREEMENT.pattern}|(?:entgelt|gehalts|lohn|besoldungs)ta(?:belle|fel)|"
    r"(?:tarif|kollektiv)vertrag|(?:grille|échelle)s? (?:des? )?(?:salai?r|indiciaire|traitement)|"
    r"convention collective|"
    r"tab(?:la|ela)s? salaria|convenio colectivo|tabell[ae] retributiv|minimi tabellari|(?:salaris|loon)(?:scha|tabel)|"
    r"lönetabell|lønnstabell|løntabel|launatafla|palkkataulukko)",
    re.IGNORECASE,
)


@dataclass
class Setting:
    issue: Issue
    habits: Habits
    context: Context
    beside: Sequence[Parts]  # what the table's headers and rows say of periods, in printed order
    corner: str

    def mentions(self, text: str) -> tuple[Mention, ...]:
        return mentions_in(text, self.issue.locale, self.habits)

    @property
    def close(self) -> list[Span]:
        """The caption's lines, nearest first."""
        return [*reversed(self.context.caption), *filter(None, [self.context.unit_line])]

    @cached_property
    def is_forecast(self) -> bool:
        return "forecast" in (context_basis(self.context)[0] or "")

    @cached_property
    def is_schedule(self) -> bool:
        context = self.context
        spans = (*context.caption, *context.section, *context.page_heads, *filter(None, [context.title]))
        opens = any((one.opens and one.month) or "commencement" in (one.event or "") for one in self.beside)
        return opens or bool(_STEPS.match(self.corner)) or any(_SCHEDULE.search(span.text) for span in spans)

    def is_dateline(self, span: Span) -> bool:
        """A gazette's running head says when a pay scale was printed, and not from when it applies."""
        heads = (" ".join(head.text.split()) for head in self.context.page_heads)
        words = span.text.split()
        return " ".join(words) in heads and len(words) > _LONGEST_DATE and not _SCHEDULE.search(span.text)

    @cached_property
    def around(self) -> list[tuple[Span, Parts, bool]]:
        """Nearest first. Only a close text, the caption, may say more about a period that is already whole."""
        far = [*self._lead_in(), *reversed(self.context.section)]
        if not ((cover := self.issue.period_parts) and cover.day and cover.duration):  # which no running head betters
            far += self.context.page_heads
        close = sorted(self._stated(self.close), key=lambda pair: precision(pair[1]), reverse=True)
        close = [pair for pair in close if not is_cut_off_date(pair[1], (parts for _, parts in close))]
        return [*((*pair, True) for pair in close), *((*pair, False) for pair in self._stated(far))]

    def _stated(self, spans: list[Span]) -> Iterator[tuple[Span, Parts]]:
        for span in spans:
            parts = find_period(span.text, self.issue.locale, self.habits).parts
            if parts and not parts.offset:
                yield span, parts

    def _lead_in(self) -> list[Span]:
        """The sentence that introduces an uncaptioned table, if it names just one period."""
        preceding = self.context.preceding
        if self.context.caption or preceding is None:
            return []
        sentence = last_sentence(preceding.text)
        named = {mention.parts for mention in self.mentions(sentence)}
        is_one_period = len(named) == 1 and named.pop().year is not None
        return [replace(preceding, text=sentence)] if introduces(sentence) and is_one_period else []
