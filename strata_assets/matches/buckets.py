"""Pairs of things that share a key, in time linear in the number of things."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

WINDOW = 12  # in a fuller bucket each thing meets this many of the next ones, which still connects them all


def pairs_sharing[T](
    items: Iterable[T], keys: Callable[[T], Iterable[Hashable]], window: int = WINDOW
) -> Iterator[tuple[T, T]]:
    """A pair comes once for each key that it shares, the earlier item first."""
    buckets: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        for key in keys(item):
            bucket = buckets[key]
            for earlier in bucket[-window:]:
                yield earlier, item
            bucket.append(item)
