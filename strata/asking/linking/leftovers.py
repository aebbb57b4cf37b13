"""The mentions that no turn of phrase has used. Each gets a meaning here, or is left unplaced."""

import re

from strata.asking.language.words import FITS, SUBJECT_NOUNS, VAGUE
from strata.asking.linking.fields import CONTEXT, Field
from strata.asking.linking.intent import Axis
from strata.asking.linking.members import BRACKET_NOUNS
from strata.asking.linking.sentence import Mention, Sentence


def read_leftovers(said: Sentence) -> None:
    _read_lists(said)
    _read_parts(said)
    _read_the_rest(said)


def _read_lists(said: Sentence) -> None:
    """Several periods or members are kept apart by "each", and added by "what was the total"."""
    intent = said.intent
    lists: list[Axis] = [label for label, named in intent.members.items() if len(named) > 1]
    lists += ["period"] * (len(intent.times) > 1)
    for found in said.find("e(?:[odN#]*(?P<next>[Pm]))?"):
        following = said.within(found, "Pm")
        if following and (following[0].kind == "period" or following[0].is_undated_period):
            is_years = not any(when.parts.divides_year or when.parts.event for when in intent.times)
            lists = ["year" if is_years else "period"]
        elif following and following[0].value[0] in lists:
            lists = [following[0].value[0]]
        if lists:
            intent.groups += lists
            said.use(found, "e")
            return
    is_one_total = bool("sum" in intent.implied and re.search(r"\b(?:was|is) (?:\S+ ){1,5}total\b", said.question.text))
    is_additive = intent.measures and all(one.about.additivity == "additive" for one in intent.measures)
    is_one_total |= bool(is_additive and re.search("O[d_]*P", said.letters))  # "over the three quarters ended"
    if is_one_total and set(lists) - set(intent.groups) and not (intent.operation or intent.extreme or intent.change):
        intent.operation = "sum"


def _read_parts(said: Sentence) -> None:
    intent = said.intent
    for found in said.find("b(?=M)") if not intent.extreme and len(intent.measures) == 1 else ():
        if said.question.words[said.mentions[found.start()].places[0] - 1].stem in intent.topic.words_of(
            intent.measures[0]
        ):
            said.leave([said.mentions[found.end()]])  # "sales by product" are not those of the line "Products"
    for found in said.find(r"b(?=[c.])"):  # "by region", where only a title has the word
        place = said.mentions[found.end()].places[0]
        is_word = said.mentions[found.end()].kind in ("context", "light") and said.question.words[place].text.islower()
        if is_word and said.letters[found.end() + 1 :][:1] not in ("M", "N", "m", "c", "_", "D"):
            is_titled = said.mentions[found.end()].kind == "context" and len(intent.measures) == 1
            intent.by_parts = is_titled and not intent.topic.lines and len(intent.topic.parts(intent.measures[0])) > 1
            said.leave([] if intent.by_parts else [said.mentions[found.end()]])


def _read_the_rest(said: Sentence) -> None:
    intent = said.intent
    for letter, mention in zip(said.letters, said.mentions, strict=True):
        if letter in "#!pe":
            said.leave([mention])
        if letter != "N" or not isinstance(mention.value, Field) or mention.value in intent.members:
            continue
        if not intent.measures and not intent.counted:
            intent.asked.append(mention.value)
        elif _may_be_a_condition(said, mention):
            said.leave([mention])
    intent.asked = list(dict.fromkeys(intent.asked))
    intent.asks_one = said.question.text.lower().startswith(("what is", "what was"))


def _may_be_a_condition(said: Sentence, noun: Mention) -> bool:
    """ "Notices that involved a union" are not all notices, nor is "their pay" how many are in its brackets."""
    topic, label = said.intent.topic, noun.value
    stems = {said.question.words[at].stem for at in noun.places}
    is_plain = stems <= VAGUE | SUBJECT_NOUNS | FITS["layoff"] | topic.row_nouns | topic.around.everywhere
    is_spoken_for = label.is_date or label in (*said.intent.axes, *said.intent.excluded, said.intent.counted)
    if label in topic.ladders:
        return stems.isdisjoint(BRACKET_NOUNS) and not is_spoken_for
    is_attribute = not label.path and label.name not in (*topic.view.key, *CONTEXT)
    return (topic.is_listing or is_attribute) and not is_plain and not is_spoken_for
