"""Worker processes, so that a page that hangs, crashes or fills memory takes nothing else with it.

A worker is a fresh interpreter that runs this module. Unlike multiprocessing, that neither forks a threaded parent
nor imports its main script again, and it works inside a daemonic process.
"""

import faulthandler
import gc
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from strata_resources.errors import StrataError

OUT_OF_MEMORY = 86  # a worker's exit code
OUT_OF_TIME = 1  # faulthandler's exit code
PATIENCE = 5  # a call that waits instead of working ends after this many times its seconds
WATCH_SECONDS = 0.1
YOUNG_OBJECTS = 50_000  # between collections: a page makes thousands, and frees them itself
# The workers fill the cores between them.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class WorkerLostError(StrataError):
    """The call ended its worker. The next call starts another."""


class Worker:
    """Runs one call at a time in a process that starts when first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def call(self, function: str, *arguments: object, seconds: float, megabytes: int) -> Any:
        """Calls `module:function`. It is named, not passed, so that only the worker pays for its imports."""
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        if self._stopped:
            process.kill()
        started = time.monotonic()
        try:
            pickle.dump((function, arguments, seconds, megabytes), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except EOFError, BrokenPipeError, pickle.UnpicklingError:
            code = process.wait()
            self.close()
            if code == OUT_OF_MEMORY:
                raise WorkerLostError(f"it needs more than {megabytes:,} MB (limits.memory_megabytes)") from None
            if code == -signal.SIGPROF or (code == OUT_OF_TIME and time.monotonic() - started >= seconds):
                raise WorkerLostError(f"it took more than {seconds:g} seconds (limits.page_seconds)") from None
            raise WorkerLostError(f"it crashed the reader (exit code {code})") from None
        if isinstance(answer, StrataError):
            raise answer
        return answer

    def stop(self) -> None:
        """Ends the call in progress and any later one. Safe from another thread."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve({os.getpid()})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("STRATA_DEBUG") else subprocess.DEVNULL,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )


class _Watch(threading.Thread):
    """Ends this process when it outgrows its memory or its parent is gone."""

    def __init__(self, parent: int) -> None:
        super().__init__(daemon=True)
        self.parent = parent
        self.megabytes = sys.maxsize

    def run(self) -> None:
        import psutil

        process = psutil.Process()
        while os.getppid() == self.parent and process.memory_info().rss < self.megabytes * 1_000_000:
            time.sleep(WATCH_SECONDS)
        os._exit(OUT_OF_MEMORY)


def serve(parent: int) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    gc.set_threshold(YOUNG_OBJECTS)
    watch = _Watch(parent)
    watch.start()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        name, arguments, seconds, watch.megabytes = pickle.load(sys.stdin.buffer)
        # The limit is on CPU time: a failure is stored, so it must not come of a busy machine.
        # Neither timer needs the interpreter lock, so they also end a call that is stuck in compiled code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        faulthandler.dump_traceback_later(PATIENCE * seconds, exit=True)
        answer = _answer(name, arguments)
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers)
        answers.flush()


def _answer(name: str, arguments: tuple[object, ...]) -> object:
    try:
        return pkgutil.resolve_name(name)(*arguments)
    except StrataError as error:
        return error
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return StrataError(f"the reader failed on it ({type(error).__name__}: {error})")
