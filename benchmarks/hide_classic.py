"""Edits and damage on the shared classic cases, recounted from each release, beside the public tools' scores.

python benchmarks/hide_classic.py SHARED [--seeds N]
"""

import argparse
import csv
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from coherent_sql import open_baskets

Itemset = frozenset[str]
Lines = set[tuple[int, str]]
Case = dict[str, Any]


class Result(NamedTuple):
    edits: int
    exposed: int
    itemsets_lost: int
    rules_lost: int
    rules_new: int
    least_edits: int | None = None
    least_damage: int | None = None
    seconds: float | None = None


def read_source(path: Path) -> Lines:
    separator = "," if path.suffix == ".csv" else None
    baskets = path.read_text(encoding="utf-8").splitlines()
    return {(tid, item.strip()) for tid, basket in enumerate(baskets, 1) for item in basket.split(separator) if item}


def read_release(path: Path) -> Lines:
    with path.open(encoding="utf-8", newline="") as file:
        return {(int(row["tid"]), row["item"]) for row in csv.DictReader(file) if row["item"]}


def frequent(lines: Lines, min_count: int) -> dict[Itemset, int]:
    """Eclat on bitsets. It shares no code with the product."""
    tids = defaultdict(list)
    for tid, item in lines:
        tids[item].append(tid)

    def grow(prefix: Itemset, candidates: Iterable[tuple[str, int]]) -> Iterator[tuple[Itemset, int]]:
        common = [(item, bits) for item, bits in candidates if bits.bit_count() >= min_count]
        for place, (item, bits) in enumerate(common, 1):
            yield prefix | {item}, bits.bit_count()
            yield from grow(prefix | {item}, ((other, bits & more) for other, more in common[place:]))

    singles = sorted((len(held), item) for item, held in tids.items() if len(held) >= min_count)
    return dict(grow(frozenset(), ((item, sum(1 << tid for tid in tids[item])) for _, item in singles)))


def rules(counts: dict[Itemset, int], confidence: Fraction) -> set[tuple[Itemset, Itemset]]:
    """Each as its left side and all its items."""
    return {
        (left, whole)
        for whole, n in counts.items()
        for size in range(1, len(whole))
        for left in map(frozenset, combinations(whole, size))
        if n * confidence.denominator >= counts[left] * confidence.numerator
    }


def measure(shared: Path, case: Case, given: str, method: str, seed: int) -> Result:
    """Hide the case's "itemsets" or its "rules", and score the file that is written."""
    source, confidence = shared / "data" / case["data"], Fraction(str(case["min_confidence"]))
    named = [(rule["antecedent"], rule["consequent"]) for rule in case["rules"]]
    secrets = {given: named if given == "rules" else case["itemsets"]}
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with open_baskets(source).classic_hide(
            **secrets, min_count=case["min_count"], min_confidence=confidence, method=method, margin=0, seed=seed
        ) as plan:
            plan.write(release := Path(folder, "release.csv"), keep_tids=True)
        seconds = time.perf_counter() - start
        before, after = read_source(source), read_release(release)

    old, new = (frequent(lines, case["min_count"]) for lines in (before, after))
    old_rules, new_rules = rules(old, confidence), rules(new, confidence)
    sensitive = set(map(frozenset, case["itemsets"]))
    innocent = {whole for whole in old if not any(items <= whole for items in sensitive)}
    exposed_rules = new_rules & {(frozenset(x), frozenset(x + y)) for x, y in named}
    return Result(
        edits=len(before ^ after),
        exposed=len(exposed_rules if given == "rules" else sensitive & new.keys()),
        itemsets_lost=len(innocent - new.keys()),
        rules_lost=sum(whole in innocent for _, whole in old_rules - new_rules),
        rules_new=len(new_rules - old_rules),
        least_edits=plan.audit.lower_bound,
        least_damage=plan.audit.damage_bound,
        seconds=round(seconds, 1),
    )


def show(*cells: object) -> None:
    print("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and hiding-cases/")
    parser.add_argument("--seeds", type=int, default=1, help="run `optimal` with the seeds 1 to N")
    options = parser.parse_args()
    show("data", "given", "method", *Result._fields)
    show(*["---"] * (3 + len(Result._fields)))
    for path in sorted((options.shared / "hiding-cases").glob("classic-*.json")):
        case = json.loads(path.read_text(encoding="utf-8"))
        for given in ("itemsets", "rules"):
            for method, seed in [*(("optimal", seed + 1) for seed in range(options.seeds)), ("paper", 1)]:
                show(case["data"], given, method, *measure(options.shared, case, given, method, seed))
            for tool, scores in case["peers"].items():
                if (tool == "FHSAR") == (given == "rules"):
                    figures = ["edits", f"{given}_unhidden", "itemsets_lost", "rules_lost", "rules_new"]
                    show(case["data"], given, tool, *Result(*(scores[figure] for figure in figures)))


if __name__ == "__main__":
    main()
