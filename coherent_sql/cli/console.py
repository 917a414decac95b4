"""The terminal: results on standard output; notes, progress and errors on standard error."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from coherent_sql.engine.runner import Progress, trace
from coherent_sql.errors import OutputError
from coherent_sql.report.text import printable as printable
from coherent_sql.report.text import table as table

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 0.5  # a shorter run shows no progress

_showing: list["Live"] = []  # the progress line, while it is on the screen


def note(text: str) -> None:
    """A note that cannot be written must not change the exit code."""
    _erase_progress()
    with suppress(OSError):
        print(_safe_lines(text), file=sys.stderr)


def result(text: str) -> None:
    with writing():
        sys.stdout.buffer.write(f"{_safe_lines(text)}\n".encode(sys.stdout.encoding, "backslashreplace"))


def raw_result(text: str) -> None:
    """For programs to read: JSON and SQL, which carry their own quoting."""
    with writing():
        sys.stdout.buffer.write(text.encode())


@contextmanager
def writing() -> Iterator[None]:
    """A reader that has left is no fault, and must not change the exit code. A full disk is one."""
    _erase_progress()
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise OutputError(f"Cannot write the result: {error.strerror}.") from error


def progress() -> Progress | None:
    if not sys.stderr.isatty():
        return None
    start = time.monotonic()

    def show(step: str, done: float | None) -> None:
        if (elapsed := time.monotonic() - start) > QUIET_SECONDS:
            share = "" if done is None else f" {done:.0%}"
            with suppress(OSError):  # the terminal may have gone
                _draw_progress(f"{elapsed:.0f} s  {step}{share}")

    return show


def trace_sql() -> None:
    trace.setLevel(logging.DEBUG)


@contextmanager
def session() -> Iterator[None]:
    """Show the library's notes while a command runs."""
    log, handler = logging.getLogger("coherent_sql"), _Notes()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        _erase_progress()
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)
        trace.setLevel(logging.NOTSET)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _safe_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _draw_progress(line: str) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    if not _showing:
        screen = Console(stderr=True, force_interactive=True)
        _showing.append(
            Live(console=screen, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
        )
        _showing[0].start()
    _showing[0].update(Text(line), refresh=True)


def _erase_progress() -> None:
    with suppress(OSError):
        if _showing:
            _showing.pop().stop()
