"""Opening a workbook in a process of its own, which is watched and can be ended.

calamine holds a sheet as a full rectangle, so a file of a few kilobytes can ask for gigabytes.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import PIPE
from threading import Semaphore

import psutil

from gdcore.errors import InputError

MAX_MEMORY = 700_000_000
MAX_SECONDS = 60
_TURNS = Semaphore(2)


def run_watched(program: str, request: bytes) -> bytes:
    """The program's output. Its time counts from its own start, and not while it waits for a turn."""
    command = [sys.executable, "-P", program]
    with (
        _TURNS,
        psutil.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as child,
        ThreadPoolExecutor() as pool,
    ):
        reply, deadline = pool.submit(child.communicate, request), time.monotonic() + MAX_SECONDS
        family: list[psutil.Process] = [child]
        try:
            while wait([reply], timeout=0.02).not_done:
                with suppress(psutil.Error):  # it has just ended
                    family = [child, *child.children()]  # on Windows, a venv's python starts the real one
                    if sum(process.memory_info().rss for process in family) > MAX_MEMORY:
                        raise MemoryError
                if time.monotonic() > deadline:
                    raise InputError(f"The workbook took over {MAX_SECONDS} seconds to open. Save it as CSV.")
        finally:
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
    output, complaint = reply.result()
    if child.returncode:
        raise ChildProcessError(complaint.decode(errors="replace"))
    return bytes(output)
