"""Two rounds of evidence. Columns show which tables are of one kind, and that in turn places the other columns."""

from collections.abc import Sequence

from strata_assets.matches.clustering import Link
from strata_assets.matches.columns import group_columns, link_columns
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.evidence import RULES, Rule
from strata_assets.matches.families import Family
from strata_assets.matches.kinds import Kinds
from strata_assets.matches.kinship import Draft, Kinships
from strata_assets.matches.nomination import nominate


def aligned_links(
    families: Sequence[Family], kinships: Kinships, decisions: Decisions, rules: tuple[Rule, ...] = RULES
) -> list[Link[Concept]]:
    """What a series' own tables prove stands. The rest is weighed again, in the light of the types that it gives."""
    nominees = nominate(families, kinships)
    links = link_columns(nominees, kinships, rules)
    columns = group_columns({c.id: c for family in families for c in family.concepts}, links, kinships, decisions)
    kinds = Kinds(families, columns, kinships)
    types = kinds.group(kinds.links(), decisions).partition
    subjects = {group[0]: {subject for family in group for subject in family.subjects} for group in types.groups()}
    informed = Kinships(kinships.meanings, Draft(columns.partition, types, subjects))
    informed.renamings = kinships.renamings

    def is_series(a: Concept, b: Concept) -> bool:
        return not a.subjects.isdisjoint(b.subjects)

    def is_settled(a: Concept, b: Concept) -> bool:
        return is_series(a, b) and (columns.partition.together(a, b) or not types.together(a.family, b.family))

    if not all(is_series(link.a, link.b) for link in columns.made):
        nominees = nominate(families, informed)
    kept = [link for link in links if is_settled(link.a, link.b)]
    return kept + link_columns([pair for pair in nominees if not is_settled(*pair)], informed, rules)
