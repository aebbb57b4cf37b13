"""An answer over several documents may not pass over one that words a member otherwise, or lacks a column."""

from dataclasses import replace

from strata.asking.language.words import OMISSIBLE, RIVALS, VAGUE, meant
from strata.asking.linking.fields import CONTEXT, SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.planning.coverage import Shortfall
from strata.asking.planning.describing import listed
from strata.asking.planning.plan import Condition, Filter, Value, among
from strata.asking.planning.selection import Selection, what

DOCUMENT = "_source_document"
FEW = 0.4  # of the documents of a series


def check_labels(intent: Intent, selection: Selection) -> None:
    """Where only the later reports print a county, a county's total over all of them is not known."""
    if not (intent.operation or intent.extreme or intent.counted or intent.groups or intent.topic.is_listing):
        return
    topic = selection.topic
    for label in dict.fromkeys([*intent.members, *intent.groups, *intent.asked, intent.counted]):
        if not isinstance(label, Field) or label.path or label.name in CONTEXT:
            continue
        if not topic.is_listing and (label.name in topic.view.key or topic.view.holds_totals):
            continue  # a key's gaps are rows of another kind
        column = selection.column(label)
        others = tuple(one for one in selection.filters if not (isinstance(one, Condition) and one.column == column))
        each = _of_own_subjects(replace(selection, filters=others), selection)
        counts = each.fetch([topic.column(DOCUMENT)], Value("labels", "", column, "count"))
        if lacking := [document for document, count in counts if not count]:
            raise Shortfall(f"No {label.name} is printed in {listed(lacking)}. Name a report that has it.")


def check_listed(intent: Intent, selection: Selection, valued: tuple[Filter, ...]) -> None:
    """A listing that lacks the measure altogether has it under another name. `valued` keeps the rows that have it."""
    topic = selection.topic
    if topic.is_listing and valued:
        document = topic.column(DOCUMENT)
        events = replace(selection, filters=tuple(one for one in selection.filters if one not in valued))
        if lacking := set(events.distinct(document)) - set(Selection(topic).where(*valued).distinct(document)):
            raise Shortfall(f"The model has no {what(intent)} from {listed(sorted(lacking))}. Name another report.")


def check_series(intent: Intent, members: Selection) -> None:
    """A table that most documents of a series print is probably in the others too, unread or in another shape."""
    topic = members.topic
    if not (intent.operation or intent.extreme or "document" in intent.axes):
        return
    subjects = members.distinct(topic.column(SUBJECT)) if topic.has_subjects else topic.view.subjects
    own = set(topic.around.document_of.values())
    kinds = {(subject, title) for _, title, *_, subject in topic.around.documents if subject in subjects}
    every = topic.release.fetch(
        "SELECT document, subject, title FROM warehouse.catalog.documents WHERE status IS DISTINCT FROM 'duplicate'"
    )
    series = {document for document, subject, title in every if (subject, title) in kinds}
    lacking = sorted(series - own)
    if 0 < len(lacking) <= FEW * len(series):
        raise Shortfall(
            f"{topic.name} has nothing from {listed(lacking)}, so the answer could be short. Name a period."
        )


def check_documents(intent: Intent, members: Selection, valued: Selection) -> None:
    """`members` are the rows of the members named, and `valued` those of them that have the measure."""
    topic = members.topic
    is_wide = intent.operation or intent.extreme or intent.axes or intent.implied & {"max", "min"}
    lines = [one for one in topic.lines if one in intent.members]
    if topic.is_listing or topic.view.holds_totals or not is_wide or not lines:
        return
    document = topic.column(DOCUMENT)
    is_of_each = "document" in intent.groups or ("document" in intent.over and intent.operation == "mean")
    if is_of_each and not topic.history:
        lacking = sorted(set(members.distinct(document)) - set(valued.distinct(document)))
        if lacking:
            raise Shortfall(f"The model has no {what(intent)} from {listed(lacking)}, which may print it otherwise.")
    every = _of_own_subjects(Selection(topic), members)
    for label in lines:
        for named in intent.members[label]:
            own = every.where(among(label.column, *named)).distinct(document)
            elsewhere = every.where(Condition(document, "not in", tuple(own))).distinct(label.column) if own else []
            for other in filter(None, elsewhere):
                if _may_be_one(str(named[0]), str(other)) and topic.never_meet(label, str(named[0]), other):
                    raise Shortfall(f"Other documents print “{other}”, which may be “{named[0]}”. Name a period.")


def _of_own_subjects(wide: Selection, narrow: Selection) -> Selection:
    if not wide.topic.has_subjects:
        return wide
    subject = wide.topic.column(SUBJECT)
    return wide.where(among(subject, *narrow.distinct(subject) or [None]))


def _may_be_one(name: str, other: str) -> bool:
    """One has every word of the other, and nothing that sets it apart."""
    short, long = sorted((set(meant(text)) - OMISSIBLE - VAGUE for text in (name, other)), key=len)
    return set() < short <= long and all(one.isalpha() and one not in RIVALS for one in long - short)
