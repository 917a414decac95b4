"""The command line: each command is one API call and a rendering of its result."""

import gc
import os
import signal
import sys
from contextlib import suppress

INTERRUPTED = 130


def main() -> None:
    # A polite kill unwinds like Ctrl-C, so that drafts and spilled data are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(100_000)  # importing makes many objects and no garbage
    try:
        from coherent_sql.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    if code == INTERRUPTED:
        print("Interrupted.", file=sys.stderr)
    # All is written and cleaned up. Do not wait for a solver that is still running, or for Python's teardown.
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)
