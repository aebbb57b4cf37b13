"""Claude routes the tables that the local router leaves open."""

from pydantic import BaseModel, Field

from strata_assets.ontology.advice.outlines import outline
from strata_assets.ontology.declared.routing import Route
from strata_assets.profiles.records import Profile
from strata_resources.claude import Claude

TASK = (
    "Choose the schema whose topic is exactly what this table measures, with the same breakdown, in any language. "
    "A growth rate, a share or a part of it is another topic."
)


class RouteAdvice(BaseModel):
    schema_name: str = Field(description="The schema that the table is about, or empty when it is none or in doubt.")


def route_doubts(claude: Claude, doubts: list[tuple[Profile, Route]]) -> list[Route]:
    """It chooses among the local router's own candidates. The table must still fit the schema, row by row."""
    asked = [(profile, {one.name: one.topics for one in route.candidates}) for profile, route in doubts]
    subjects = [{"table": outline(profile), "schemas": topics} for profile, topics in asked]
    replies = claude.ask(TASK, subjects, RouteAdvice, about=[(profile.family, topics) for profile, topics in asked])
    return [
        next((Route(one) for one in route.candidates if reply and one.name == reply.schema_name), route)
        for (_, route), reply in zip(doubts, replies, strict=True)
    ]
