"""The terminal: results on standard output; notes, progress and errors on standard error."""

import logging
import os
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from coherent_sql.engine.runner import Progress, trace
from coherent_sql.errors import OutputError

QUIET_SECONDS = 0.5  # a shorter run shows no progress
ERASE_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """Control characters as escapes, so that no item can move the cursor or recolour the screen."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def note(text: str) -> None:
    _erase_progress()
    print(_safe_lines(text), file=sys.stderr)


def result(text: str) -> None:
    with writing():
        sys.stdout.write(_safe_lines(text) + "\n")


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


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns, with numbers to the right."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    columns = []
    for k, column in enumerate(zip(*cells, strict=True)):
        widest = max(map(_width, column))
        numeric = all(not isinstance(row[k], str) for row in rows)
        padding = (" " * (widest - _width(cell)) for cell in column)
        columns.append([pad + cell if numeric else cell + pad for pad, cell in zip(padding, column, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def progress() -> Progress | None:
    if not sys.stderr.isatty():
        return None
    start = time.monotonic()

    def show(step: str, done: float | None) -> None:
        if (elapsed := time.monotonic() - start) > QUIET_SECONDS:
            share = "" if done is None else f" {done:.0%}"
            print(f"{ERASE_LINE}{elapsed:.0f} s  {step}{share}", end="", file=sys.stderr, flush=True)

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


def _erase_progress() -> None:
    if sys.stderr.isatty():
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}" if abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
