"""Which row model a family's caption and context ask for. A wrong route is worse than none."""

from collections.abc import Sequence
from dataclasses import dataclass

from strata_assets.ontology.declared.schemas import Schema
from strata_assets.ontology.declared.wording import Wording, parts
from strata_assets.profiles.records import Profile

WORTH_ASKING = 0.5  # the cosine from which a table is left open, rather than turned down
MOST_CANDIDATES = 5


@dataclass(frozen=True)
class Route:
    schema: Schema | None
    reason: str = ""  # why there is none
    candidates: tuple[Schema, ...] = ()  # when it is left open


def route(profiles: Sequence[Profile], schemas: Sequence[Schema], wording: Wording) -> list[Route]:
    texts = [
        *(text for one in profiles for text in _readings(one)),
        *(text for one in schemas for text in one.captions),
    ]
    wording.learn([*texts, *(part for text in texts for part in parts(text))])
    return [_route(profile, schemas, wording) for profile in profiles]


def caption(profile: Profile) -> str:
    """Where there is none, the headers stand in."""
    return profile.title or ", ".join(column.printed or column.key for column in profile.columns)


def bases_of(profile: Profile) -> frozenset[str | None]:
    return frozenset(row.basis for row in profile.rows)


def _route(profile: Profile, schemas: Sequence[Schema], wording: Wording) -> Route:
    title, readings = caption(profile), _readings(profile)

    def says(topics: tuple[str, ...]) -> bool:
        return any(wording.same(reading, topic) for topic in topics for reading in readings)

    allowed = [one for one in schemas if not says(one.other_topics)]
    # The user's own words come before a translation of another model's.
    named = _taking(profile, [one for one in allowed if title in one.captions])
    if not named:
        named = [one for one in allowed if says(one.captions)]
        named = _taking(profile, named) or named
    if len(named) == 1:
        return Route(named[0])
    if named:
        return Route(None, f"its caption is a topic of {' and '.join(one.title for one in named)}", tuple(named))
    scores = {one: max(wording.nearness(title, topic) for topic in one.topics) for one in allowed}
    near = sorted((one for one in allowed if scores[one] >= WORTH_ASKING), key=lambda one: -scores[one])
    if not near:
        return Route(None, "no declared topic is near its caption")
    reason = f"its caption is only like a topic of {near[0].title}; if the table belongs there, add it to `topics`"
    return Route(None, reason, tuple(near[:MOST_CANDIDATES]))


def _taking(profile: Profile, schemas: list[Schema]) -> list[Schema]:
    return [one for one in schemas if any(map(one.takes, bases_of(profile)))]


def _readings(profile: Profile) -> list[str]:
    """The caption, and the caption completed: by the heading above "By sector", or by the header of the only stub."""
    title = caption(profile)
    readings = [title, *(f"{heading} {title}" for heading in profile.section[-1:])]
    stubs = [column.printed for column in profile.columns if column.role == "label"]
    if len(parts(title)) == 1 == len(stubs) and stubs[0]:
        readings.append(f"{title} by {stubs[0]}")
    return readings
