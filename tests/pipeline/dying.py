"""Runs the CLI, and fails at its Nth write to the KB: python -m tests.pipeline.dying N kill|full|cancel KB ARGUMENTS

With N of 0 it runs to the end, and prints how many writes there were.
"""

import atexit
import errno
import os
import signal
import sys

from strata.cli import main

fatal, fault, kb, *arguments = sys.argv[1:]
writes = 0


def count(event, details):
    global writes
    is_write = event in ("os.rename", "os.remove", "os.symlink", "os.link", "shutil.rmtree")
    if event == "open":
        is_write = details[2] & (os.O_WRONLY | os.O_RDWR) and details[2] & os.O_CREAT
    is_ours = is_write and any(str(detail).startswith(kb) for detail in details)
    if not is_ours or (event == "os.remove" and not os.path.lexists(details[0])):
        return
    writes += 1
    if fault == "full" and 0 < int(fatal) <= writes and event in ("open", "os.symlink", "os.link"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(details[0]))
    if fault != "full" and writes == int(fatal):
        os.kill(os.getpid(), signal.SIGKILL if fault == "kill" else signal.SIGINT)


sys.addaudithook(count)
atexit.register(lambda: print(f"writes: {writes}"))
main([*arguments, "--kb", kb])
