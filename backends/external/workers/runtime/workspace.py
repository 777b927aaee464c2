"""A worker's folder for temporary files and caches, and when the worker should be replaced."""

from __future__ import annotations

import fcntl
import itertools
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

MOST_MEMORY_GROWTH = 1 << 30
MOST_DISK_BYTES = 1 << 29
SECONDS_BETWEEN_LOOKS = 10

# Precompiled headers take seconds to build, and do not grow in number.
KEPT = "precompiled_headers"


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def bytes_under(folder: Path) -> int:
    total = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != KEPT]
        for name in files:
            with suppress(OSError):
                total += Path(parent, name).lstat().st_size
    return total


def clear(folder: Path) -> None:
    for entry in folder.iterdir():
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        elif (entry / KEPT).is_dir():
            clear(entry)
        elif entry.name != KEPT:
            shutil.rmtree(entry, ignore_errors=True)


class Workspace:
    """The first folder STEM-N that no other worker holds. It outlives the worker, to stay warm."""

    def __init__(self, stem: str) -> None:
        Path(stem).parent.mkdir(parents=True, exist_ok=True)
        for number in itertools.count():
            self.lock = Path(f"{stem}-{number}.lock").open("w")  # noqa: SIM115
            with suppress(BlockingIOError):
                fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
        self.folder = Path(f"{stem}-{number}")
        self.folder.mkdir(exist_ok=True)
        if bytes_under(self.folder) > MOST_DISK_BYTES // 2:
            clear(self.folder)
        os.environ["TMPDIR"] = tempfile.tempdir = str(self.folder)
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(self.folder / "inductor")
        os.environ["TRITON_CACHE_DIR"] = str(self.folder / "triton")
        self.settled_bytes = 0
        self.next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def needs_replacing(self) -> bool:
        """Memory counts from the first look, by which the compiler has loaded itself."""
        if time.monotonic() < self.next_look:
            return False
        self.next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self.settled_bytes = self.settled_bytes or resident_bytes()
        leaks = resident_bytes() - self.settled_bytes > MOST_MEMORY_GROWTH
        return leaks or bytes_under(self.folder) > MOST_DISK_BYTES
