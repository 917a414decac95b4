"""Find the items that share many of a root's baskets, without visiting each item of each basket.

The items are dealt into *buckets*. A basket's *signature* has one bit for each bucket, set if the basket holds any
item of it. Adding up the signatures of a root's baskets counts all buckets at once. No item is in more of those
baskets than its bucket is, so items are counted only in the few *full* buckets, which reach the root's need.

Say that Tea needs 3 of its 4 baskets, and the buckets are A = {Eggs, Sugar}, B = {Rolls, Yogurt} and C = {Milk}.

    basket                      A  B  C
    Tea, Milk                   0  0  1
    Tea, Milk, Eggs             1  0  1
    Tea, Milk, Yogurt           0  1  1
    Tea, Milk, Rolls, Sugar     1  1  1
    sum                         2  2  4     Only C is full, so only Milk can be a partner.

Three details make this work in SQL.

- Lanes. SQL cannot add 60 columns of bits in one sum. Masking a 60-bit word down to every tenth bit leaves six
  *lanes*, each with room to count in, so one integer sum counts six buckets, and ten sums count the word.
- Chunks. A lane counts to 511, so a root with more baskets is summed in *chunks*. A bucket that meets the need
  must meet its part of the need in some chunk.
- The root's own bucket. The root sets that bit in every one of its baskets. So a signature has a second word,
  `twice`, for the buckets of which the basket holds two items or more, and the root's own bucket is read there.
"""

from dataclasses import dataclass

from coherent_sql.counting.roots import Pairing
from coherent_sql.engine.runner import Table

LEAST_SHARE = 0.06  # of its baskets that a root must need; with less, too many buckets fill by chance
GROUP_ROWS = 4  # the sums of one word take the memory of this many plain rows
LOOKUP_ROWS = 2  # and so does looking up one full bucket in one basket


@dataclass(frozen=True)
class Layout:
    """A word of a signature is added up in `lane_bits` sums. Each counts `lanes` buckets side by side."""

    lanes: int = 6
    lane_bits: int = 10
    chunk: int = 400  # baskets to a sum, on average: a lane has room for 511, and a flag
    most_words: int = 32
    headroom: int = 2  # a bucket that fills by chance should hold this many times less than the need

    @property
    def word_bits(self) -> int:
        return self.lanes * self.lane_bits

    @property
    def flag(self) -> int:
        return 1 << (self.lane_bits - 1)

    @property
    def ones(self) -> int:
        """1 in every lane."""
        return sum(1 << (lane * self.lane_bits) for lane in range(self.lanes))


LAYOUT = Layout()


def pairs(pairing: Pairing, lines: Table, occurrences: Table, width: Table) -> Table:
    """(root, item, n), where n is an upper bound. `lines` and `occurrences` may have repeats."""
    runner, roots = pairing.data.runner, pairing.roots
    inputs = pairing.inputs | {"layout": LAYOUT, "lines": lines, "occurrences": occurrences}
    inputs["buckets"] = runner.table("counting/sketch.buckets", width=width, **inputs)
    signatures = runner.sliced("counting/sketch.signatures", lines.size, **inputs)
    words = runner.table("counting/sketch.root_words", own_items=0 if roots.absent else roots.size, **inputs)
    chunks = 1 + (occurrences.size or 0) // LAYOUT.chunk // (roots.table.size or 1)
    groups = GROUP_ROWS * (words.size or 0) * chunks
    full = runner.sliced("counting/sketch.full_buckets", groups, root_words=words, signatures=signatures, **inputs)
    # Many lines are taken in slices of the baskets, and many full buckets in slices of the roots.
    by_basket = runner.slices(lines.size) > 1
    looked_up = LOOKUP_ROWS * (full.size or 0) * (occurrences.size or 0) // (roots.table.size or 1)
    rows = max(lines.size or 0, occurrences.size or 0) if by_basket else looked_up
    counts = runner.sliced("counting/sketch.item_counts", rows, full=full, by_basket=by_basket, **inputs)
    return runner.query("counting/sketch.pairs", full=full, counts=counts, sliced=by_basket)
