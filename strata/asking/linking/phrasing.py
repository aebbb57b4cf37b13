"""What the order of the words adds: which noun is grouped by, ranked, counted or aggregated over."""

import re

from strata.asking.language.words import VALUES
from strata.asking.linking.brackets import numbered_between
from strata.asking.linking.cues import read_cues
from strata.asking.linking.fields import Field
from strata.asking.linking.intent import End
from strata.asking.linking.leftovers import read_leftovers
from strata.asking.linking.sentence import Sentence

_NOUNS = r"(?P<nouns>[NDv]+)"
_BEFORE_NOUN = r"[mcl]*(?:\.(?=D))?"
_TO = re.compile(r" ?[-–] ?$| (?:to|through|thru) ")


def interpret(said: Sentence) -> None:
    """Fills in its intent. Each rule uses up the letters that it explains, so their order matters."""
    _read_issues(said)
    _read_members(said)
    read_cues(said)
    _read_ranges(said)
    _read_recency(said)
    _read_groups(said)
    _read_counts(said)
    _read_ranking(said)
    _read_single(said)
    _read_any(said)
    _read_sizes(said)
    read_leftovers(said)


def _read_issues(said: Sentence) -> None:
    for found in said.find(r"P(?:P*&d?P)*[cN]*D(?!N)|D[fo]{0,2}d?P(?:P*&d?P)*"):
        is_plural = said.text(said.within(found, "D")[0]).endswith("s")
        # "The reports in 2024" are no particular issue, and "did it report for 2024" has a verb.
        is_noun = re.search(r"[dAe][cmlL]*$", said.letters[: found.start()]) or found[0][0] == "P"
        times = [one.value for one in said.within(found, "P")]
        if is_noun and not (is_plural and found[0][0] == "D" and len(times) == 1):
            said.intent.issues += times
            said.use(found, "PDN")
    for found in said.find(r"(?<=[dP_A])c+D|(?<=[dP_A])c+_"):
        said.intent.issue_words |= {one.value for one in said.within(found, "c")}
    for found in said.find(r"D[n.]?#(?![mclMNDv])"):  # "report 97"
        number = said.within(found, "#")[0].value
        if number in said.intent.topic.around.document_words:
            said.intent.issue_words.add(number)
            said.use(found, "Dn#")
    for found in said.find("(?<=#)l(?=D)"):  # "the five weekly reports" may hold figures of any length
        said.letters = f"{said.letters[: found.start()]}c{said.letters[found.end() :]}"
    for found in said.find(r"Sc*[eb][ND]"):  # "the latest figure for each year" groups nothing
        said.use(found, "ebND")


def _read_members(said: Sentence) -> None:
    for found in said.find(r"![dfoN]*m(?:[&dN]*m)*"):
        for mention in said.within(found, "m"):
            label, members = mention.value
            said.intent.excluded.setdefault(label, []).append(members)
        said.use(found, "!m")
    for at, mention in enumerate(said.mentions):
        if said.letters[at] == "m" and not mention.is_undated_period:
            label, members = mention.value
            listed = said.intent.members.setdefault(label, [])
            listed += [members] * (members not in listed)


def _read_ranges(said: Sentence) -> None:
    """ "Steps 2 to 4" holds step 3, unless a change from one to the other is asked for."""
    intent, words = said.intent, said.question.words
    for found in () if intent.change else said.find("(?=(?P<pair>m[^m]?N?m))"):
        first, last = said.within(found, "m", "pair")
        label, before = first.value[0], said.question.text[: words[first.places[0]].start]
        link = said.question.text[words[first.places[-1]].end : words[last.places[0]].start]
        is_range = _TO.match(link) or (link.split()[:1] == ["and"] and re.search(r"\bbetween (\w+ )?$", before))
        if not is_range or label is not last.value[0] or label not in intent.members:
            continue
        if inner := numbered_between(intent.topic.members_of(label), str(first.value[1][0]), str(last.value[1][0])):
            intent.members[label] = list(dict.fromkeys([*intent.members[label], *((one,) for one in inner)]))
        else:
            said.leave([last])


def _read_recency(said: Sentence) -> None:
    intent = said.intent
    for found in said.find(rf"L(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}?"):
        end: End = "latest" if said.mentions[found.start()].kind == "latest" else "earliest"
        count = int(said.within(found, "#")[0].value) if found["count"] else 1
        axis = said.axis(found) if found["nouns"] else None
        if axis == "document":
            intent.issue_recency = end, count
        elif isinstance(axis, Field) and not axis.is_date and found["nouns"][0] == found[0][1]:
            said.leave([said.mentions[found.start()]])  # "the first step" is not about time
        else:
            intent.recency = end, count
            if axis in ("year", "quarter", "month", "week", "day"):
                intent.length = intent.length or str(axis)
        said.use(found, "L#" if isinstance(axis, Field) else "L#ND")


def _read_groups(said: Sentence) -> None:
    intent = said.intent
    for found in said.find(rf"(?:e(?:od#?)?{_BEFORE_NOUN}|bc*|p[cm]*){_NOUNS}(?:&[eb]?(?P<second>[NDv]+))?"):
        if found[0][0] == "b" and (_is_agent(said, found) or _picks_date(said, found)):
            continue
        axes = said.required_axis(found) + (said.required_axis(found, "second") if found["second"] else [])
        (intent.per if found[0][0] == "p" else intent.groups).extend(axes)
        intent.sizes += [(int(one.value), axis) for one in said.within(found, "#") for axis in axes]
        said.use(found, "ebp#NDv")
    if intent.operation and intent.measures:  # "the average per notice" is the plain average
        intent.per = [one for one in intent.per if one != "row"]


def _picks_date(said: Sentence, found: re.Match[str]) -> bool:
    """ "In 2022 (by notice date)" says which date is meant."""
    axis, word = said.axis(found), said.question.words[said.mentions[found.start()].places[0]]
    is_aside = said.question.text[: word.start].rstrip().endswith(("(", ","))
    is_date = axis.is_date if isinstance(axis, Field) else axis == "period" and said.intent.topic.is_listing
    return is_aside and is_date and bool(said.intent.times)


def _is_agent(said: Sentence, found: re.Match[str]) -> bool:
    """In "covered by notices", `by` groups nothing; in "issued by country", it does."""
    words, places = said.question.words, said.mentions[found.start()].places
    is_passive = len(places) == 1 and words[places[0] - 1].text.endswith("ed")
    return is_passive and any(map(said.is_plural, said.within(found, "NDv", "nouns")))


def _read_counts(said: Sentence) -> None:
    intent = said.intent
    is_number_asked = re.search(r"Q\.?dn[^M]", said.letters)
    for found in said.find(rf"[Hn]{_BEFORE_NOUN}(?:N?(?P<measure>M)|(?:od#?))?{_NOUNS}"):
        axis = said.axis(found)
        is_verb = said.text(said.mentions[found.end() - 1]).endswith("ed")  # "how many cases recorded"
        if found["measure"] and (axis != "row" or is_verb):
            continue
        if axis and not any(map(said.is_plural, said.within(found, "NDv", "nouns"))):
            continue  # "how many contract staff" counts no contracts
        *modifiers, head = said.within(found, "NDv", "nouns")
        if head.value == "row" and not is_verb and not any(map(said.is_plural, modifiers)):
            intent.counted = "row"  # "water samples" are samples
        elif axis or not intent.measures or found[0][0] == "H":
            intent.counted = next(iter(said.required_axis(found)), None)
        said.use(found, "Hn#NDv")
    for found in said.find("m&d?m") if "count" in intent.cues and not intent.operation else ():
        if said.text(said.mentions[found.start() + 1]) == "or":  # "how many in Irvine or Oakland" is one number
            intent.operation = "sum"
    for most in () if intent.measures else said.find(rf"X{_BEFORE_NOUN}{_NOUNS}"):
        if said.text(said.mentions[most.start()]) in ("most", "fewest", "least"):
            intent.counted = said.axis(most)
            said.use(most, "NDv")
    if ("H" in said.letters or is_number_asked) and not intent.counted and not intent.unit and not intent.change:
        for measure in intent.measures:
            if measure.is_money or ("H" in said.letters and measure.about.semantic_type not in ("count", "number")):
                intent.objection = f"It asks how many, but {measure.name} is not a count."


def _read_ranking(said: Sentence) -> None:
    intent = said.intent
    intent.pools_top = _pools_top(said)
    patterns = [rf"(?:W(?:od)?|Q|sA?d?)(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}(?![mM])"]
    if intent.extreme:
        patterns += [
            rf"(?:X(?P<count>#)|(?P<early>#)X){_BEFORE_NOUN}M?{_NOUNS}?",
            rf"(?P<count>#)?{_BEFORE_NOUN}{_NOUNS}(?=w\.?d?X)",
        ]
    for pattern in patterns:
        for found in said.find(pattern):
            numbers = said.within(found, "#")
            if numbers and not intent.extreme:
                continue
            axis = said.axis(found) if found["nouns"] else None
            is_of_values = all(one.value in VALUES for one in said.within(found, "v"))  # "what lead level"
            if axis or (found[0][0] in "WQ" and not is_of_values):
                intent.asked += said.required_axis(found)
            if numbers and found[0].startswith("Wod") and axis:  # "which of the three"
                intent.sizes += [(int(numbers[0].value), axis)]
            elif numbers:
                intent.top = int(numbers[0].value)
            said.use(found, "#NDv")
    for found in said.find(r"^f?W(?:[^N]{1,2}(?P<nouns>N))?") if not intent.asked else ():  # "which WHO region"
        if found["nouns"] and said.text(said.within(found, "W")[0]) == "which":
            intent.asked += said.required_axis(found)
    if "when" in intent.cues and not intent.asked:
        intent.asked.append(intent.date or "period")


def _read_single(said: Sentence) -> None:
    """ "Which company had the largest layoff" ranks rows, and not each company's sum."""
    intent = said.intent
    for found in said.find(r"[cX]c*[NmM]") if intent.extreme and intent.asked else ():
        *before, head = said.mentions[found.start() : found.end()]
        words = set(map(said.text, before))
        is_kind = head.kind == "member" or said.text(head) == "layoff"
        is_event = (is_kind and words & {"largest", "biggest", "smallest"}) or (
            "single" in words and (is_kind or head.kind == "measure")
        )
        if (head.value == "row" or (intent.topic.is_listing and is_event)) and (
            head.kind == "measure" or not said.is_plural(head)
        ):
            intent.asked.append("row")


def _read_any(said: Sentence) -> None:
    """ "The most in any year", or "in a single year", compares years and does not add them."""
    intent = said.intent
    for found in said.find(r"[fb](?P<article>[Ad])[odc#]*(?P<nouns>[ND]+)") if intent.extreme else ():
        axis, article = said.axis(found), said.text(said.mentions[found.start("article")])
        if axis is None or axis == "row" or article not in ("any", "a"):
            continue
        intent.over += [axis] * (article == "a")
        if not isinstance(axis, Field):
            intent.singly.append("period" if axis == "document" and not intent.topic.is_listing else axis)


def _pools_top(said: Sentence) -> bool:
    """ "The total of the three largest" is one number, and so is "how many did the three largest affect"."""
    top = re.search("[ofb]?d(?:X#|#X)", said.letters)
    if not top or re.search("[We]", said.letters):
        return False
    is_amount = any(one.kind in ("count", "amount") for one in said.mentions[: top.start()])
    return is_amount or bool(said.intent.operation and top[0][0] != "d")


def _read_sizes(said: Sentence) -> None:
    intent = said.intent
    for found in said.find(rf"(?<=[dAO])#[mclM]*{_NOUNS}?|[AO]o?d?{_BEFORE_NOUN}(?P<all>[NDv]+)"):
        group = "all" if found["all"] else "nouns"
        axis = said.axis(found, group) if found[group] else None
        if axis:
            intent.over.append(axis)
        intent.sizes += [(int(one.value), axis or "row") for one in said.within(found, "#")]
        said.use(found, "#NDv")
