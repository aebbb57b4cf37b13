"""What each mention says by itself: a measure, a period, a unit or an operation."""

import re

from strata.asking.language.times import When
from strata.asking.linking.fields import Field
from strata.asking.linking.sentence import Mention, Sentence
from strata_assets.profiles.context.records import Parts


def _read_spread(said: Sentence) -> None:
    """ "The difference between the highest and the lowest"."""
    kinds = [one.kind for one in said.mentions]
    is_one_set = kinds.count("measure") < 2 and kinds.count("period") < 2
    is_one_set &= all(len(named) == 1 for named in said.intent.members.values())
    is_gap = not {"difference", "more"}.isdisjoint(kinds) and (is_one_set or re.search("X&d?X", said.letters))
    if kinds.count("max") == kinds.count("min") == 1 and is_gap:
        said.intent.change = "spread"
        said.letters = said.letters.replace("X", "_")
        said.mentions = [
            one._replace(kind="light") if one.kind in ("max", "min", "difference", "more") else one
            for one in said.mentions
        ]


def read_cues(said: Sentence) -> None:
    _read_spread(said)
    intent = said.intent
    for at, mention in enumerate(said.mentions):
        intent.cues.add(mention.kind)
        match mention.kind:
            case "measure":
                intent.measures.append(mention.value)
            case "period" if said.letters[at] == "P":
                intent.times.append(mention.value)
            case "member" if mention.is_undated_period:
                label = mention.value[1][0]
                intent.times.append(When(label, Parts(event=label)))
            case "threshold":
                intent.thresholds += mention.value
            case "unit":
                _set(said, "unit", mention.value.over(intent.unit), mention, may_replace=_agrees(said, mention))
            case "length" if said.letters[at] == "l":
                # An annual average may be said to be of monthly values.
                is_mean = {"mean", "max", "min"}.intersection(one.kind for one in said.mentions) == {"mean"}
                _set(
                    said,
                    "length",
                    mention.value,
                    mention,
                    may_replace=is_mean and intent.length == "year" and len(intent.times) < 2,
                )
            case "sum" | "add" if intent.operation in (None, "sum"):
                intent.operation = "sum"
                intent.adds_measures |= said.text(mention) != "total" or said.letters[at + 1 :][:1] == "o"
            case "mean" | "median":
                if re.match("[odl#]*X", said.letters[at + 1 :]):
                    said.leave([mention])  # an average of maxima takes two steps
                _set(said, "operation", mention.kind, mention, may_replace=intent.operation == "sum")
            case "max" | "min":
                _set(said, "extreme", mention.kind, mention)
            case "rise" | "fall" | "difference" | "more" | "less":
                _set(said, "change", mention.kind, mention, may_replace=intent.change == "difference")
            case "noun" if isinstance(mention.value, Field) and mention.value.is_date:
                _set(said, "date", mention.value, mention)


def _agrees(said: Sentence, unit: Mention) -> bool:
    earlier = said.intent.unit
    return earlier is None or None in (earlier.unit, unit.value.unit) or earlier.unit == unit.value.unit


def _set(said: Sentence, name: str, value: object, mention: Mention, *, may_replace: bool = False) -> None:
    if may_replace or getattr(said.intent, name) in (None, value):
        setattr(said.intent, name, value)
    else:
        said.leave([mention])
