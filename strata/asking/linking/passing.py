"""A word that names nothing in a table may describe what a question names, but not be what it asks."""

import re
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
_TELLING = re.compile(
    r"\b(?:(?<=were )available|(?<=are )available|(?:register|appl)\w+(?= for\b)|(?<=it )take|(?<=in )cash"
    r"|(?:(?<=\bin )|(?<=\bat ))(?:facilities|plants|sites|locations|places|areas))\b"
)
_SAMPLING, _USING = frozenset({"tested", "sampled"}), frozenset({"use", "uses", "used"})


def asked_of_fillers(intent: Intent, mentions: list[Mention], question: Question) -> set[int]:
    """The places of words that are mostly idle, but not here: visas that "were available" were not issued."""
    measures, words = intent.measures, question.words
    telling = {"born"} if intent.topic.is_listing else set()
    if any(one.about.additivity != "none" for one in measures):
        telling |= _SAMPLING
    if not all(one.is_money for one in measures):
        telling |= _USING
    found = {at for match in _TELLING.finditer(question.text) for at in question.within(*match.span())}
    found |= {at for at, word in enumerate(words) if word.text in telling}
    idle = {at for one in mentions if one.kind in ("light", "vague", "period") for at in one.places}
    printed = intent.topic.around.words(*intent.topic.view.titles).union(*map(intent.topic.words_of, measures))
    return {at for at in found & idle if words[at].stem not in printed}


def asked_of_context(intent: Intent, mentions: list[Mention], question: Question) -> set[int]:
    """The places of such words from around it. A letterhead does not say who "received rapid response"."""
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
        return following in _NAMING or not question.follows_verb(run[0])
    if topic.is_listing:  # its title says who keeps it, as often as what its rows are
        return following in _NAMING - {"measure"} or words[run[-1]].stem in topic.row_nouns
    first = run[0]
    while first and (kinds.get(first - 1) in ("member", "length") or words[first - 1].text.lower() in _DETERMINERS):
        first -= 1
    if following in _NAMING or (first and words[first - 1].text.lower() in _SETTINGS):
        return True  # "the consolidated revenue", "lead in drinking water"
    # Only the table's own title says what its figures are: "diversity visas", "persons obtaining residence".
    return words[run[-1]].stem in topic.around.words(*topic.view.titles)
