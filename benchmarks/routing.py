"""How many captions the router sends to their topic, and how many elsewhere.

python benchmarks/routing.py tests/declared/captions.txt
"""

import sys
import tempfile
from pathlib import Path

from strata_assets.ontology.declared.wording import Wording
from strata_resources.embedder import Embedder
from strata_resources.settings.ontology import Governance

type Topics = dict[str, list[tuple[bool, str]]]


def read_captions(path: Path) -> dict[str, Topics]:
    """For each half of the file and each topic, its captions, with whether they are on it."""
    halves: dict[str, Topics] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            topics = halves[line.strip("[]")] = {}
        elif line.startswith("="):
            captions = topics[line[2:]] = []
        elif line.startswith(("+", "-")):
            captions.append((line[0] == "+", line[2:]))
    return halves


def score(topics: Topics, wording: Wording, *, in_vietnamese: bool = False) -> tuple[list[str], list[str], list[str]]:
    """The captions routed, missed and misrouted. Each topic's first caption is its Vietnamese wording."""
    routed, missed, misrouted = list[str](), list[str](), list[str]()
    for topic, own in topics.items():
        said = own[0][1] if in_vietnamese else topic
        for other, captions in topics.items():
            for is_on_topic, caption in captions:
                is_same = wording.same(caption, said)
                if is_on_topic and other == topic:
                    (routed if is_same else missed).append(caption)
                elif is_same:
                    misrouted.append(f"{caption} -> {said}")
    return routed, missed, misrouted


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        wording = Wording(Embedder(Governance().router_model, Path(cache)))
        for half, topics in read_captions(Path(sys.argv[1])).items():
            alike = sum(not is_on_topic for own in topics.values() for is_on_topic, _ in own)
            for language in ("English", "Vietnamese"):
                routed, missed, misrouted = score(topics, wording, in_vietnamese=language == "Vietnamese")
                found = f"{len(routed)} of {len(routed) + len(missed)} routed"
                print(f"{half}, topics in {language}: {found}; {len(misrouted)} misrouted, with {alike} look-alikes")
                print(*(f"  {one}\n" for one in misrouted), sep="", end="")
