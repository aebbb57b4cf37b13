"""Narrows a scope to the periods, or a listing's dates, that a question means."""

from collections.abc import Iterator
from dataclasses import replace

from strata.asking.language.words import ENGLISH, stems
from strata.asking.linking.fields import ISSUE_DATE, PERIOD, SUBJECT
from strata.asking.linking.intent import TIME_AXES, Intent
from strata.asking.planning import periods
from strata.asking.planning.describing import in_quotes, listed
from strata.asking.planning.plan import Column, Filter, Value, among, either
from strata.asking.planning.selection import Decline, Scope, Selection, Slice, what


def is_by_date(scope: Scope, intent: Intent) -> bool:
    """A listing's rows have dates of their own, unless the question names the period of a whole listing."""
    if not any(one.is_date for one in intent.topic.labels) or (intent.topic.is_dated and not intent.topic.is_listing):
        return bool(intent.date and intent.times)
    if intent.date:
        return True
    if intent.times:
        return not all(any(periods.is_named(when, one) for one in scope.slices) for when in intent.times)
    axes = {*intent.groups, *intent.per, *intent.asked, intent.counted} & {*TIME_AXES}
    return bool(intent.recency or axes)


def in_dates(scope: Scope, intent: Intent) -> Iterator[Scope]:
    if "closing" in intent.cues:
        raise Decline(f"{intent.topic.name} lists events, and has no figure for the end of a period.", lacks_data=True)
    found = []
    for date in [intent.date] if intent.date else [one for one in intent.topic.labels if one.is_date and not one.path]:
        options = []
        for when in intent.times:
            span = periods.stretch(when)
            if span is None or not span.is_dated:
                raise Decline(f"The documents do not fix the days of “{when.text}”.", lacks_data=True)
            if when.last and when.reach == "in":
                _check_years_listed(intent, date.column, span)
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
        asked = in_quotes(when.text for when in intent.times)
        raise Decline(f"The model has no {what(intent)} for {asked}.", lacks_data=True)
    return iter(found)


def _check_years_listed(intent: Intent, date: Column, span: periods.Stretch) -> None:
    """A range of years that reaches past either end of a listing would be counted short."""
    bounds = Value("first", "", date, "min"), Value("last", "", date, "max")
    [(first, last)] = Selection(intent.topic).fetch([], *bounds) if date.view == intent.topic.name else [(None, None)]
    if first and last and span.start and span.end and (span.start.year < first.year or span.end.year > last.year):
        raise Decline(f"{intent.topic.name} runs only from {first} to {last}.", lacks_data=True)


def in_periods(scope: Scope, intent: Intent, slices: list[Slice]) -> Iterator[Scope]:
    topic = scope.selection.topic
    if not topic.is_dated:
        if intent.times or intent.recency or intent.length:
            raise Decline(f"{topic.name} has no periods.", lacks_data=True)
        yield _first_printed(scope, intent)
        return
    if topic.is_listing and not (intent.times or intent.recency):  # events add up, however long each one's period is
        yield scope
        return
    if "closing" in intent.cues:
        slices = _closing(intent, slices)
    if to_date := _to_date(intent, slices):
        yield _first_printed(scope.keeping("period", topic.column(PERIOD), to_date), intent)
        return
    options = periods.by_length(intent.times, slices, what(intent))
    if _are_samples(options, intent):
        options = {None: [one for own in options.values() for one in own]}
    for length in _lengths(options, intent):
        chosen = options[length]
        if intent.recency:
            chosen, filters = _most_recent(scope, chosen, intent)
        else:
            is_all = len(chosen) == len(scope.slices) and not intent.times
            filters = () if is_all else periods.period_filters(topic, chosen, scope.slices)
        gaps = tuple(gap for when in intent.times if (gap := periods.gaps(when, chosen)))
        is_year_end = all(one.end and (one.end.month, one.end.day) == (12, 31) for one in chosen)
        if topic.is_listing or (length in periods.POINTS and ("closing" in intent.cues or is_year_end)):
            gaps = ()  # not every day has an event, and a year's last day stands for it
        narrowed = replace(scope, selection=scope.selection.where(*filters), slices=chosen, gaps=gaps)
        yield _first_printed(narrowed, intent)


def _to_date(intent: Intent, slices: list[Slice]) -> list[Slice]:
    """A running count "in week 19" is the one for the weeks that end with it."""
    if len(intent.times) != 1 or (when := intent.times[0]).last or not when.parts.divides_year:
        return []
    is_running = intent.measures and all(one.about.additivity == "over_members" for one in intent.measures)
    is_meant = when.reach == "until" or when.text.lower().startswith("as ") or (is_running and when.reach == "in")
    last = periods.period_of(when.parts) if is_meant and not periods.matching(when, slices) else None
    return [one for one in slices if last and (one.period or "").endswith(f" to {last.label}")]


def _are_samples(options: dict[str | None, list[Slice]], intent: Intent) -> bool:
    """Levels dated by a year in one report and by a month in the next are one series, since none overlaps another."""
    is_level = intent.measures and all(one.about.additivity == "none" for one in intent.measures)
    if len(options) < 2 or not is_level or intent.is_of_prices or intent.recency or intent.length not in (None, "year"):
        return False
    every = [one for own in options.values() for one in own]
    return all(one.end for one in every) and not periods.overlap(every)


def _closing(intent: Intent, slices: list[Slice]) -> list[Slice]:
    if intent.times:
        return periods.at_end(intent.times, slices, what(intent))
    axes = {*intent.axes, intent.length} & {*TIME_AXES}
    kept = [
        one for one in slices if not axes or one.length in axes or (intent.recency and one.length in periods.POINTS)
    ]
    if not kept or not (axes or intent.recency or intent.names_issues):
        raise Decline("Name the period whose end you mean.", periods.offer(slices, what(intent)), lacks_data=True)
    return kept


def _lengths(options: dict[str | None, list[Slice]], intent: Intent) -> list[str | None]:
    if intent.length and intent.length in options:
        return [intent.length]
    axes = [one for one in TIME_AXES if one in (*intent.axes, intent.length)]
    if axes and axes[0] in options:
        return [axes[0]]
    if axes:
        finer: list[str | None] = [
            one for one in options if one in (*TIME_AXES[: TIME_AXES.index(axes[0])], *periods.POINTS)
        ]
        if intent.is_of_prices and intent.length and not intent.recency:
            _check_rate(intent)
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
    if (intent.extreme and not intent.is_of_prices) or intent.operation in ("mean", "median"):
        several = [one for one in options if sum(held.rows for held in options[one]) > 1]
        options = {one: options[one] for one in several} or options
    is_by_year = bool(intent.times) and not any(when.parts.divides_year for when in intent.times)
    if "year" in options and is_by_year and (len(intent.times) > 1 or intent.times[0].last):
        return ["year"]
    return sorted(options, key=str)


def _check_rate(intent: Intent) -> None:
    """A "monthly salary" needs a table that says so. One that says nothing gives pay by the year."""
    words = intent.topic.around.everywhere | intent.topic.words_of(intent.measures[0])
    printed = {length for length, line in ENGLISH["lengths"].items() if {length, *stems(line.split("|")[0])} & words}
    if intent.length not in (printed or {"year"}):
        raise Decline(f"The model does not give {what(intent)} by the {intent.length}.", lacks_data=True)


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
        last = max((one.end for one in scope.slices if one.subject == subject and one.end), default=None)
        if end == "latest" and length == "quarter" and not intent.times and last and own[0].end not in (None, last):
            reason = f"For the quarter that ended on {last}, the model has {what(intent)} only in a longer period."
            raise Decline(reason, lacks_data=True)
        chosen += [one for one in own if (one.year if by_year else one.period) in labels]
        whose = [among(topic.column(SUBJECT), subject)] if len(subjects) > 1 else []
        options.append((*whose, among(topic.column("period_year" if by_year else PERIOD), *labels)))
    return chosen, either(options)


def _first_printed(scope: Scope, intent: Intent) -> Scope:
    topic = scope.selection.topic
    if "first_printed" not in intent.cues or topic.view.kind != "history":
        return scope
    keys = [topic.column(ISSUE_DATE), *[topic.column(PERIOD)] * topic.is_dated]
    first = {row[1:]: row for row in reversed(scope.selection.fetch(keys))}
    options: list[tuple[Filter, ...]] = [tuple(map(among, keys, row, strict=True)) for row in first.values()]
    return replace(scope, selection=scope.selection.where(*either(options)))
