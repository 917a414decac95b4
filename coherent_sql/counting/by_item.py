"""The lines of a large, sparse source, sorted by item.

Its bitmaps would hold about one basket to a word, and a search soon drops most items. So the lines are counted as they
are, and only the items that are left get bitmaps. In this order repeats stand together, and whatever is added up for an
item stays in the cache.
"""

from itertools import pairwise, product

from coherent_sql.engine.runner import AnyRunner, Table

Piece = tuple[int, int]  # a range of item ids

PIECES = 5  # to a full slice; a piece is sorted or aggregated within the cache


class ByItem:
    def __init__(self, runner: AnyRunner, names: Table, rows: list[Table]) -> None:
        """`rows` has each slice of the baskets, as (t, i)."""
        self._runner, self._names = runner, names
        self._rows_per_piece = len(rows) * (runner.backend.slice_rows or 0) // PIECES + 1
        pieces = self._pieces(names)
        self.slices = [
            runner.stacked(runner.query("counting/by_item.lines", rows=some, piece=piece) for piece in pieces)
            for some in rows
        ]
        self.lines = runner.union(self.slices)  # (t, i), each once
        self._made: list[tuple[Table, Table]] = []  # some items (i), and their bitmaps

    def covers(self, items: Table) -> Table:
        """(id, block, bits) for some items (i), and for those that were asked for before."""
        runner, covered = self._runner, [some for some, _ in self._made]
        new = runner.table("counting/by_item.uncovered", names=self._names, items=items, covered=covered)
        if new.empty and self._made:
            runner.drop(new)
        else:
            words = (self._words(lines, piece, new) for lines, piece in product(self.slices, self._pieces(new)))
            self._made.append((runner.lasting(new), runner.lasting(runner.stacked(words))))
        return runner.union([covers for _, covers in self._made])

    def _words(self, lines: Table, piece: Piece, items: Table) -> Table:
        rows = self._runner.query("counting/by_item.some", lines=lines, piece=piece, items=items)
        return self._runner.query("counting/encode.covers", rows=rows, slice=(0, 1), n_baskets=None, first=0)

    def _pieces(self, names: Table) -> list[Piece]:
        """Ranges that hold these items, with about as many rows in each."""
        ends = self._runner.rows("counting/by_item.pieces", names=names, rows_each=self._rows_per_piece)
        return list(pairwise([0, *(end for (end,) in ends)])) or [(0, 0)]
