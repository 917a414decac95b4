"""Run seeded searches of the public sets at thresholds down to absurd ones. Each must answer or be refused in time.

python benchmarks/runaway.py FOLDER [--runs 60] [--seed 1]
"""

import argparse
import random
import sys
from pathlib import Path

from process import COMMAND, measured

SECONDS, GIGABYTES = 20, 2
BASKETS = {
    "chess.dat": 3_196,
    "mushroom.dat": 8_124,
    "connect.dat.gz": 67_557,
    "groceries.csv": 9_835,
    "retail.dat": 88_162,
    "T10I4D100K.dat": 100_000,
    "online_retail.parquet": 25_900,
}
KNOWN = [
    "classic rules online_retail.parquet --top 10 --min-count 20 --sort lift",
    "classic itemsets chess.dat --min-support 0.1 --maximal",
    "classic rules connect.dat.gz --min-support 0.7 --min-confidence 0.9",
    "classic itemsets chess.dat --min-support 0.1 --maximal --memory-limit 500MB",
]


def drawn(chance):
    name = chance.choice(list(BASKETS))
    count = f"--min-count {round(BASKETS[name] ** chance.uniform(0.1, 1))}"
    sort = f"--sort {chance.choice(['scd', 'n_both', 'confidence', 'lift', 'leverage', 'p_value'])}"
    size, top = chance.choice(["", "", "--max-size 2", "--max-size 4"]), chance.choice(["", "--top 10"])
    return chance.choice(
        [
            f"mine {name} {count} {size} {top} {sort} {chance.choice(['', '--negative', '--search levelwise'])}",
            f"classic rules {name} {count} --min-confidence {chance.choice([0.1, 0.5, 0.9])} {size} {top} {sort}",
            f"classic itemsets {name} {count} {size} {top} {chance.choice(['', '--closed', '--maximal'])}",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, missed = random.Random(options.seed), 0
    print("| Search | End | Seconds | Peak GB | Disk GB |\n" + "|---" * 5 + "|")
    for search in [*KNOWN * (options.seed == 1), *(drawn(chance) for _ in range(options.runs))]:
        words = search.split()
        run = measured([COMMAND, *(options.folder / word if word in BASKETS else word for word in words)], 2 * SECONDS)
        end = "answer" if not run.code else "refused" if "To go on" in run.errors else f"failed: {run.errors[-200:]}"
        over = run.seconds > SECONDS or max(run.memory, run.disk) > GIGABYTES or end.startswith("failed")
        missed += over
        print(f"| `{' '.join(words)}` | {end}{', over' * over} | {run} |", flush=True)
    sys.exit(f"{missed} searches went over {SECONDS} s or {GIGABYTES} GB." if missed else 0)


if __name__ == "__main__":
    main()
