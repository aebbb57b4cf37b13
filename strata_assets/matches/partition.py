"""Disjoint sets that know their members."""

from collections.abc import Hashable, Iterable


class Partition[T: Hashable]:
    def __init__(self, items: Iterable[T] = ()) -> None:
        self._groups = {item: [item] for item in items}  # each item -> its group, one list for all its members

    def group(self, item: T) -> list[T]:
        return self._groups.get(item) or self._groups.setdefault(item, [item])

    def find(self, item: T) -> T:
        """The member that stands for its group, until the next join."""
        return self.group(item)[0]

    def together(self, a: T, b: T) -> bool:
        return self.group(a) is self.group(b)

    def join(self, a: T, b: T) -> None:
        large, small = sorted((self.group(a), self.group(b)), key=len, reverse=True)
        if large is not small:
            large += small
            self._groups.update(dict.fromkeys(small, large))

    def groups(self) -> list[list[T]]:
        return [group for item, group in self._groups.items() if group[0] == item]
