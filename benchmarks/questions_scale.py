"""Times warm questions on a million facts.

    python benchmarks/questions_scale.py DEMO_KB FOLDER [--facts 1000000]

FOLDER becomes a copy of the demo's warehouse in which each site is repeated, with its provenance, under new names.
"""

import argparse
import math
import shutil
import time
from pathlib import Path

import duckdb
import msgspec

from strata.asking import Asker
from strata.querying import read_ontology
from strata_resources.store import KnowledgeBase

QUESTIONS = (
    "What was the turbidity at Northern Reservoir in March 2024?",
    "average turbidity by monitoring site in 2024",
    "average pH by year",
    "Which site had the highest average hardness in 2025?",
    "What is the highest conductivity?",
    "How many turbidity readings were above 4 NTU?",
    "average turbidity in 1999",
)
REPEATS = 5


def enlarge(demo: KnowledgeBase, kb: KnowledgeBase, facts: int) -> None:
    shutil.copyfile(demo.warehouse, kb.warehouse)
    with duckdb.connect(kb.warehouse) as db:
        ontology = read_ontology(db)
        view = max(ontology.types, key=lambda one: one.row_count)
        counts = " + ".join(f"count({one.name})" for one in view.properties if one.role == "measure")
        copies = math.ceil(facts / db.execute(f"SELECT {counts} FROM ontology.{view.name}").fetchall()[0][0])
        site = next(one.name for one in view.properties if one.semantic_type == "location")
        each, new_id = f"range(1, {copies}) AS copies(n)", "md5({0} || n)[:length({0})] AS {0}"
        for backing in view.backings:
            column = next(column for column, name in backing.columns.items() if name == site)
            renamed = f"'Station ' || (4 * n + dense_rank() OVER (ORDER BY {column})) AS {column}"
            db.execute(
                f"INSERT INTO typed.{backing.name} SELECT t.* REPLACE ({renamed}, {new_id.format('_row_id')}) "
                f"FROM typed.{backing.name} t, {each}"
            )
        db.execute(
            f"INSERT INTO provenance.cells SELECT c.* REPLACE ({new_id.format('row_id')}) "
            f"FROM provenance.cells c, {each} WHERE object_type = '{view.name}' ORDER BY c.rowid"
        )
        view.row_count *= copies
        db.execute("UPDATE catalog.ontology SET ontology = ?", [msgspec.json.encode(ontology).decode()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demo", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--facts", type=int, default=1_000_000)
    args = parser.parse_args()
    kb = KnowledgeBase.create(args.folder)
    if not kb.warehouse.exists():
        enlarge(KnowledgeBase.open(args.demo), kb, args.facts)
    asker = Asker(args.folder)
    for question in QUESTIONS:
        runs = []
        for _ in range(REPEATS + 1):
            cpu, wall = time.process_time(), time.perf_counter()
            answer = asker.ask(question)
            runs.append((1000 * (time.process_time() - cpu), 1000 * (time.perf_counter() - wall)))
        warm_cpu, warm_wall = map(min, zip(*runs[1:], strict=True))
        print(f"first {runs[0][0]:5.0f} ms CPU; warm {warm_cpu:4.0f} ms CPU, {warm_wall:4.0f} ms wall; ", end="")
        print(f"{answer.status}: {question}", flush=True)


if __name__ == "__main__":
    main()
