"""Lines up different publishers' tables. Columns show which tables are of one kind, and that in turn places columns."""

from collections.abc import Sequence

from strata_assets.matches.clustering import Link
from strata_assets.matches.columns import group_columns, link_columns
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.evidence import RULES, Rule
from strata_assets.matches.families import Concept, Family
from strata_assets.matches.kinds import Kinds
from strata_assets.matches.kinship import Draft, Kinships


def aligned_links(
    families: Sequence[Family], kinships: Kinships, decisions: Decisions, rules: tuple[Rule, ...] = RULES
) -> list[Link[Concept]]:
    """Links from the tables alone; then, where subjects share a column, again in the light of that first draft."""
    links = link_columns(families, kinships, rules)
    if len({subject for family in families for subject in family.subjects}) < 2:
        return links
    columns = group_columns({c.id: c for family in families for c in family.concepts}, links, kinships, decisions)
    kinds = Kinds(families, columns, kinships)
    types = kinds.group(kinds.links(), decisions).partition
    subjects = {group[0]: {subject for family in group for subject in family.subjects} for group in types.groups()}
    if all(kinships.of(link.a.family, link.b.family).is_series for link in columns.made):
        return links
    informed = Kinships(kinships.meanings, Draft(columns.partition, types, subjects))
    within = [link for link in links if kinships.of(link.a.family, link.b.family).is_series]
    return within + link_columns(families, informed, rules, across_subjects=True)
