"""The command line: each command is one API call and a rendering of its result."""

import os
import signal
import sys

INTERRUPTED = 130


def main() -> None:
    # A polite kill unwinds like Ctrl-C, so that drafts and spilled data are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from coherent_sql.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    if code == INTERRUPTED:
        print("Interrupted.", file=sys.stderr, flush=True)
        os._exit(code)  # do not wait for a solver that is still running
    sys.exit(code)
