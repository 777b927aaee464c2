"""Fresh workers by fork, since importing a compiler takes seconds and a fork does not."""

from __future__ import annotations

import ctypes
import os
import signal
from pathlib import Path
from typing import NoReturn

from . import gpu

MAKE_ANOTHER = 77  # a worker's exit status, once it has told edgewise why it goes
PR_SET_PDEATHSIG = 1


def can_fork() -> bool:
    """Neither CUDA nor a library that has started threads would survive a fork."""
    return len(list(Path("/proc/self/task").iterdir())) == 1 and not gpu.has_started()


def exit_to_be_replaced() -> NoReturn:
    os._exit(MAKE_ANOTHER)


def die_as(status: int) -> NoReturn:
    if os.WIFSIGNALED(status):
        ctypes.CDLL(None).signal(os.WTERMSIG(status), None)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def fork_workers() -> None:
    """Returns in each worker, one after another. Any other end of a worker is the end of all."""
    while True:
        worker = os.fork()
        if worker == 0:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
            return
        _, status = os.waitpid(worker, 0)
        if os.waitstatus_to_exitcode(status) != MAKE_ANOTHER:
            die_as(status)
