"""What follows "except" in a statement of scale."""

import re
from functools import lru_cache

from strata_assets.profiles.words import Words, fold, one_line

_VAGUE = Words("data amounts? figures information values? numbers? for where as otherwise noted indicated stated")
_AND = re.compile(r",|&|\b(?:and|und|et|y|e)\b")


@lru_cache(maxsize=1000)
def excepted_phrases(exceptions: str) -> list[str]:
    return [one_line(_VAGUE.removed(one)).replace("-", " ").removesuffix("s") for one in _AND.split(exceptions)]


def is_excepted(name: str, exceptions: str) -> bool:
    """Shares and their par value are told by their nature, since a line of share capital speaks of both."""
    phrases = (one for one in excepted_phrases(exceptions) if len(one) > 3 and "share" not in one and one != "par")
    return any(phrase in fold(name) for phrase in phrases)
