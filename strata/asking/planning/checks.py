"""What must hold of the rows before a plan may stand. Each check raises Decline or Ambiguity, with its reason."""

from strata.asking.language.words import stem
from strata.asking.linking.fields import BASIS, CAPTION, ISSUE_DATE, OCCURRENCE, PERIOD, SUBJECT, Field
from strata.asking.planning.describing import listed
from strata.asking.planning.periods import offer, overlap
from strata.asking.planning.plan import Aggregate, Column, Summary, Value
from strata.asking.planning.rows import Rows
from strata.asking.planning.selection import ROWS, Ambiguity, Decline, what
from strata.asking.planning.totals import check_sum

NEVER_MIXED = frozenset({BASIS, CAPTION, OCCURRENCE})  # each tells apart different facts under the same labels
ADDED_ON_REQUEST = ("currency", "count", "number")
UNBROKEN = ("month", "quarter", "year")  # a bulletin or a balance has no value for most days, but these should


def check_reading(rows: Rows) -> None:
    for check in (
        _every_member_has_rows,
        _sizes_agree,
        _statistic_has_rows,
        _headings_tell_rows_apart,
        _lines_are_named,
    ):
        check(rows)


def check_signs(rows: Rows) -> None:
    """Where costs are printed as negative amounts, "the highest" may be either end."""
    if is_negative(rows) and stem("balance") not in rows.topic.words_of(rows.intent.measures[0]):
        name = rows.intent.measures[0].name
        raise Decline(f"{name} is printed as negative amounts, so either end could be meant. List them.")


def is_negative(rows: Rows) -> bool:
    measures = rows.intent.measures
    if not measures or not measures[0].is_money:
        return False
    [(highest,)] = rows.selection.fetch([], Value("high", "", rows.selection.column(measures[0]), "max"))
    return bool(highest and highest < 0)


def _every_member_has_rows(rows: Rows) -> None:
    """Or a sum would be short without showing it."""
    for label, named in rows.intent.members.items():
        held = set(rows.selection.distinct(rows.selection.column(label))) if len(named) > 1 else None
        if held and (lacking := [members[0] for members in named if held.isdisjoint(members)]):
            measures = listed([one.name for one in rows.intent.measures]) or "rows"
            raise Decline(f"The model has no {measures} for {listed(lacking)} there.", lacks_data=True)


def _sizes_agree(rows: Rows) -> None:
    """A question about "the 16 steps" is not answered from 15."""
    for size, axis in rows.intent.sizes:
        counts = [rows.selection.count()]
        is_each_row = (
            isinstance(axis, Field) and rows.intent.operation and not rows.adds and not rows.keys(rows.intent.asked)
        )
        is_mean_of_fewer = rows.intent.operation in ("mean", "median") and counts[0] < size
        if axis == "document" and size == len(rows.topic.around.documents) and not is_mean_of_fewer:
            continue
        if axis != "row" and not is_each_row:
            counts.insert(0, len(rows.selection.fetch(rows.columns([axis])[-1:], ROWS)))
        if size not in counts:
            raise Decline(f"The question speaks of {size}, but the model has {counts[0]} there.", lacks_data=True)


def _statistic_has_rows(rows: Rows) -> None:
    """One printed total is no average, and one median forecast is neither the mean nor the highest."""
    intent, topic = rows.intent, rows.intent.topic
    is_mean = intent.operation in ("mean", "median")
    if not intent.measures or not (is_mean or intent.extreme) or topic.is_listing or intent.change:
        return
    words = topic.around.everywhere.union(topic.nouns, *map(topic.words_of, intent.measures))
    is_other = (is_mean and rows.adds) or (stem("median") in words and intent.operation != "median")
    if (is_other or (intent.top or 1) > 1) and rows.selection.count() == 1:
        raise Decline(
            f"The model has one figure for {what(intent)} there, and not what it is made of.", lacks_data=True
        )


def _headings_tell_rows_apart(rows: Rows) -> None:
    """A name that is printed over some of a type's rows, but is in no column, cannot be passed over."""
    intent, topic = rows.intent, rows.intent.topic
    if intent.names_heading:
        named = [*intent.members, *intent.groups, *intent.asked, *intent.over]
        labels = {one.name for one in topic.table_members if one not in named} - {SUBJECT}
        if mixed := sorted(labels & {one.name for one in rows.varying([])}):
            reason = f"The heading that it names stands over rows of every {listed(mixed)} in {topic.name}."
            raise Decline(reason, lacks_data=True)
    for word, root in intent.captions.items():
        tables = topic.around.tables_with[root]
        is_of_documents = root in topic.around.document_words
        if not is_of_documents and not tables.issuperset(rows.selection.distinct(rows.topic.column("_source_table"))):
            reason = f"Only some tables of {topic.name} are printed under “{word}”, and no column tells them apart."
            raise Decline(reason, lacks_data=True)


def _lines_are_named(rows: Rows) -> None:
    """Where only the rows' labels say what is measured, the largest or the mean of them all means nothing."""
    intent = rows.intent
    if intent.is_unnamed and (intent.extreme or intent.operation in ("mean", "median")):
        axes = [*intent.members, *intent.axes]
        keys = rows.columns([one for one in axes if isinstance(one, Field)])
        lines = {one.name for one in rows.topic.lines}
        if varying := [one for one in rows.varying(keys) if one.name in lines]:
            raise left_open(rows, keys, varying)


def check_units(rows: Rows, keys: list[Column]) -> None:
    if rows.units and rows.units[0] in rows.varying(keys):
        units = sorted({one.unit or "no unit" for one in rows.scope.slices})
        raise Decline(f"These values are in different units ({listed(units)}). Name one, or name what is measured.")


def check_gaps(rows: Rows) -> None:
    if gaps := rows.scope.gaps:
        thing = what(rows.intent)
        reason = f"The model has no {thing} for {listed(gaps)}, so it cannot speak for the whole period."
        raise Decline(reason, offer(rows.scope.slices, thing), lacks_data=True)


def check_operation(rows: Rows, operation: Aggregate, keys: list[Column]) -> None:
    """Whether the rows that share `keys` may be made one value in this way."""
    check_units(rows, keys)
    varying = rows.varying(keys)
    if apart := _unnamed_differences(rows, operation, keys, varying):
        reason = f"The rows differ in {listed([one.name for one in apart])}, which the question does not name."
        raise Ambiguity(reason, [rows.aggregated(operation, [*keys, *apart]), rows.aggregated(operation, keys)])
    if operation == "mean" and rows.adds and not rows.topic.is_listing and not rows.intent.sizes:
        _check_what_is_averaged(rows, keys, varying)
    if operation == "sum" and varying:
        # Each subject's latest balance may have a date of its own.
        own = [rows.topic.column(SUBJECT)] if rows.intent.recency and rows.topic.has_subjects else []
        _check_additivity(rows, {one.name for one in (rows.varying([*keys, *own]) if own else varying)})
    if (
        operation == "sum"
        and len(rows.intent.measures) == 1
        and {one.column for one in rows.topic.lines} & set(varying)
    ):
        check_sum(rows, keys)
    is_by_period = any(one.name.startswith(PERIOD) for one in keys)
    if operation == "sum" or (rows.scope.slices[0].length in UNBROKEN and not is_by_period):
        check_gaps(rows)


def _check_what_is_averaged(rows: Rows, keys: list[Column], varying: list[Column]) -> None:
    """Of amounts that add, over periods, the average may be that of their totals or that of the parts."""
    intent, period = rows.intent, rows.topic.column(PERIOD)
    parts = {one.name for one in rows.topic.lines if one not in (*intent.members, *intent.over)}
    if period in varying and any(one.name in parts for one in rows.varying([*keys, period])):
        totals = rows.aggregated("sum", [*keys, period], summary=Summary("average", "mean", tuple(keys)))
        raise Ambiguity("It may average each period's total, or every row.", [totals, rows.aggregated("mean", keys)])


def _unnamed_differences(rows: Rows, operation: Aggregate, keys: list[Column], varying: list[Column]) -> list[Column]:
    intent = rows.intent
    over = rows.columns(intent.over)
    apart = [one for one in varying if one.name in NEVER_MIXED and one not in over]
    apart += [one for one in varying if one.name == SUBJECT and not may_mix_subjects(rows)]
    named = rows.columns([one for one in intent.over if isinstance(one, Field)])
    if named and (operation != "sum" or not rows.adds) and not rows.topic.is_listing and not intent.sizes:
        apart += [one for one in rows.varying([*keys, *named]) if one.name != PERIOD]
    is_over_time = len(intent.times) > 1 or any(one.last for one in intent.times) or intent.sizes or intent.recency
    if (
        intent.is_of_prices
        and operation in ("mean", "sum")
        and not is_over_time
        and all(isinstance(one, Field) for one in intent.axes)
    ):
        apart += [
            one for one in varying if one.name == PERIOD and rows.scope.slices[0].length in ("open", "year", None)
        ]
    return list(dict.fromkeys(apart))


def may_mix_subjects(rows: Rows) -> bool:
    intent = rows.intent
    accounts_for_rows = intent.sizes or (len(intent.times) > 1 and rows.selection.count() == len(intent.times))
    is_named = any(isinstance(one, Field) and one.name == SUBJECT for one in (*intent.members, *intent.over))
    return bool(accounts_for_rows) or is_named or "all" in intent.cues


def _check_additivity(rows: Rows, varying: set[str]) -> None:
    if ISSUE_DATE in varying:
        raise Decline("These are printings of the same figures, so they do not add up.")
    if PERIOD in varying and not rows.topic.is_listing and overlap(rows.scope.slices):
        raise Decline("These periods overlap, so their figures do not add up. Name one.")
    for measure in rows.intent.measures:
        about, instead = measure.about, [f"the average, highest or latest {measure.name}"]
        if about.additivity == "over_members" and PERIOD in varying:
            raise Decline(f"{measure.name} is a balance or a running count, so it does not add over time.", instead)
        if about.additivity == "none" and not ("add" in rows.intent.cues and about.semantic_type in ADDED_ON_REQUEST):
            raise Decline(f"Values of {measure.name} do not add up.", instead)


def left_open(rows: Rows, keys: list[Column], varying: list[Column]) -> Ambiguity:
    plans = [rows.each([*keys, *(rows.columns(["row"]) if rows.topic.is_listing else varying)])]
    if not any(one in rows.units or one.name in NEVER_MIXED for one in varying):
        plans.append(rows.aggregated("sum" if rows.adds_over_time else "mean", keys))
    names = listed([one.name.replace("_row_id", "row") for one in varying])
    return Ambiguity(f"There is a value for each {names}. Say which, or how to combine them.", plans)
