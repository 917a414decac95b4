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

A bucket holds fewer lines the smaller the share of their baskets that its roots need; `bucket_share` in
counting/macros.sql says how many. Three details make this work in SQL.

- Lanes. SQL cannot add 60 columns of bits in one sum. Masking a 60-bit word down to every tenth bit leaves six
  *lanes*, each with room to count in, so one integer sum counts six buckets, and ten sums count the word.
- Chunks. A lane counts to 511, so a root with more baskets is summed in *chunks*, whose lanes are then taken apart
  and added up. Large data gets wider lanes, and so fewer chunks.
- The root's own bucket. The root sets that bit in every one of its baskets. So a signature has a second word,
  `twice`, for the buckets of which the basket holds two items or more, and the root's own bucket is read there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from coherent_sql.counting.roots import Pairing
from coherent_sql.engine.runner import AnyRunner, Table

Part = tuple[int | None, tuple[int, int]]  # one word or all, and a slice of the roots

LEAST_SHARE = 0.06  # of its baskets that a root must need; with less, too many buckets fill by chance
FEW_WORDS = 3  # on lines sorted by item, a sketch this narrow pays at any share
GROUP_ROWS = 4  # the sums of one word take the memory of this many plain rows
MOST_CHUNKS = 100_000  # of all roots; with more, their sums fall out of the cache, and wider lanes pay


@dataclass(frozen=True)
class Layout:
    """A word of a signature is added up in `lane_bits` sums. Each counts `lanes` buckets side by side."""

    lanes: int = 6
    lane_bits: int = 10
    chunk: int = 400  # baskets to a sum, on average: a lane has room for 511, and a flag
    most_words: int = 32
    headroom: float = 2  # a bucket that fills by chance should hold this many times less than the need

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

    @property
    def sums(self) -> list[str]:
        return [f"sum{shift}" for shift in range(self.lane_bits)]


LAYOUT = Layout()
WIDER = (Layout(5, 12, 1_600), Layout(4, 15, 12_800))  # words of as many bits, with lanes that count further


def pairs(pairing: Pairing, lines: Table, occurrences: Table, width: Table, words: int | None) -> Table:
    """(root, item, n) for at least the pairs that meet the need.

    `width` is (words, scale) as a table, since a script cannot read it.
    """
    data, roots, n_rows = pairing.data, pairing.roots, occurrences.size or 0
    runner = data.runner
    layout = next((layout for layout in (LAYOUT, *WIDER) if n_rows <= MOST_CHUNKS * layout.chunk), WIDER[-1])
    inputs = pairing.inputs | {"layout": layout}
    inputs["buckets"] = runner.table("counting/sketch.buckets", width=width, **inputs)
    root_words = runner.table("counting/sketch.root_words", own_items=0 if roots.absent else roots.size, **inputs)
    inputs["root_words"] = root_words
    slices = _slices(pairing, lines, occurrences)
    n_sums = (root_words.size or 0) * (1 + n_rows // layout.chunk // (roots.table.size or 1))
    # On large data, one word at a time saves more in the cache than its passes cost.
    each_word = range(words) if words and data.is_large else [None]
    full = _full_buckets(runner, slices, list(product(each_word, runner.parts(GROUP_ROWS * n_sums))), inputs)
    lookups = int(data.peek("counting/sketch.lookups", 0, full=full, roots=roots.table)) // len(slices)
    inputs |= {"full": full, "least": 1 if len(slices) > 1 else roots.floor.count}
    counts = runner.union([runner.sliced("counting/sketch.item_counts", lookups, **some, **inputs) for some in slices])
    return runner.query("counting/sketch.pairs", full=full, counts=counts, sliced=len(slices) > 1)


def _slices(pairing: Pairing, lines: Table, occurrences: Table) -> list[dict[str, Table]]:
    """What the steps read of each slice of the baskets. Signatures are made from the rows, which come by basket."""
    data = pairing.data
    each_lines = data.by_item.slices if data.by_item else data.sliced(lines)
    each_occurrences = each_lines if pairing.roots.are_items else data.sliced(occurrences)
    tables = zip(data.sliced(data.rows), each_lines, each_occurrences, strict=True)
    return [dict(zip(("rows", "lines", "occurrences"), some, strict=True)) for some in tables]


def _full_buckets(
    runner: AnyRunner, slices: Sequence[Mapping[str, Table]], parts: Sequence[Part], inputs: Mapping[str, object]
) -> Table:
    """From each slice of the baskets, for each part of the roots' words."""
    with runner.scope() as keep:
        sums: dict[Part, list[Table]] = {part: [] for part in parts}
        for some in slices:
            signatures = runner.table("counting/sketch.signatures", **some, **inputs)
            for word, part in parts:
                tables = {"signatures": signatures, **some}
                query = runner.query("counting/sketch.sums", word=word, slice=part, **tables, **inputs)
                sums[word, part].append(runner.store(query) if len(slices) > 1 else query)
            if len(slices) > 1:
                runner.drop(signatures)
        totals = [
            runner.query("counting/sketch.all_sums", sums=runner.union(each), **inputs) if len(each) > 1 else each[0]
            for each in sums.values()
        ]
        return keep(runner.union([runner.table("counting/sketch.full_buckets", sums=one, **inputs) for one in totals]))
