"""An answer about "any report" or "each company" may not leave out figures that the model holds under other names."""

from dataclasses import replace

from strata.asking.language.words import OMISSIBLE, RIVALS, meant
from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import PERIOD, SUBJECT, Field, Topic
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Column, Combination, Plan, Value, among
from strata.asking.planning.selection import Decline, Selection
from strata.asking.planning.writing import write_sql
from strata.asking.release import Release

FEW_MEASURES = 10  # among more, two that never meet are no sign of a renamed column, unless they share a word


class Shortfall(Decline):
    """No other reading may answer instead, since it would leave out what this one has."""


def check_coverage(intent: Intent, members: Selection) -> None:
    """`members` are the rows of the members named, whether or not they have the measure."""
    is_compared = intent.extreme or intent.operation or (intent.implied & {"max", "min"} and not intent.times)
    is_combined = is_compared or intent.counted or intent.topic.is_listing
    is_wide = is_combined or intent.groups or intent.per or intent.over or "all" in intent.cues
    own = set(members.distinct(members.topic.column(SUBJECT))) if intent.topic.has_subjects else set()
    own = own or set(intent.topic.view.subjects)
    if (is_wide or intent.recency) and not (intent.times or intent.issues or intent.issue_words):
        check_subjects(intent, own, members, are_others=False)
    if not intent.names_subject and is_compared:
        others = {one for view in intent.topic.release.views.values() for one in view.subjects} - own
        check_subjects(intent, others | own if len(own) > 1 else others, members, are_others=True)


def check_subjects(intent: Intent, subjects: set[str], members: Selection, *, are_others: bool) -> None:
    """Declines where these subjects print a like table that is not in the type, or a column that may be the measure."""
    topic = intent.topic
    for stray in topic.around.strays if subjects else ():
        is_like = stray.is_like or (
            are_others and intent.is_of_prices and stray.has_same_rows and _has_prices(topic, stray.table)
        )
        if stray.subject in subjects and is_like:
            raise Shortfall(
                f"{stray.document} prints a like table that is not part of {topic.name}, so the answer could be short. "
                f"Name a {'subject' if are_others else 'period'}."
            )
    if topic.has_subjects:
        members = members.where(among(topic.column(SUBJECT), *sorted(subjects)))
    for measure in intent.measures if subjects & set(topic.view.subjects) and not intent.any_measure else ():
        if twins := _twins(measure, members, by_name=not are_others and len(topic.measures) > FEW_MEASURES):
            raise Shortfall(
                f"Some of these rows have {listed(twins)} where others have {measure.name}, and it may be the same "
                f"thing. Name a {'subject' if are_others else 'period'}."
            )


def is_part_of(short: Plan | Combination, full: Plan | Combination, release: Release) -> bool:
    """Whether two types print the same figures, and the first lacks some periods of the second's."""
    if not isinstance(short, Plan) or not isinstance(full, Plan) or short.view == full.view:
        return False
    figures = []
    for plan in (short, full):
        is_dated = any(one.name == PERIOD for one in release.views[plan.view].properties)
        if not is_dated or len(plan.values) != 1 or not plan.values[0].column:
            return False
        values = (replace(plan.values[0], aggregate=None),)
        each = Plan(plan.view, plan.links, plan.filters, (Column(plan.view, PERIOD),), values)
        figures.append(set(release.fetch(write_sql(each))))
    return figures[0] < figures[1]


def _twins(measure: Field, members: Selection, *, by_name: bool) -> list[str]:
    """Like measures that fill its gaps. One that a document prints beside it is something else."""
    topic = members.topic
    words = topic.words_of(measure)
    rivals = {one for word in words for one in RIVALS.get(word, ())} - words
    like = [
        one
        for one in topic.measures
        if one is not measure and one.about.unit == measure.about.unit and not topic.words_of(one) & rivals
        if not by_name or set(meant(one.printed)).intersection(meant(measure.printed)) - OMISSIBLE
    ]
    counts = [Value(f"c{at}", "", one.column, "count") for at, one in enumerate(like)]
    if not like or not any(in_gaps := members.where(among(measure.column, None)).fetch([], *counts)[0]):
        return []
    documents = [topic.column("_source_document")]
    each = Selection(topic).fetch(documents, Value("own", "", measure.column, "count"), *counts)
    beside = [any(row[1] and row[at + 2] for row in each) for at in range(len(like))]
    return [one.name for one, fills, stands in zip(like, in_gaps, beside, strict=True) if fills and not stands]


def _has_prices(topic: Topic, table: str) -> bool:
    views = (view for view in topic.release.views.values() if any(table in one.tables for one in view.backings))
    return any(one.role == "measure" and one.additivity == "none" for view in views for one in view.properties)
