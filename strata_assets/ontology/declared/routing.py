"""Which row model a family's caption and context ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

from strata_assets.matches.meanings import Embeds
from strata_assets.ontology.declared.schemas import Schema
from strata_assets.profiles.records import Profile
from strata_assets.profiles.words import slug

# Cosines under the multilingual model. A caption's translation scores above the first; tables that only share a
# breakdown ("by sector") with it score between the two.
SURE, POSSIBLE = 0.75, 0.4
LEAD = 0.05  # over the next schema, and over the schema's own look-alikes


@dataclass(frozen=True)
class Route:
    schema: Schema | None
    reason: str
    candidates: tuple[Schema, ...] = ()  # when it is left open


def route(profiles: Sequence[Profile], schemas: Sequence[Schema], embedder: Embeds) -> list[Route]:
    readings = [_readings(profile) for profile in profiles]
    texts = sorted({*(text for own in readings for text in own), *(t for s in schemas for t in s.topics + s.other_topics)})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))

    def nearness(own: list[str], topics: tuple[str, ...]) -> float:
        pairs = [(text, topic) for text in own for topic in topics]
        return max((1 if slug(a) == slug(b) else float(vectors[a] @ vectors[b]) for a, b in pairs), default=0)

    def decide(own: list[str]) -> Route:
        scores = {one: nearness(own, one.topics) for one in schemas}
        wanted = [one for one in schemas if scores[one] >= max(POSSIBLE, nearness(own, one.other_topics) + LEAD)]
        ranked = sorted(wanted, key=lambda one: -scores[one])
        if not ranked:
            return Route(None, "no declared topic is near its caption")
        best = ranked[0]
        if scores[best] < SURE:
            return Route(None, f"its caption is only somewhat near {best.name} ({scores[best]:.2f})", tuple(ranked))
        if len(ranked) > 1 and scores[best] - scores[ranked[1]] < LEAD:
            return Route(None, f"its caption is as near to {ranked[1].name} as to {best.name}", tuple(ranked))
        return Route(best, f"its caption is near a topic ({scores[best]:.2f})")

    return [decide(own) for own in readings]


def _readings(profile: Profile) -> list[str]:
    """The caption, alone and under its section; without one, what the measures are called."""
    measures = ", ".join(column.printed for column in profile.columns if column.role == "measure")
    title = profile.title or measures
    return [text for text in (title, *(f"{section}: {title}" for section in profile.section[-1:])) if text]
