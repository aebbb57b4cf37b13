"""Puts questions to knowledge bases, and counts the right, declined and wrong answers.

    python benchmarks/questions.py KBS [NAME...] [--corpora FOLDER] [--explain]

KBS holds a KB for each corpus, under the corpus's name. The questions are those in benchmarks/questions/, which are
model-labelled; or, with --corpora, each corpus's own questions.jsonl.
"""

import argparse
import json
import math
import time
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import Any

from strata.asking import Answer, Asker

OWN = Path(__file__).with_suffix("")
ROUNDING = 0.0051  # expected values are given to two places


def own_cases(name: str) -> Iterator[tuple[str, Any]]:
    """A line is `question -> JSON`: a value, a list of rows, or null where the corpus has no answer."""
    for line in (OWN / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            question, _, expected = line.rpartition(" -> ")
            yield question, json.loads(expected)


def corpus_cases(folder: Path) -> Iterator[tuple[str, Any]]:
    for case in map(json.loads, (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()):
        yield case["question"], case["answer"]


def is_same(cell: object, expected: object) -> bool:
    if isinstance(expected, str):
        return expected.casefold() in str(cell).casefold()
    assert isinstance(expected, int | float)
    if isinstance(cell, int | float | Decimal):
        return math.isclose(cell, expected, abs_tol=ROUNDING if isinstance(expected, float) else 0)
    return str(cell).split("-")[0] == str(expected)


def judge(answer: Answer, expected: Any) -> str:
    if answer.status != "answered":
        return "right" if expected is None else "declined"
    rows = expected if isinstance(expected, list) else [[expected]]
    if expected is None or not answer.sources or len(rows) != len(answer.rows):
        return "wrong"
    is_held = all(
        any(all(any(is_same(cell, value) for cell in row) for value in wanted) for row in answer.rows)
        for wanted in rows
    )
    return "right" if is_held else "wrong"


def score(kb: Path, cases: Iterator[tuple[str, Any]], *, explain: bool) -> Counter[str]:
    asker, outcomes, seconds = Asker(kb), Counter(right=0, declined=0, wrong=0), []
    for question, expected in cases:
        start = time.process_time()
        answer = asker.ask(question)
        seconds.append(time.process_time() - start)
        outcomes[outcome := judge(answer, expected)] += 1
        outcomes["unanswerable"] += expected is None
        if explain and outcome != "right":
            print(f"{outcome}: {question} -> {expected}\n    {answer.reason or answer.reading}")
            for one in answer.alternatives or [answer] * bool(answer.rows):
                print(
                    f"      {one.reading if one is not answer else ''} {[list(map(str, row)) for row in one.rows[:3]]}"
                )
    print(f"{kb.name}: {dict(outcomes)}, median {median(seconds) * 1000:.0f} ms of CPU", flush=True)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kbs", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--corpora", type=Path)
    parser.add_argument("--explain", action="store_true", help="list each miss")
    args = parser.parse_args()
    known = [one.stem for one in (args.corpora or OWN).iterdir() if (args.kbs / one.stem / "warehouse.duckdb").exists()]
    total: Counter[str] = Counter()
    for name in args.names or sorted(known):
        cases = corpus_cases(args.corpora / name) if args.corpora else own_cases(name)
        total.update(score(args.kbs / name, cases, explain=args.explain))
    print(f"all: {dict(total)}")


if __name__ == "__main__":
    main()
