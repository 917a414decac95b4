"""Time four commands on 10 and on 100 million rows of 100,000 items, with their peak memory.

python benchmarks/scale.py [--millions 10 100]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

COMMAND = Path(sys.executable).parent / "coherent-sql"
BASKETS_PER_MILLION_ROWS = 96_000
SECRETS = ["--itemset", "3000,3001", "--itemset", "6000,6002", "--itemset", "9001,9002"]  # three of the bundles


def measured(*arguments):
    start = time.perf_counter()
    child = subprocess.Popen(
        [COMMAND, *arguments, "--memory-limit", "4GB"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = child.stderr.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed: {errors}")
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", type=int, nargs="+", default=[10, 100])
    first = {}
    print("| Command | Rows | Seconds | Times the first | Peak GB |\n" + "|---" * 5 + "|")
    for millions in parser.parse_args().millions:
        with tempfile.TemporaryDirectory() as folder:
            data = inputs.generate(
                "lines", inputs.Shape(millions * BASKETS_PER_MILLION_ROWS, 10, 100_000, 3, 0), folder
            )
            release, thresholds = f"{folder}/release.parquet", ["--min-support", "0.0001", "--min-confidence", "0.5"]
            for name, arguments in {
                "mine": ["mine", data.path, "--out", f"{folder}/coherent.parquet"],
                "classic rules": ["classic", "rules", data.path, *thresholds, "--out", f"{folder}/classic.parquet"],
                "hide": ["hide", data.path, *SECRETS, "--seed", "1", "--out", release],
                "verify": ["verify", release, *SECRETS],
            }.items():
                seconds, gigabytes = measured(*arguments)
                growth = seconds / first.setdefault(name, seconds)
                print(f"| `{name}` | {data.rows:,} | {seconds:.1f} | {growth:.1f}x | {gigabytes:.1f} |", flush=True)


if __name__ == "__main__":
    main()
