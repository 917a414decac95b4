"""Find the items that share many of a root's baskets, without visiting each item of each basket.

Items are dealt into buckets, and a basket's *signature* has one bit for each bucket. Adding up the signatures of
a root's baskets counts all buckets at once. An item is in no more baskets than its bucket, so only the few full
buckets are opened.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from coherent_sql.engine.runner import Table

if TYPE_CHECKING:
    from coherent_sql.counting.meeting import Meeting

LEAST_SHARE = 0.06  # of its baskets that a root must need; with less, too many buckets fill by chance
GROUP_ROWS = 4  # the sums of one word take the memory of this many plain rows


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


def meet(meeting: "Meeting", lines: Table, occurrences: Table, width: Table) -> Table:
    """(root, item, n), where n is an upper bound. `lines` and `occurrences` may have repeats."""
    runner = meeting.data.runner
    common = {"meeting": meeting, "layout": LAYOUT, "lines": lines, "occurrences": occurrences}
    common["buckets"] = runner.table("counting/sketch/buckets", width=width, **common)
    signatures = runner.sliced("counting/sketch/signatures", lines.size, **common)
    tasks = runner.table("counting/sketch/tasks", **common)
    chunks = 1 + (occurrences.size or 0) // LAYOUT.chunk // (meeting.roots.table.size or 1)
    groups = GROUP_ROWS * (tasks.size or 0) * chunks
    full = runner.sliced("counting/sketch/full_buckets", groups, tasks=tasks, signatures=signatures, **common)
    rows = max(lines.size or 0, occurrences.size or 0)
    opened = runner.sliced("counting/sketch/opened", rows, full=full, **common)
    return runner.query("counting/sketch/met", full=full, opened=opened, sliced=runner.slices(rows) > 1)
