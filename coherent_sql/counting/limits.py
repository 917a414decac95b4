"""Refuse a search that is too large before it starts, and bound one that a script cannot watch."""

from math import comb

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import LimitError

PER_LINE = 100  # the allowance grows with the input, so that size alone is never refused
SMALL_FAMILY = 1_000
WAYS_OUT = "Lower --max-size, raise --min-count, or raise --max-candidates."


def allowance(data: Encoded) -> int:
    return data.tuning.max_candidates + PER_LINE * data.stats.n_lines


def check_size(data: Encoded, needed: int, what: str, advice: str = WAYS_OUT) -> None:
    if needed > allowance(data):
        shown = f"{needed:,}" if needed < 10**15 else "more than 10^15"
        raise LimitError(f"The search needs {shown} {what}, over the limit of {allowance(data):,}.\n{advice}")


def check_first_level(data: Encoded, roots: Table, occurrences: Table, universe: Table) -> None:
    """Count how often roots meet items in baskets; each pair of items meets from both ends."""
    longest = data.runner.rows("counting/meetings", data=data, roots=roots, occurrences=occurrences, universe=universe)
    meetings = int(longest[0][2] or 0) if longest else 0
    named = ", ".join(f"{tid} ({length:,} items)" for tid, length, _ in longest)
    advice = f"The longest baskets are {named}. Leave them out with --where, raise --min-count, or raise "
    check_size(data, meetings // 2, "candidates from items that share a basket", advice + "--max-candidates.")


def check_growth(data: Encoded, nodes: Table, parents: Table, levels_left: int | None, family: int) -> int:
    """Look one level ahead exactly, and further where growth is certain.

    `family` bounds the children of one parent. Returns that bound for the next level.
    """

    def subsets(n: int) -> int:
        return comb(n, n // 2 if levels_left is None else min(n // 2, levels_left + 1))

    # Most levels are plainly small, and then cost no statement.
    if family < SMALL_FAMILY and max((nodes.size or 0) * family // 2, subsets(family)) <= allowance(data):
        return family
    candidates, certain, family = data.runner.rows("counting/growth", nodes=nodes, parents=parents)[0]
    check_size(data, candidates, "candidates at its next level")
    check_size(data, subsets(certain), f"candidates, because some baskets share {certain:,} or more items")
    return int(family)


def past_depth(runner: AnyRunner, size: int, max_size: int | None, frontier: Table) -> bool:
    """In a script with no size limit, end the unrolling with a check that nothing was left."""
    depth = runner.backend.depth
    if depth is None or max_size is not None or size <= depth:
        return False
    runner.table("counting/too_deep", frontier=frontier, depth=depth)
    return True
