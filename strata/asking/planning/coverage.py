"""An answer about "any report" or "each company" may not leave out figures that the model holds under other names."""

from strata.asking.language.words import OMISSIBLE, RIVALS, meant
from strata.asking.linking.fields import SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import Topic
from strata.asking.planning.describing import listed
from strata.asking.planning.periods import stretch
from strata.asking.planning.plan import Value, among
from strata.asking.planning.selection import Decline, Scope, Selection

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


def check_period_coverage(intent: Intent, scope: Scope, every: Scope) -> None:
    """Subjects date their periods in their own ways, so a period that is named may pass one by."""
    if not intent.times or intent.names_issues:
        return
    if intent.topic.is_listing:
        _check_other_listings(intent)
        return
    years = {one.year for one in scope.slices}
    own = {one.subject for one in scope.slices}
    if any(isinstance(one, Field) and one.name == SUBJECT for one in intent.axes):
        near = {None, *(year + step for year in years if year for step in (-1, 0, 1))}
        if passed := sorted({str(one.subject) for one in every.slices if one.subject not in own and one.year in near}):
            raise Shortfall(f"The periods of {listed(passed)} are not quite that one. Ask about each subject's own.")
    is_over_lines = any(one not in intent.members for one in intent.topic.lines)
    if is_over_lines and (intent.extreme or intent.operation or intent.counted):
        for stray in intent.topic.around.strays:
            is_meant = stray.subject in (own - {None} or intent.topic.view.subjects) or not intent.names_subject
            if stray.is_like and is_meant and not years.isdisjoint(_years_of(intent.topic, stray.table)):
                raise Shortfall(f"{stray.document} prints a like table for then that is not in {intent.topic.name}.")


def _check_other_listings(intent: Intent) -> None:
    """An event may be dated in the year before its listing's, or the year after."""
    spans = [span for when in intent.times if (span := stretch(when))]
    for stray in intent.topic.around.strays:
        year = stray.year
        is_near = not year or any((one.first_year or year) - 1 <= year <= (one.last_year or year) + 1 for one in spans)
        if stray.is_like and is_near and stray.subject in intent.topic.view.subjects:
            raise Shortfall(f"{stray.document} prints a like table that is not in {intent.topic.name}. Name a report.")


def _years_of(topic: Topic, table: str) -> set[int | None]:
    views = [view for view in topic.release.views.values() if any(table in one.tables for one in view.backings)]
    own = (Topic(topic.release, view) for view in views if view.kind == "facts")
    rows = (Selection(one).where(among(one.column("_source_table"), table)) for one in own)
    return {one.year for selection in rows for one in selection.slices(None)} - {None}


def check_subjects(intent: Intent, subjects: set[str], members: Selection, *, are_others: bool) -> None:
    """Declines where these subjects print a like table that is not in the type, or a column that may be the measure."""
    topic = intent.topic
    for stray in topic.around.strays if subjects else ():
        is_like = stray.is_like or (are_others and intent.is_of_prices and _has_prices(topic, stray.table))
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
