"""Refuse a search that is too large: before a level starts if its size can be told, or else when it fills its room.

A script cannot look ahead, so no check here holds it back.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from math import comb
from typing import NamedTuple

from coherent_sql.counting.encode import MAX_CANDIDATES, Encoded
from coherent_sql.counting.roots import Pairing
from coherent_sql.engine.runner import AnyRunner, OutOfRoomError, Table
from coherent_sql.errors import LimitError

PER_LINE = 100  # the allowance grows with the input, so that size alone is never refused
ROOM_PER_CANDIDATE, ROOM_PER_LINE = 24, 100  # bytes that a search may hold beside the encoded baskets
RULE_WEIGHT = 5  # a candidate that is sure to become a rule takes the memory of this many that are only tried
SMALL_FAMILY = 1_000
LOOK_AHEAD = 30  # levels; a search that is sure to go deeper is far over any limit by then
LONGEST_NAMED = 3  # baskets


class Outlook(NamedTuple):
    """Bounds on the next level of a growth."""

    family: int  # children of one parent
    candidates: int | None  # None if they are plainly few


class TooLargeError(LimitError):
    """Its advice suits every command. One with further ways out adds them through `advising`."""

    def __init__(self, cause: str, longest: str, ways_out: Sequence[str] = ()) -> None:
        self.cause, self.longest = cause, longest
        ways = ", ".join([*ways_out, "leave out baskets with --where or items with --exclude"])
        super().__init__(f"{cause}\nThe longest baskets are {longest}. To go on, {ways}, or raise --max-candidates.")


class FilledError(TooLargeError):
    """The search was stopped under way. That takes seconds, so it is no cheap thing to try again and again."""


@contextmanager
def advising(*ways_out: str) -> Iterator[None]:
    """Add what the running command can do, such as "raise --min-count", to a refusal inside the block."""
    try:
        yield
    except TooLargeError as error:
        raise TooLargeError(error.cause, error.longest, ways_out) from None


@contextmanager
def bounded(data: Encoded) -> Iterator[Callable[[Table], Table]]:
    """Refuse whatever search in the block comes to hold too much, in memory or on disk. The block is a `scope`."""
    n_rows = data.stats.n_named_rows if data.runner.live else 0
    room = int(ROOM_PER_CANDIDATE * max(data.tuning.max_candidates, MAX_CANDIDATES) + ROOM_PER_LINE * n_rows)
    try:
        with data.runner.backend.bounded(room), data.runner.scope() as keep:
            yield keep
    except OutOfRoomError as error:
        limit = str(error) or f"{room / 1e9:.1f} GB of memory, and half of that on disk"
        raise FilledError(f"The search needs more room than it may take: {limit}.", _longest(data)) from None


def allowance(data: Encoded) -> int:
    return (data.tuning.max_candidates + PER_LINE * data.stats.n_named_rows) // data.tuning.thrift


def check_size(data: Encoded, needed: int, what: str, *, weight: int = 1) -> None:
    """Refuse `needed` of something, each of which costs as much as `weight` candidates."""
    if data.runner.live and needed > (limit := allowance(data) // weight):
        shown = f"{needed:,}" if needed < 10**15 else "more than 10^15"
        raise TooLargeError(f"The search needs {shown} {what}, over the limit of {limit:,}.", _longest(data))


def _longest(data: Encoded) -> str:
    baskets = data.runner.rows("counting/limits.longest", baskets=data.baskets, how_many=LONGEST_NAMED)
    return ", ".join(f"{tid} ({length:,} item{'s' * (length != 1)})" for tid, length in baskets)


def check_self_join(data: Encoded, table: Table, key: str, what: str, *, weight: int = 1) -> None:
    """Refuse to pair up the rows of a table that agree on the columns `key`, if there are too many such pairs."""
    if table.size is None or weight * comb(table.size, 2) > allowance(data):
        check_size(data, int(data.peek("counting/limits.self_join", 0, table=table, key=key)), what, weight=weight)


def check_first_level(pairing: Pairing, occurrences: Table, *, each_counted: bool) -> None:
    """Count how often roots and items share baskets. Two items do so from both ends, which halves the pairs.

    The sketch does not count each such co-occurrence. Only the pairs that pass cost it anything, and each of those
    takes as many co-occurrences as its root needs.
    """
    data, roots = pairing.data, pairing.roots
    if not data.runner.live:
        return
    most = data.stats.n_pairs if roots.are_items else (roots.table.size or 0) * data.stats.n_lines // 2
    if most > allowance(data) * data.tuning.thrift:  # thrift is for deep levels
        inputs = pairing.inputs | {"occurrences": occurrences, "rows": data.rows, "each_counted": each_counted}
        ((pairs,),) = data.runner.rows("counting/limits.cooccurrences", **inputs)
        check_size(data, int(pairs), "candidates from items that share a basket")


def check_growth(pairing: Pairing, nodes: Table, parents: Table, levels_left: int | None, family: int) -> Outlook:
    """Look one level ahead exactly, and further where growth is certain.

    A *family* is the children of one parent, and `family` bounds their number.
    """
    data, floor = pairing.data, pairing.roots.floor
    if not data.runner.live:
        return Outlook(family, None)
    depth = min(LOOK_AHEAD, LOOK_AHEAD if levels_left is None else levels_left + 1)
    # Until the last level, a node keeps a bitmap of at least this many words.
    words = 1 + (floor.count if data.grouped else floor.baskets(data.stats.n_baskets)) // data.runner.sql.word_bits
    most = max((nodes.size or 0) * family // 2, comb(family, min(family // 2, depth)))
    if family < SMALL_FAMILY and most * max(words, RULE_WEIGHT) <= allowance(data):
        return Outlook(family, None)  # most levels are plainly small, and then cost no statement
    children = data.runner.rows("counting/limits.families", nodes=nodes, parents=parents, depth=depth, confidence=0)
    candidates = sum(n * (rank - 1) for rank, _, n, _ in children)
    check_size(data, candidates, "candidates at its next level")
    for size in range(2, max((reach for _, reach, _, _ in children), default=0) + 1):
        # Each certain set of `size` children is counted at its last member.
        certain = sum(n * comb(rank - 1, size - 1) for rank, reach, n, _ in children if reach >= size)
        what = "candidates or more, because some baskets share very many items"
        check_size(data, certain, what, weight=words if size < depth else 1)
    if not pairing.within:  # a search within some baskets keeps only the results that hold certain items
        rules = sum(inseparable * (rank - 1) for rank, _, _, inseparable in children)
        check_size(data, rules, "results, because some items always come together", weight=RULE_WEIGHT)
    return Outlook(max((rank for rank, *_ in children), default=0), candidates)


def check_certain_rules(data: Encoded, nodes: Table, parents: Table, confidence: Fraction) -> None:
    """Refuse classic rules of any size before their itemsets are listed, if the certain ones are already too many.

    Where some children together lose so few baskets that their parent predicts them all, each of them can go on
    either side of a rule.
    """
    if (nodes.size or 0) >= SMALL_FAMILY:
        inputs = {"nodes": nodes, "parents": parents, "depth": LOOK_AHEAD, "confidence": confidence}
        rules = sum(
            n * comb(rank - 1, size - 1) * (2**size - 1)
            for rank, reach, n, _ in data.runner.rows("counting/limits.families", **inputs)
            for size in range(1, reach + 1)
        )
        check_size(data, rules, "rules or more", weight=RULE_WEIGHT)


def past_depth(runner: AnyRunner, size: int, max_size: int | None, frontier: Table) -> bool:
    """In a script with no size limit, end the unrolling with a check that nothing was left."""
    depth = runner.backend.depth
    if depth is None or max_size is not None or size <= depth:
        return False
    runner.table("counting/limits.too_deep", frontier=frontier, depth=depth)
    return True
