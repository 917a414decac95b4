"""Run a command in a process of its own, and measure what it takes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

COMMAND = Path(sys.executable).parent / "coherent-sql"
POLL_SECONDS = 0.05


class Run(NamedTuple):
    code: int
    errors: str
    seconds: float
    memory: float  # gigabytes at the peak, as is the next
    disk: float

    def __str__(self):
        return f"{self.seconds:.1f} | {self.memory:.1f} | {self.disk:.1f}"


def measured(command, timeout=None):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        spill, start, disk = Path(folder), time.perf_counter(), 0
        # Compiled templates are kept in the temporary folder too, and a usual run finds them there.
        for cache in Path(tempfile.gettempdir()).glob(f"_jinja2-cache-{os.getuid()}"):
            shutil.copytree(cache, spill / cache.name)
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | {"TMPDIR": folder})
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            with suppress(FileNotFoundError):
                disk = max(disk, sum(file.stat().st_blocks * 512 for file in spill.glob("coherent-sql-*/*")))
            if timeout and time.perf_counter() - start > timeout:
                os.kill(child.pid, 9)
            time.sleep(POLL_SECONDS)
        seconds, (_, status, usage) = time.perf_counter() - start, ended
        errors.seek(0)
        return Run(status, " ".join(errors.read().decode().split()), seconds, usage.ru_maxrss / 1e6, disk / 1e9)
