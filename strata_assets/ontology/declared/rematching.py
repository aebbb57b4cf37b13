"""Matches for the tables that were recast. A declared field is one concept, by the user's word."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from strata_assets.matches.records import Cluster, Matches, MatchGroup, Member, Transformation
from strata_assets.ontology.declared.filling import UNDECLARED, Filled


def rematch(matches: Matches, tables: Sequence[Filled]) -> Matches:
    """Other columns keep their groups, and labels their spellings."""
    confirmed = (group for group in matches.groups if group.status == "confirmed")
    known = {change.member: (group, change) for group in confirmed for change in group.transformations}
    groups: dict[tuple[str, str], MatchGroup] = {}
    changes: dict[tuple[str, str], dict[Member, Transformation]] = defaultdict(dict)
    families: dict[str, set[str]] = defaultdict(set)
    concepts = _concepts(tables, {member: group.key for member, (group, _) in known.items()})
    for table in tables:
        families[table.schema.name].add(table.profile.family)
        for column in table.profile.columns:
            member = Member(table.profile.family, column.key)
            was = known.get(Member(table.family, table.printed_keys.get(column.key, "")))
            if was and column.key.startswith(UNDECLARED):
                group, change = was[0], replace(was[1], member=member)
            else:
                field = table.schema.name, column.key
                group = _own_group(concepts.get(field, ".".join(field)), column.key)
                change = Transformation(member=member, labels=was[1].labels if was else {})
            groups[table.schema.name, group.key] = group
            changes[table.schema.name, group.key][member] = change
    added = [
        replace(group, members=tuple(changes[key]), transformations=tuple(changes[key].values()))
        for key, group in groups.items()
    ]
    clusters = [Cluster(families=tuple(sorted(own))) for own in families.values()]
    return replace(matches, groups=[*matches.groups, *added], clusters=[*matches.clusters, *clusters])


def _concepts(tables: Sequence[Filled], group_of: Mapping[Member, str]) -> dict[tuple[str, str], str]:
    """The match group of each field that holds just one, and holds it alone. The field keeps its shared dimension."""
    pairs = {
        (table.schema.name, key, group_of[Member(table.family, printed)])
        for table in tables
        for key, printed in table.printed_keys.items()
        if Member(table.family, printed) in group_of
    }
    groups, fields = Counter((name, key) for name, key, _ in pairs), Counter((name, group) for name, _, group in pairs)
    return {(name, key): group for name, key, group in pairs if groups[name, key] == fields[name, group] == 1}


def _own_group(concept: str, key: str) -> MatchGroup:
    return MatchGroup(
        key=concept,
        name=key.removeprefix(UNDECLARED),
        members=(),
        status="confirmed",
        confidence=1,
        evidence=(),
        transformations=(),
        named_by_person=not key.startswith(UNDECLARED),
    )
