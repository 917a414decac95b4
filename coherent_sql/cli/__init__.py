"""The command line: each command is one API call and a rendering of its result."""

import gc
import os
import signal
import sys
from contextlib import suppress

INTERRUPTED = 130
STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


def main() -> None:
    _open_closed_streams()
    for stop in STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, _interrupt)
    gc.set_threshold(100_000)  # importing makes many objects and no garbage
    message = ""
    try:
        from coherent_sql.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    except MemoryError:
        code, message = 2, "Error: Out of memory. Give a lower --memory-limit, or ask for a smaller result.\n"
    except Exception as error:  # Python would exit with 1, which says that a secret is exposed
        if sys.flags.dev_mode:
            raise
        code, message = 2, f"Error: coherent-sql failed with {error!r:.300}. PYTHONDEVMODE=1 shows where.\n"
    with suppress(OSError):
        sys.stdout.flush()
    with suppress(OSError):
        print("Interrupted.\n" if code == INTERRUPTED else message, end="", file=sys.stderr, flush=True)
    # All is written and cleaned up. Do not wait for a solver that is still running, or for Python's teardown.
    os._exit(code)


def _interrupt(*_: object) -> None:
    """Unwind like Ctrl-C, so that drafts and copies are removed. A closing terminal signals twice."""
    for stop in STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _open_closed_streams() -> None:
    """Otherwise the next file to be opened would take a closed stream's number, and be written to."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
