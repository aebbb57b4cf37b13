"""What Claude is shown of the tables. Its size is bounded, however large the corpus."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, batched, groupby

from strata_assets.profiles.records import Column, DocumentProfile, Profile
from strata_resources.claude import short
from strata_resources.files import digest

BATCH, MOST_COLUMNS, MOST_HEADINGS, SAMPLES = 20, 60, 5, 3


def samples_of(documents: Sequence[DocumentProfile]) -> dict[str, Profile]:
    """Each family's earliest table."""
    samples: dict[str, Profile] = {}
    for document in sorted(documents, key=lambda one: (str(one.issue.date), one.document)):
        for profile in document.profiles:
            if profile.rows:
                samples.setdefault(profile.family, profile)
    return dict(sorted(samples.items()))


def outline(profile: Profile) -> object:
    def column(at: int, one: Column) -> object:
        cells = [profile.sources[value.source].text for row in profile.rows[:SAMPLES] if (value := row.values[at])]
        return {
            "key": one.key,
            "header": short(" / ".join(one.path)),
            "role": one.role,
            "unit": one.unit,
            "samples": [*map(short, cells)],
        }

    return {
        "title": short(profile.title),
        "section": [*map(short, profile.section[-MOST_HEADINGS:])],
        "columns": [column(at, one) for at, one in enumerate(profile.columns[:MOST_COLUMNS])],
    }


def steady_batches[T](items: Mapping[str, T]) -> Iterator[list[T]]:
    """Batches that are cut by the hash of each name, so that a newcomer leaves most as they were cached."""
    cuts = {name: int(digest(name)[:8], 16) % BATCH == 0 for name in sorted(items)}
    runs = zip(cuts, accumulate(cuts.values()), strict=True)
    for _, run in groupby(runs, key=lambda pair: pair[1]):
        yield from map(list, batched((items[name] for name, _ in run), BATCH, strict=False))
