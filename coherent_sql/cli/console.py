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
from coherent_sql.report.text import UNLIMITED, line_width, printable, wrapped

if TYPE_CHECKING:
    from rich.live import Live

UNSEEN_SECONDS = 0.5  # a shorter run shows no progress

log = logging.getLogger("coherent_sql")
_showing: list["Live"] = []  # the progress line, while it is on the screen


def note(text: str) -> None:
    """A command's own notes go the way of the library's, so that one level silences both."""
    log.info("%s", text)


def note_width() -> int:
    """In a log, a note stays on one line."""
    return line_width(sys.stderr) if sys.stderr.isatty() else UNLIMITED


def error(text: str) -> None:
    """It is not wrapped, so that the options which it names can be copied."""
    _to_stderr(text, UNLIMITED)


def result(text: str) -> None:
    lines = _safe_lines(text, line_width(sys.stdout))
    with writing():
        sys.stdout.buffer.write(f"{lines}\n".encode(sys.stdout.encoding, "backslashreplace"))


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
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        return None
    start = time.monotonic()

    def show(step: str, done: float | None) -> None:
        if (elapsed := time.monotonic() - start) > UNSEEN_SECONDS:
            share = "" if done is None else f" {done:.0%}"
            with suppress(OSError):  # the terminal may have gone
                _draw_progress(f"{elapsed:.0f} s  {step}{share}")

    return show


def trace_sql() -> None:
    trace.setLevel(logging.DEBUG)


def silence_notes() -> None:
    log.setLevel(logging.ERROR)


@contextmanager
def session() -> Iterator[None]:
    """Show the notes while a command runs."""
    handler = _Notes()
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
        _to_stderr(record.getMessage(), UNLIMITED if record.name == trace.name else note_width())


def _to_stderr(text: str, width: int) -> None:
    """A message that cannot be written must not change the exit code."""
    _erase_progress()
    with suppress(OSError):
        print(_safe_lines(text, width), file=sys.stderr)


def _safe_lines(text: str, width: int) -> str:
    return "\n".join(part for line in text.split("\n") for part in wrapped(printable(line), width))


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
