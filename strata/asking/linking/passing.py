"""A word that is printed only around a table may describe what a question names, but not be what it asks."""

from collections.abc import Iterator
from itertools import groupby

from strata.asking.language.question import Question
from strata.asking.language.words import CHANGES, FITS, OMISSIBLE, VAGUE, meant
from strata.asking.linking.intent import Intent
from strata.asking.linking.sentence import Mention

_NAMING = frozenset({"measure", "member", "noun", "document", "vague", "time"})
_SETTINGS = frozenset({"in", "of", "for", "from", "at", "on", "to", "under", "across", "over", "among", "by"})
_DETERMINERS = frozenset({"the", "a", "an", "its", "their", "all", "any", "each"})
_OF_ANY_FIGURE = (VAGUE | OMISSIBLE | CHANGES | FITS["growth"]).union(meant("median forecast expectation rate real"))


def asked_of_context(intent: Intent, mentions: list[Mention], question: Question) -> set[int]:
    """The places of such words. Under the letterhead "Rapid Response", no workers "received rapid response"."""
    kinds = {at: one.kind for one in mentions for at in one.places}
    plain = _plain_words(intent)
    passed = [at for at, kind in sorted(kinds.items()) if kind == "context"]
    return {
        at
        for run in _runs(passed)
        if question.words[run[-1]].stem not in plain and not _describes(run, kinds, intent, question)
        for at in run
    }


def _plain_words(intent: Intent) -> frozenset[str]:
    """Those that say nothing new about the measure, wherever they stand."""
    topic = intent.topic
    fitting = [FITS["count"], *map(topic.words_of, intent.measures)]
    fitting += [FITS["pay"], FITS["money"]] * intent.is_of_prices + [FITS["layoff"]] * topic.lists_layoffs
    return _OF_ANY_FIGURE.union(*fitting)


def _runs(places: list[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        yield [at for _, at in run]


def _describes(run: list[int], kinds: dict[int, str], intent: Intent, question: Question) -> bool:
    topic, words = intent.topic, question.words
    following = kinds.get(run[-1] + 1)
    if not words[run[-1]].text.islower():  # a name, unless it is a verb's object
        return following in _NAMING or kinds.get(run[0] - 1) != "light" or not words[run[0] - 1].text.endswith("ed")
    if topic.is_listing:  # its title says who keeps it, as often as what its rows are
        return following in _NAMING - {"measure"} or words[run[-1]].stem in topic.row_nouns
    first = run[0]
    while first and (kinds.get(first - 1) in ("member", "length") or words[first - 1].text.lower() in _DETERMINERS):
        first -= 1
    if following in _NAMING or (first and words[first - 1].text.lower() in _SETTINGS):
        return True  # "the consolidated revenue", "lead in drinking water"
    # Only the table's own title says what its figures are: "diversity visas", "persons obtaining residence".
    return words[run[-1]].stem in topic.around.words(*topic.view.titles)
