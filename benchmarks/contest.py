"""Time several ways to one answer. Each has its own process, and they take turns."""

import multiprocessing
import re
import statistics
import time
from pathlib import Path

import psutil

MOST_MEMORY = 16 << 30
SLOW = 2  # seconds; a run that takes longer is not repeated


def peak_megabytes():
    """Of this process alone. `ru_maxrss` would start from its parent's."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) >> 10


def worker(prepare, pipe):
    """`prepare` gives what to time, and what makes its result comparable. Each request is one run."""
    run, answer = prepare()
    try:
        while pipe.recv():
            start = time.perf_counter()
            result = run()
            seconds = time.perf_counter() - start
            pipe.send((seconds, answer(result), peak_megabytes()))
            del result
    except MemoryError:
        pipe.close()


class Contestant:
    def __init__(self, name, prepare):
        context = multiprocessing.get_context("spawn")
        self.name, self.times, self.fate, self.answer = name, [], None, None
        self._pipe, other_end = context.Pipe()
        self._process = context.Process(target=worker, args=(prepare, other_end), daemon=True)
        self._process.start()
        other_end.close()

    def run(self, timeout):
        try:
            self._pipe.send(True)
            self.fate = f"over {timeout} s"
            for _ in range(timeout * 4):
                if self._pipe.poll(0.25):
                    seconds, self.answer, self.megabytes = self._pipe.recv()
                    self.fate, self.times = None, [*self.times, seconds]
                    return
                if psutil.Process(self._process.pid).memory_info().rss > MOST_MEMORY:
                    self.fate = f"over {MOST_MEMORY >> 30} GB"
                    break
        except (EOFError, OSError):
            self._process.join()
            self.fate = "crashed" if self._process.exitcode == 1 else "out of memory"
        self.stop()

    def stop(self):
        self._process.kill()

    @property
    def seconds(self):
        return statistics.median(self.times[1:] or self.times)  # the first run pays for imports

    def __str__(self):
        return f"{self.name} {self.fate or f'{self.seconds:.2f} s in {self.megabytes / 1024:.1f} GB'}"


def contest(entries, repeats, timeout):
    """The contestants, in the order of `entries`. One whose answer differs from the first one's is put out."""
    field = []
    for name, prepare in entries.items():
        field.append(one := Contestant(name, prepare))
        one.run(timeout)
        if not one.fate and not field[0].fate and one.answer != field[0].answer:
            one.fate = f"another answer {one.answer}"
        if one.fate or one.seconds >= SLOW:
            one.stop()  # its memory would crowd the others
    for _ in range(repeats):
        for one in field:
            if not one.fate and one.seconds < SLOW:
                one.run(timeout)
    for one in field:
        one.stop()
    return field


def fastest(field):
    """None if none finished."""
    return min((one for one in field if not one.fate), key=lambda one: one.seconds, default=None)
