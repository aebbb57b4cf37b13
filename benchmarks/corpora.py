"""Prints scores, CPU time by stage and peak memory for a folder of corpora, each built cold.

A corpus is a folder with pdfs/, source.json, probes.jsonl and questions.jsonl.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from measuring import measure_run

MINERU_FLASH = """
import sys, mineru.parser, mineru.render
for path in sys.argv[1:]:
    mineru.render.render_content_list(mineru.parser.parse(path, tier="flash").middle_json)
"""


def scored(*command: str | Path) -> dict[str, float]:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: value for name, value in json.loads(printed).items() if name not in ("corpus", "probes")}


def score(corpus: Path, kb: Path, scorers: Path, *, questions: bool) -> dict[str, float]:
    scores = scored(scorers / "score_corpus.py", corpus, kb / "warehouse.duckdb")
    if questions:
        scores |= scored(sys.executable, scorers / "score_questions.py", corpus, kb)
    print(f"  {corpus.name}: " + ", ".join(f"{name} {value}" for name, value in scores.items()), flush=True)
    return scores


def mineru_seconds(folders: list[Path]) -> float:
    before = sum(os.times()[2:4])
    pdfs = [pdf for folder in folders for pdf in sorted(folder.glob("*.pdf"))]
    subprocess.run([sys.executable, "-c", MINERU_FLASH, *pdfs], check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--scorers", type=Path, help="the folder with score_corpus.py (default: bench/ beside CORPORA)")
    parser.add_argument("--together", action="store_true", help="put all corpora in one KB")
    parser.add_argument("--questions", action="store_true", help="score `strata ask` too")
    parser.add_argument("--mineru", action="store_true", help="leave out corpora with scans, and time MinerU flash too")
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the KBs in")
    options = parser.parse_args()
    corpora = [source.parent for source in sorted(options.corpora.glob("*/source.json"))]
    if options.mineru:
        corpora = [one for one in corpora if not json.loads((one / "source.json").read_bytes()).get("scanned")]
    groups = {"together": corpora} if options.together else {corpus.name: [corpus] for corpus in corpora}
    scorers, scores, cpu = options.scorers or options.corpora.parent / "bench", [], 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for name, group in groups.items():
            kb = (options.keep or Path(scratch)) / name
            cost = measure_run([corpus / "pdfs" for corpus in group], kb)
            cpu += cost.cpu
            print(f"{name}: {cost}", flush=True)
            scores += [score(corpus, kb, scorers, questions=options.questions) for corpus in group]
    means = {name: fmean(one[name] for one in scores) for name in ("found", "placed", "replays", "unified", "correct")}
    print("mean: " + ", ".join(f"{name} {value:.3f}" for name, value in means.items()))
    if options.questions:
        print(", ".join(f"{sum(one[name] for one in scores)} {name}" for name in ("right", "declined", "wrong")))
    if options.mineru:
        peer = mineru_seconds([corpus / "pdfs" for corpus in corpora])
        print(f"Strata, all stages: {cpu:.1f} s. MinerU flash, parsing: {peer:.1f} s. Ratio {cpu / peer:.2f}.")


if __name__ == "__main__":
    main()
