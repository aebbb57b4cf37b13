"""Whole blocks of lines that total other blocks, as "Everybody" does "Men" and "Women"."""

from collections import defaultdict
from collections.abc import Sequence

from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.totals.claims import names_a_total
from strata_assets.profiles.totals.search import Entry, Sum, find_sums, weigh

MOST_BLOCKS = 200
SAMPLE = 30  # lines of each block that suffice to find the sum

type Numbers = Sequence[Sequence[float | None]]


def find_total_blocks(
    stubs: list[Stub], numbers: Numbers, steps: Sequence[Sequence[float]]
) -> tuple[set[int], list[Sum]]:
    """The lines of such blocks, and each one's sum."""
    names = [[label.text for label in (*stub.sections, *stub.labels.values())] for stub in stubs]
    lines: set[int] = set()
    sums: list[Sum] = []
    for level in range(max(map(len, names))):
        blocks: dict[str, dict[object, int]] = defaultdict(dict)
        for at, (stub, path) in enumerate(zip(stubs, names, strict=True)):
            if level < len(path) - 1:
                blocks[path[level]][stub.parts, *path[:level], *path[level + 1 :]] = at
        if not 1 < len(blocks) <= MOST_BLOCKS:
            continue
        lines.update(
            at for name, block in blocks.items() if names_a_total(name) and len(block) > 1 for at in block.values()
        )
        for total, parts in _sums_of_blocks(blocks, numbers, steps):
            lines.update(total.values())
            for key, at in total.items():
                entries = [Entry(part[key], numbers[part[key]], steps[part[key]]) for part in parts if key in part]
                sums += [weigh(Sum(Entry(at, numbers[at], steps[at], "total"), entries))] if entries else []
    return lines, sums


def _sums_of_blocks(
    blocks: dict[str, dict[object, int]], numbers: Numbers, steps: Sequence[Sequence[float]]
) -> list[tuple[dict[object, int], list[dict[object, int]]]]:
    ordered = list(blocks.values())
    shared = [key for key in ordered[0] if all(key in block for block in ordered)][:SAMPLE]
    if len(ordered) < 3 or len(shared) < 2:
        return []
    entries = [
        Entry(
            at,
            [number for key in shared for number in numbers[block[key]]],
            [step for key in shared for step in steps[block[key]]],
            "mentions" if names_a_total(name) else "none",
        )
        for at, (name, block) in enumerate(blocks.items())
    ]
    found = (one for one in find_sums(entries, signed=False) if len(one.parts) > 1 and len(one.holds) > len(one.fails))
    return [(ordered[one.total.index], [ordered[part.index] for part in one.parts]) for one in found]
