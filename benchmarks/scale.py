"""Time whole commands on large generated sources, with their peak memory and temporary disk.

python benchmarks/scale.py [--millions 10 100 1000] [--shapes plain "text ids"] [--against OTHER/coherent-sql]
"""

import argparse
import sys
import tempfile

import inputs
from process import COMMAND, measured

SECRETS = ["--itemset", "3000,3001", "--itemset", "6000,6002", "--itemset", "9001,9002"]  # three bundles of "plain"
JOBS = ["mine", "classic", "hide"]


def arguments(job, data):
    return {
        "mine": ["mine", data.path],
        "classic": ["classic", "rules", data.path, f"--min-count={data.min_count}", "--min-confidence=0.5"],
        "hide": ["hide", data.path, *SECRETS, "--seed", "1"],
    }[job]


def run(command, words, memory_limit):
    with tempfile.TemporaryDirectory() as folder:
        ran = measured([command, *words, "--out", f"{folder}/out.parquet", "--memory-limit", memory_limit])
    if ran.code:
        sys.exit(f"{words[0]} failed after {ran.seconds:.0f} s: {ran.errors}")
    return ran


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--shapes", nargs="+", choices=inputs.MILLION_LINES, default=["plain"])
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--memory-limit", default="8GB")
    parser.add_argument("--against", metavar="COMMAND", help="another installed version, to compare with")
    options = parser.parse_args()
    print("| Job | Data | Lines | Seconds | Peak GB | Disk GB | Lead |\n" + "|---" * 7 + "|")
    for millions in options.millions:
        for shape in options.shapes:
            with tempfile.TemporaryDirectory() as folder:
                data = inputs.large(shape, millions, folder)
                for job in (job for job in options.jobs if job != "hide" or shape == "plain"):
                    ours = run(COMMAND, arguments(job, data), options.memory_limit)
                    other = options.against and run(options.against, arguments(job, data), options.memory_limit)
                    lead = f"{other.seconds / ours.seconds:.2f}x" if other else ""
                    print(f"| {job} | {shape} | {data.rows:,} | {ours} | {lead} |", flush=True)


if __name__ == "__main__":
    main()
