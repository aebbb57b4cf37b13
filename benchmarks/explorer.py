"""Times the explorer's routes, warm, on a KB such as the million facts that questions_scale.py leaves."""

import argparse
import time
from pathlib import Path

from starlette.testclient import TestClient

import strata
from strata.explorer.app import create_app

REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    kb = parser.parse_args().kb
    view = max(strata.model(kb).types, key=lambda one: one.row_count)
    measure = next(one.name for one in view.properties if one.role == "measure")
    [(row, table, document)] = strata.sql(
        f"SELECT _row_id, _source_table, _source_document FROM {view.name} LIMIT 1", kb
    ).rows
    selection = {"type": view.name, "measure": measure, "sort": measure, "filters": {measure: "> 1"}}
    reads = {name: {} for name in ("status", "model", "tables", "review")} | {
        "source": {"type": view.name, "row": row, "column": measure},
        "table": {"id": table},
        "page": {"document": document, "page": 1},
    }
    posts = {
        "rows": {"selection": selection},
        "lines": {"selection": selection},
        "lineage": {"through": {"object_type": view.name}},
    }
    with TestClient(create_app(kb), base_url="http://localhost/api/") as client:
        for route, arguments in (reads | posts).items():
            seconds = []
            for _ in range(1 + REPEATS):
                started = time.perf_counter()
                reply = client.post(route, json=arguments) if route in posts else client.get(route, params=arguments)
                seconds.append(time.perf_counter() - started)
                reply.raise_for_status()
            print(f"{route}: first {1000 * seconds[0]:.0f} ms, warm {1000 * min(seconds[1:]):.0f} ms", flush=True)


if __name__ == "__main__":
    main()
