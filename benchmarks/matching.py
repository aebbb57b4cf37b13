"""Measures column matching: its cost at scale, what each kind of evidence adds, and what confidence means.

Run it from the project's root: python -m benchmarks.matching --help
"""

import argparse
import json
import math
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, pairwise
from pathlib import Path
from statistics import fmean

from strata_assets.documents.reading import Job, read_documents
from strata_assets.matches.alignment import aligned_links
from strata_assets.matches.clustering import INTEGRATES, Link, cluster
from strata_assets.matches.columns import group_columns
from strata_assets.matches.concepts import Concept
from strata_assets.matches.decisions import Decisions
from strata_assets.matches.evidence import RULES, Rule
from strata_assets.matches.families import Family
from strata_assets.matches.gathering import gather
from strata_assets.matches.kinship import Kinships
from strata_assets.matches.matching import match, relate
from strata_assets.matches.meanings import Meanings
from strata_assets.matches.words import spelling
from strata_assets.profiles.corrections import Corrections
from strata_assets.profiles.profiling import profile_document
from strata_assets.profiles.records import DocumentProfile
from strata_assets.profiles.stored import complete_holdings, load_profiles
from strata_assets.tables.cutting import cut_tables
from strata_resources.embedder import Embedder
from strata_resources.settings import Settings
from strata_resources.store import KnowledgeBase
from tests.matches.drifting import drifting_series
from tests.profiled import document, table

type Pairs = set[frozenset[Concept]]

BANDS = (0.6, 0.7, 0.8, 0.9, 0.97, 1.001)
SERIES = range(1000, 1100)  # seeds that no test uses


@dataclass
class Case:
    documents: list[DocumentProfile]
    label_of: Callable[[Concept], object]  # None for a column that nobody labelled
    embedder: Embedder

    @cached_property
    def families(self) -> list[Family]:
        return gather(self.documents, match(self.documents, Decisions(), self.embedder).subjects)

    @cached_property
    def kinships(self) -> Kinships:
        return relate(self.families, self.embedder)

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        return {concept.id: concept for family in self.families for concept in family.concepts}

    @cached_property
    def labels(self) -> dict[Concept, object]:
        return {one: label for one in self.concepts.values() if (label := self.label_of(one)) is not None}

    def pairs(self, groups: Iterable[Iterable[Concept]]) -> Pairs:
        labelled = ([concept for concept in group if concept in self.labels] for group in groups)
        return {frozenset((a, b)) for group in labelled for a, b in combinations(group, 2) if a.family is not b.family}

    def alike(self, key: Callable[[Concept], object]) -> Pairs:
        groups = defaultdict(list)
        for concept in self.labels:
            groups[key(concept)].append(concept)
        return self.pairs(groups.values())


def web_tables(folder: Path, embedder: Embedder) -> Iterator[Case]:
    settings = Settings()
    for file in sorted(folder.glob("*/truth.json")):
        truth = json.loads(file.read_bytes())
        labels = {tuple(column): tuple(column) for column in truth.get("labelled", ())}
        labels |= {tuple(column): tuple(group[0]) for group in truth["groups"] for column in group}
        paths = sorted((file.parent / "tables").iterdir())
        read = read_documents([Job(path, settings.parsing, settings.limits) for path in paths])
        cut = (cut_tables(job.path.name, found) for job, found in read)
        yield Case([profile_document(one, Corrections()) for one in cut], partial(_by_header, labels), embedder)


def _by_header(labels: dict[tuple[str, str], object], concept: Concept) -> object:
    return labels.get((min(concept.family.documents).partition("_")[0], concept.column.printed))


def corpora(folder: Path, kbs: Path, embedder: Embedder) -> Iterator[Case]:
    for file in sorted(folder.glob("*/probes.jsonl")):
        if (kbs / file.parent.name).is_dir():
            kb = KnowledgeBase.open(kbs / file.parent.name)
            probes = [json.loads(line) for line in file.read_bytes().splitlines()]
            yield Case(load_profiles(kb, complete_holdings(kb)), partial(_by_probe, probes), embedder)


def _by_probe(probes: list[dict], concept: Concept) -> object:
    """The concept of the probes that a column prints, if they agree. Short numbers could be any column's."""
    wanted = {(p["document"], p["page"], spelling(p["printed"])): p["concept"] for p in probes if len(p["printed"]) > 3}
    found = set()
    for profile in concept.family.tables if concept.is_measure else ():
        at = [column.key for column in profile.columns].index(concept.column.key)
        cells = (profile.sources[value.source] for row in profile.rows if (value := row.values[at]))
        found |= {wanted.get((profile.document, cell.page, spelling(cell.text))) for cell in cells}
    found.discard(None)
    return found.pop() if len(found) == 1 else None


def drifting(embedder: Embedder) -> Iterator[Case]:
    for series in map(drifting_series, SERIES):
        yield Case(series.documents, lambda concept, known=series.concepts: known.get(concept.id), embedder)


def strata(case: Case, rules: tuple[Rule, ...] = RULES) -> Pairs:
    links = aligned_links(case.families, case.kinships, Decisions(), rules)
    return case.pairs(group_columns(case.concepts, links, case.kinships, Decisions()).partition.groups())


def without_vetoes(case: Case) -> Pairs:
    links = aligned_links(case.families, case.kinships, Decisions())
    return case.pairs(cluster(case.concepts, links, lambda *_: None, ()).partition.groups())


def _described(case: Case) -> tuple[dict[Concept, str], Meanings]:
    texts = {concept: f"{concept.printed}: {', '.join(concept.samples)}" for concept in case.labels}
    return texts, Meanings(case.embedder, texts.values())


def cosine_threshold(case: Case) -> Pairs:
    texts, meanings = _described(case)
    return case.pairs((a, b) for a, b in combinations(texts, 2) if meanings.similarity(texts[a], texts[b]) >= 0.75)


def mutual_top_k(case: Case) -> Pairs:
    texts, meanings = _described(case)
    near = set(meanings.mutual_neighbours(texts.values())) | {(text, text) for text in texts.values()}
    return case.pairs((a, b) for a, b in combinations(texts, 2) if tuple(sorted((texts[a], texts[b]))) in near)


METHODS: dict[str, Callable[[Case], Pairs]] = {
    "Equal headers": lambda case: case.alike(lambda concept: concept.column.printed.casefold()),
    "Cosine of 0.75 or more": cosine_threshold,
    "Mutual top-k alone": mutual_top_k,
    "Strata": strata,
    "without vetoes": without_vetoes,
    **{f"without `{out.__name__}`": partial(strata, rules=tuple(r for r in RULES if r is not out)) for out in RULES},
}


def ablation(sets: dict[str, list[Case]]) -> None:
    """Precision, recall and F1 over pairs of labelled columns, averaged over the cases."""

    def score(case: Case, method: Callable[[Case], Pairs]) -> tuple[float, float, float]:
        true, found = case.alike(case.labels.get), method(case)
        right = len(true & found)
        return right / len(found) if found else 1, right / len(true), 2 * right / (len(true) + len(found))

    scored = [[case for case in cases if case.alike(case.labels.get)] for cases in sets.values()]
    print(f"| Method | {' | '.join(sets)} |\n{'|---' * (len(sets) + 1)}|")
    for name, method in METHODS.items():
        scores = (zip(*(score(case, method) for case in cases), strict=True) for cases in scored)
        print(f"| {name} | {' | '.join(' / '.join(f'{fmean(one):.3f}' for one in each) for each in scores)} |")


def judged_groups(case: Case) -> Iterator[tuple[float, bool]]:
    """The confidence of each confirmed or queued group that has two labelled columns, and whether it is right."""
    links = aligned_links(case.families, case.kinships, Decisions())
    grouping = group_columns(case.concepts, links, case.kinships, Decisions())
    of = grouping.partition.group

    def labels(group: Iterable[Concept]) -> list[object]:
        return [case.labels[concept] for concept in group if concept in case.labels]

    for first, made in grouping.links_by_group().items():
        if len(found := labels(of(first))) > 1:
            yield min(link.confidence for link in made), len(set(found)) == 1
    for link in grouping.open:
        if (ours := labels(of(link.a))) and (theirs := labels(of(link.b))):
            yield link.confidence, len({*ours, *theirs}) == 1


def calibration(sets: dict[str, list[Case]]) -> None:
    judged = [[one for case in cases for one in judged_groups(case)] for cases in sets.values()]
    print(f"| Confidence | {' | '.join(sets)} |\n{'|---' * (len(sets) + 1)}|")
    for low, high in pairwise(BANDS):
        bands = [[right for confidence, right in each if low <= confidence < high] for each in judged]
        print(f"| {low} to {min(high, 1)} | {' | '.join(f'{sum(band)} of {len(band)}' for band in bands)} |")


def cross_encoder(sets: dict[str, list[Case]], model: str) -> None:
    """Whether a second model ranks the pairs that evidence leaves open better than their confidence does."""
    from sentence_transformers import CrossEncoder

    scorer = CrossEncoder(model)
    entailment = scorer.config.label2id.get("entailment")
    for name, cases in sets.items():
        links = [(case, x) for case in cases for x in aligned_links(case.families, case.kinships, Decisions())]
        judged = [(c, x) for c, x in links if x.confidence < INTEGRATES and x.a in c.labels and x.b in c.labels]
        cases_of = {(x.a.printed, x.b.printed): (c.labels[x.a] == c.labels[x.b], x) for c, x in judged}
        started = time.process_time()
        both_ways = [scorer.predict([pair[::step] for pair in cases_of]) for step in (1, -1)] if cases_of else [[], []]
        cost = (time.process_time() - started) / max(len(cases_of), 1)
        scores = [min(a, b) if entailment is None else min(_entailed(a, entailment), _entailed(b, entailment))
                  for a, b in zip(*both_ways, strict=True)]  # fmt: skip
        same = [right for right, _ in cases_of.values()]
        ours: list[Link[Concept]] = [link for _, link in cases_of.values()]
        print(
            f"{name}: {sum(same)} of {len(same)} open pairs are the same. AUC {_auc(scores, same):.2f} for {model} "
            f"at {1000 * cost:.0f} ms a pair, and {_auc([link.weight for link in ours], same):.2f} for the evidence."
        )


def _entailed(logits: list[float], at: int) -> float:
    return math.exp(logits[at]) / sum(map(math.exp, logits))


def _auc(scores: list[float], same: list[bool]) -> float:
    right, wrong = ([s for s, is_same in zip(scores, same, strict=True) if is_same == want] for want in (True, False))
    return fmean((a > b) + (a == b) / 2 for a in right for b in wrong) if right and wrong else math.nan


def many_series(columns: int) -> list[DocumentProfile]:
    """Series of five issues, each with ten columns, a year of comparatives and one renaming. No two share a name."""
    rng = random.Random(columns)
    vocabulary = sorted({word for word in Path(random.__file__).read_text().lower().split() if word.isalpha()})

    def phrase(length: int) -> str:
        return " ".join(rng.sample(vocabulary, length))

    documents = []
    for series in range(columns // 50):
        names, sites, title = [phrase(3) for _ in range(9)], [phrase(2).title() for _ in range(10)], phrase(4)
        figures: dict[object, int] = defaultdict(lambda: rng.randint(100, 99_999))
        for year in range(2015, 2020):
            names[rng.randrange(9)] = phrase(3)
            lines = [["@Site", "year", *names]]
            lines += [[s, y, *(figures[s, y, at] for at in range(9))] for s in sites for y in (year - 1, year)]
            profile = table("\n".join(" | ".join(map(str, line)) for line in lines), title)
            documents.append(document(f"{series}-{year}.pdf", profile, subject=f"Publisher {series}"))
    return documents


def scale(columns: int, embedder: Embedder) -> None:
    documents = many_series(columns)
    for state in ("cold, with the model's import and loading", "with its embeddings cached"):
        started = time.process_time()
        matches = match(documents, Decisions(), embedder)
        print(f"{columns} columns, {len(matches.groups)} groups, {state}: {time.process_time() - started:.1f} s CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=("scale", "ablation", "calibration", "cross-encoder"))
    parser.add_argument("--columns", type=int, default=2000, help="for scale")
    parser.add_argument("--web", type=Path, help="a folder of cases, each with tables/ and truth.json")
    parser.add_argument("--corpora", type=Path, help="a folder of corpora, each with probes.jsonl")
    parser.add_argument("--kbs", type=Path, help="their KBs, as `benchmarks/corpora.py --keep` leaves them")
    parser.add_argument("--model", default=Settings().matching.model)
    parser.add_argument("--cross-encoder", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        embedder = Embedder(options.model, Path(cache))
        if "scale" in options.measures:
            scale(options.columns, embedder)
        if options.measures == ["scale"]:
            return
        sets = {"Web tables": list(web_tables(options.web, embedder))} if options.web else {}
        sets |= {"PDF corpora": list(corpora(options.corpora, options.kbs, embedder))} if options.corpora else {}
        sets["Drifting series"] = list(drifting(embedder))
        if "ablation" in options.measures:
            ablation(sets)
        if "calibration" in options.measures:
            calibration(sets)
        if "cross-encoder" in options.measures:
            cross_encoder(sets, options.cross_encoder)


if __name__ == "__main__":
    main()
