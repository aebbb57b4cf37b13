"""Runs the pipeline in a fresh process, and reports its CPU time by stage and its peak memory."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.2


@dataclass(frozen=True)
class Cost:
    stages: dict[str, float]  # CPU seconds, worker processes and imports included
    wall: float
    megabytes: int  # the most that the process and its workers held at once

    @property
    def cpu(self) -> float:
        return sum(self.stages.values())

    def __str__(self) -> str:
        stages = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in self.stages.items())
        return f"{self.cpu:.1f} s CPU ({stages}), {self.wall:.1f} s wall, {self.megabytes} MB"


def measure_run(paths: list[Path], kb: Path) -> Cost:
    started, peak = time.monotonic(), 0
    with psutil.Popen([sys.executable, __file__, kb, *paths], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(SAMPLE_SECONDS)
        if process.returncode:
            raise SystemExit(f"The run on {kb} failed.")
        return Cost(json.loads(process.stdout.readlines()[-1]), time.monotonic() - started, peak // 1_000_000)


def _run(kb: str, *paths: str) -> None:
    import strata

    spent: Counter[str] = Counter()
    current = "start-up"

    def enter(stage: str) -> None:
        nonlocal current
        if stage != current:
            spent[current] += sum(os.times()[:4]) - spent.total()  # type: ignore[assignment]
            current = stage

    strata.run(paths, kb, lambda activity: enter(activity.stage))
    enter("")
    print(json.dumps(spent))


if __name__ == "__main__":
    _run(*sys.argv[1:])
