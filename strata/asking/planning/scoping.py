"""Settles which rows a reading is about: its members, documents, basis, unit and periods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from strata.asking.linking.intent import Intent
from strata.asking.linking.topics import BASIS, ISSUE_DATE, PERIOD, SUBJECT, Field
from strata.asking.planning import periods
from strata.asking.planning.describing import listed
from strata.asking.planning.issues import documents_of, in_history, named_documents, printed_in
from strata.asking.planning.plan import Column, Condition, Conversion, Filter, Value, among, either, present
from strata.asking.planning.selection import Decline, Selection, Slice
from strata_assets.profiles.conversion import conversion
from strata_assets.profiles.symbols import VAGUE_CURRENCIES, is_currency
from strata_assets.profiles.units import Stated

TIME_AXES = ("day", "week", "month", "quarter", "year")  # finest first


SMALLEST_AT_SCALE = Decimal("0.1")


@dataclass(frozen=True)
class Scope:
    selection: Selection
    slices: list[Slice]
    unit_column: Column | None
    date: Column | None = None  # the listing's own date that the periods were applied to
    gaps: tuple[str, ...] = ()  # parts of the periods asked for that have no rows


def what(intent: Intent) -> str:
    """The thing asked about, for a message."""
    subject = listed([one.name for one in intent.measures]) or f"row of {intent.topic.name}"
    members = [str(members[0]) for named in intent.members.values() for members in named]
    return f"{subject} ({listed(members)})" if members else subject


def scopes(intent: Intent) -> list[Scope]:
    """Several, where the question could mean periods of several lengths or any of a listing's dates."""
    selection = _members(intent)
    documents = named_documents(intent)
    if documents is None and intent.latest_issue and not intent.times:
        documents = _latest_documents(selection, intent)
    if documents is not None:
        selection = printed_in(selection, intent, documents)
    elif selection.topic.history and _wants_vintages(intent):
        selection = in_history(selection)
    units = selection.topic.companions(intent.measures[0], "unit") if intent.measures else []
    unit_column = units[0].column if units else None
    slices = selection.slices(unit_column)
    if not slices:
        raise Decline(f"The model has no {what(intent)}.", lacks_data=True)
    scope = _on_basis(_in_unit(Scope(selection, slices, unit_column), intent), intent)
    if documents and not intent.times and not intent.recency and not _is_over_time(intent):
        own = {one.covers.end for one in documents}
        if mine := [one for one in scope.slices if one.end in own and one.end]:
            return list(_in_periods(scope, intent, mine))
    try:
        return list(
            _in_dates(scope, intent) if _is_by_date(scope, intent) else _in_periods(scope, intent, scope.slices)
        )
    except Decline:
        # A bulletin's figures "on 9 June" may be dated the evening before.
        if (
            documents
            or not intent.times
            or not all(when.parts.day and not when.parts.duration for when in intent.times)
        ):
            raise
        if not all(_has_issue(intent, number) for number in range(len(intent.times))):
            raise
        return scopes(replace(intent, issues=intent.times, times=[]))


def _has_issue(intent: Intent, number: int) -> bool:
    when = intent.times[number]
    period = periods.period_of(when.parts)
    is_day = period is not None and when.last is None and when.reach == "in" and not when.parts.opens
    return is_day and period is not None and any(one.issued == period.end for one in documents_of(intent.topic))


def _members(intent: Intent) -> Selection:
    axes = [*intent.groups, *intent.per, *intent.asked, *intent.over, intent.counted]
    fields = [one for one in (*intent.members, *intent.excluded, *axes) if isinstance(one, Field)]
    selection = Selection(intent.topic, tuple(dict.fromkeys(link for one in fields for link in one.path)))
    for test, chosen in (("in", intent.members), ("not in", intent.excluded)):
        for label, named in chosen.items():
            values = tuple(dict.fromkeys(value for members in named for value in members))
            selection = selection.where(Condition(label.column, test, values))
    printed = [
        (present(one.column),)
        for measure in intent.measures
        for one in (measure, *intent.topic.companions(measure, "qualifier")[:1])
    ]
    return selection.where(*either(printed)) if printed else selection


def _is_over_time(intent: Intent) -> bool:
    return bool(intent.operation or intent.extreme or intent.groups or intent.per or intent.length or intent.counted)


def _wants_vintages(intent: Intent) -> bool:
    """ "The highest forecast for 2026 across the reports" ranges over issues, since the period is fixed."""
    if "first_printed" in intent.cues:
        return True
    if "document" in (*intent.groups, *intent.per, *intent.asked):
        return True
    is_one_period = len(intent.times) == 1 and not intent.times[0].last and intent.times[0].reach == "in"
    return (
        "document" in intent.over and is_one_period and bool(intent.extreme or intent.operation in ("mean", "median"))
    )


def _latest_documents(selection: Selection, intent: Intent) -> list | None:  # type: ignore[type-arg]
    documents = [one for one in documents_of(intent.topic) if one.issued]
    if not documents:
        raise Decline("These documents have no dates, so none is known to be the latest.")
    subjects = {one.subject for one in selection.slices(None)}
    latest = {
        one.covers.subject if None not in subjects else None: one.issued
        for one in sorted(documents, key=lambda one: str(one.issued))
    }
    return [
        one
        for one in documents
        if (subject := one.covers.subject if None not in subjects else None) in subjects
        and one.issued == latest[subject]
    ]


def _keeping(scope: Scope, name: str, column: Column, kept: list[Slice]) -> Scope:
    if len(kept) == len(scope.slices):
        return scope
    values = sorted({getattr(one, name) for one in kept}, key=str)
    return replace(scope, selection=scope.selection.where(among(column, *values)), slices=kept)


def factor(stored: str | None, measure: Field, asked: Stated | None) -> Decimal | None:
    """What a stored number is multiplied by to be in the unit and scale asked for. None if nothing does that."""
    if asked is None:
        return Decimal(1)
    if asked.unit is None:
        ratio = Decimal(1) if stored != "%" else None
    elif stored is None:
        kind = "percentage" if asked.unit == "%" else "currency" if is_currency(asked.unit) else "measurement"
        ratio = Decimal(1) if measure.about.semantic_type == kind != "measurement" or (
            kind == "currency" and measure.about.semantic_type == "number"
        ) else None  # fmt: skip
    elif is_currency(stored) and is_currency(asked.unit):
        ratio = Decimal(1) if _may_be_one_currency(stored.partition("/")[0], asked.unit.partition("/")[0]) else None
    else:
        ratio = conversion(stored, asked.unit)
    return ratio and ratio / (asked.scale or 1)


def _may_be_one_currency(one: str, other: str) -> bool:
    """A bare $ may be any dollar, and kr any krona; their codes end in D and K."""
    endings = {"$": ("D", "MXN"), "kr": ("K",), "Rs": ("R",), "¥": ("Y",)}
    pairs = ((one, other), (other, one))
    return one == other or any(sign in VAGUE_CURRENCIES and code.endswith(endings[sign]) for sign, code in pairs)


def conversion_of(scope: Scope, measure: Field, asked: Stated | None) -> Conversion:
    units = {one.unit for one in scope.slices} if scope.unit_column else {measure.about.unit}
    factors = {unit: factor(unit, measure, asked) or Decimal(1) for unit in sorted(units, key=str)}
    return Conversion(tuple(factors.items()), scope.unit_column if len(set(factors.values())) > 1 else None)


def _in_unit(scope: Scope, intent: Intent) -> Scope:
    asked = intent.unit
    if asked is None or (intent.change and asked.unit in ("%", "pp")):
        return scope
    if not intent.measures:
        raise Decline(f"A number of rows is not in {asked.printed}.")
    for measure in intent.measures:
        units = {one.unit for one in scope.slices} if scope.unit_column else {measure.about.unit}
        if not any(factor(unit, measure, asked) for unit in units):
            held = listed(sorted(filter(None, units))) or "no stated unit"
            raise Decline(f"{measure.name} is in {held}, which does not convert to {asked.printed}.", lacks_data=True)
    _check_scale(scope, intent.measures[0], asked)
    if scope.unit_column is None:
        return scope
    kept = [one for one in scope.slices if factor(one.unit, intent.measures[0], asked)]
    if len(kept) < len(scope.slices):
        scope = replace(
            scope, selection=scope.selection.noting(f"Rows whose unit is not {asked.printed} are left out.")
        )
    return _keeping(scope, "unit", scope.unit_column, kept)


def _check_scale(scope: Scope, measure: Field, asked: Stated) -> None:
    """Nobody asks in millions for a few hundred dollars, so the table's own scale was probably not read."""
    if asked.scale and measure.is_money:
        column = scope.selection.column(measure)
        [extremes] = scope.selection.fetch([], Value("high", "", column, "max"), Value("low", "", column, "min"))
        if 0 < max(abs(one or 0) for one in extremes) < asked.scale * SMALLEST_AT_SCALE:
            reason = f"Every value of {measure.name} is far below the scale asked for. Its table's scale may be unread."
            raise Decline(reason, lacks_data=True)


def _on_basis(scope: Scope, intent: Intent) -> Scope:
    """Unless the question says otherwise, it is about actual figures, at current prices where there are any."""
    topic = scope.selection.topic
    if "current_prices" in intent.cues and any(one.about.unit == "%" for one in intent.measures):
        raise Decline(f"{what(intent)} is a percentage, which has no prices.", lacks_data=True)
    basis = intent.topic.fields.get(BASIS)
    if basis is None or basis in (*intent.members, *intent.groups, *intent.asked):
        return scope
    if plain := [one for one in scope.slices if one.basis is None]:
        return _keeping(scope, "basis", topic.column(BASIS), plain)
    bases = sorted({str(one.basis) for one in scope.slices})
    if "current_prices" in intent.cues or any("forecast" in one for one in bases):
        raise Decline(f"The model has {what(intent)} only as: {listed(bases)}.", lacks_data=True)
    return replace(scope, selection=scope.selection.noting(f"These figures are at {listed(bases)}."))


def _is_by_date(scope: Scope, intent: Intent) -> bool:
    """A listing's rows have dates of their own, unless the question names the period of a whole listing."""
    if not any(one.is_date for one in intent.topic.labels) or (intent.topic.is_dated and not intent.topic.is_listing):
        return bool(intent.date and intent.times)
    if intent.date:
        return True
    if intent.times:
        return not all(any(periods.is_named(when, one) for one in scope.slices) for when in intent.times)
    axes = {*intent.groups, *intent.per, *intent.asked, intent.counted} & {*TIME_AXES}
    return bool(intent.recency or axes)


def _in_dates(scope: Scope, intent: Intent) -> Iterator[Scope]:
    found = []
    for date in [intent.date] if intent.date else [one for one in intent.topic.labels if one.is_date and not one.path]:
        options = []
        for when in intent.times:
            span = periods.stretch(when)
            if span is None or not span.is_dated:
                raise Decline(f"The documents do not fix the days of “{when.text}”.", lacks_data=True)
            options.append(periods.between(date.column, span.start, span.end))
        are_bounds = all(when.reach != "in" for when in intent.times)
        selection = scope.selection.where(*(sum(options, ()) if are_bounds else either(options)))
        if intent.recency:
            days = [day for day in selection.distinct(date.column) if day]
            if intent.recency[1] > 1 or intent.length or not days:
                raise Decline("Name the dates that you mean.")
            selection = selection.where(among(date.column, days[-1 if intent.recency[0] == "latest" else 0]))
        if selection.count():
            found.append(replace(scope, selection=selection, date=date.column))
    if not found:
        asked = listed([f"“{when.text}”" for when in intent.times])
        raise Decline(f"The model has no {what(intent)} for {asked}.", lacks_data=True)
    return iter(found)


def _in_periods(scope: Scope, intent: Intent, slices: list[Slice]) -> Iterator[Scope]:
    topic = scope.selection.topic
    if not topic.is_dated:
        if intent.times or intent.recency or intent.length:
            raise Decline(f"{topic.name} has no periods.", lacks_data=True)
        yield _first_printed(scope, intent)
        return
    options = periods.by_length(intent.times, slices, what(intent))
    for length in _lengths(options, intent):
        chosen = options[length]
        if intent.recency:
            chosen, filters = _most_recent(scope, chosen, intent)
        else:
            is_all = len(chosen) == len(scope.slices) and not intent.times
            filters = () if is_all else periods.period_filters(topic, chosen, scope.slices)
        gaps = tuple(gap for when in intent.times if (gap := periods.gaps(when, chosen)))
        narrowed = replace(scope, selection=scope.selection.where(*filters), slices=chosen, gaps=gaps)
        yield _first_printed(narrowed, intent)


def _lengths(options: dict[str | None, list[Slice]], intent: Intent) -> list[str | None]:
    if intent.length and intent.length in options:
        return [intent.length]
    axes = [
        one for one in TIME_AXES if one in (*intent.groups, *intent.per, *intent.asked, *intent.over, intent.length)
    ]
    if axes and axes[0] in options:
        return [axes[0]]
    if axes:
        finer = [one for one in options if one in (*TIME_AXES[: TIME_AXES.index(axes[0])], *periods.POINTS)]
        if not finer and None not in options:
            held = listed(sorted(map(str, options)))
            raise Decline(f"The model has {what(intent)} by {held}, not by {axes[0]}.", lacks_data=True)
        return finer or [None]
    named = [
        one for one in options if any(periods.is_named(when, held) for when in intent.times for held in options[one])
    ]
    is_divided = any(
        not any(periods.gaps(when, options[one]) for when in intent.times) for one in options if one not in named
    )
    if named and not (is_divided and (intent.extreme or intent.operation in ("mean", "median"))):
        return named
    if intent.extreme or intent.operation in ("mean", "median"):
        several = [one for one in options if sum(held.rows for held in options[one]) > 1]
        options = {one: options[one] for one in several} or options
    is_by_year = bool(intent.times) and not any(when.parts.divides_year for when in intent.times)
    if "year" in options and is_by_year and (len(intent.times) > 1 or intent.times[0].last):
        return ["year"]
    return sorted(options, key=str)


def _most_recent(scope: Scope, slices: list[Slice], intent: Intent) -> tuple[list[Slice], tuple[Filter, ...]]:
    """Each subject has its own latest period."""
    assert intent.recency is not None
    topic, (end, count) = scope.selection.topic, intent.recency
    if any(one.year is None for one in slices):
        raise Decline(f"Some periods of {what(intent)} have no date, so none is known to be the {end}.")
    length = slices[0].length
    is_one_point = length in periods.POINTS and count == 1 and not intent.operation and not intent.extreme
    by_year = intent.length == "year" and length != "year" and not is_one_point
    if intent.length not in (None, length) and not by_year and not is_one_point:
        raise Decline(f"The model has {what(intent)} by {length}. Name the {intent.length} that you mean.")
    subjects = sorted({one.subject for one in slices}, key=str)
    chosen, options = [], []
    for subject in subjects:
        own = sorted((one for one in slices if one.subject == subject), key=periods.order, reverse=end == "latest")
        labels = list(dict.fromkeys(one.year if by_year else one.period for one in own))[:count]
        if len(labels) < count:
            raise Decline(f"The model has {what(intent)} for only {len(labels)} such periods.", lacks_data=True)
        chosen += [one for one in own if (one.year if by_year else one.period) in labels]
        whose = [among(topic.column(SUBJECT), subject)] if len(subjects) > 1 else []
        options.append((*whose, among(topic.column("period_year" if by_year else PERIOD), *labels)))
    return chosen, either(options)


def _first_printed(scope: Scope, intent: Intent) -> Scope:
    topic = scope.selection.topic
    if "first_printed" not in intent.cues or topic.view.kind != "history":
        return scope
    first: dict[str | None, object] = {}
    keys = [topic.column(ISSUE_DATE), *([topic.column(PERIOD)] if topic.is_dated else [])]
    for issued, *period in scope.selection.fetch(keys):
        first.setdefault(period[0] if period else None, issued)
    options = [
        tuple(among(key, value) for key, value in zip(keys, (issued, period), strict=False))
        for period, issued in first.items()
    ]  # type: ignore[arg-type]
    return replace(scope, selection=scope.selection.where(*either(options)))
