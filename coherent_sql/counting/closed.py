"""Closed and maximal itemsets, without listing the frequent ones. The pruning is that of Zaki and Hsiao's CHARM.

An item that keeps all of a node's baskets is a *perfect extension*. It is in every closed itemset below that node,
so the node absorbs it instead of branching on it. What is left is the closed itemsets and a few of their subsets,
which a last step removes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count as count_from
from typing import Literal

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth
from coherent_sql.counting.itemsets import count, count_intersections, intersect, largest
from coherent_sql.counting.roots import Roots
from coherent_sql.engine.runner import Table

Condense = Literal["closed", "maximal"]

# The search for supersets, which tells maximal itemsets from the rest.
FIRST_SUPERSETS = 1_000  # tried in its first round
SUPERSETS_GROWTH = 8  # from one round to the next
WORDS_PER_CANDIDATE = 12  # intersecting this many takes as long as one candidate of a search
ITEMS_PER_STEP = 4  # empty words are dropped between steps


def condensed(data: Encoded, roots: Sequence[Roots], condense: Condense, max_size: int | None) -> Table:
    """A query for (items, n, grp, n_baskets): the closed or maximal ones among the roots and their supersets."""
    runner = data.runner
    levels = [level for some in roots for level in _Search(data, some, condense, max_size).levels()]
    inputs = {"levels": levels, "leaves_only": condense == "maximal", "distinct": not roots[0].are_items}
    found = runner.query("counting/closed.found", **inputs)
    if condense == "closed":
        found = runner.query("counting/closed.closed", found=runner.store(found))
    else:
        found = _maximal(data, found, max_size)
    return runner.query("counting/closed.itemsets", found=found, items=data.items, max_size=max_size)


@dataclass(frozen=True)
class _Search:
    data: Encoded
    roots: Roots
    condense: Condense
    max_size: int | None

    def levels(self) -> list[Table]:
        """Tables of (id, items, n, checksum, extended), where `items` includes the perfect extensions."""
        data, runner, roots = self.data, self.data.runner, self.roots
        first = next(Growth(data, roots, roots.size + 1, "later" if roots.are_items else "any").levels()).nodes
        pairs = first if roots.are_items else None
        diffsets = self._is_dense(first)
        nodes = runner.query("counting/closed.roots", roots=roots.table)
        children = runner.query("counting/closed.first_children", nodes=first, roots_are_items=roots.are_items)
        words = roots.covers(data)
        found: list[Table] = []
        for size in count_from(roots.size + 1):  # of the children, without what they absorb
            found.append(self._absorbed(nodes, words, children, diffsets=diffsets and bool(found)))
            nodes = runner.table("counting/closed.branches", parents=found[-1], children=children)
            if nodes.empty or limits.past_depth(runner, size, self.max_size, nodes):
                break
            earlier, words = words, runner.store(self._words(nodes, words, diffsets, first=len(found) == 1))
            if len(found) > 1:
                runner.drop(earlier, children)
            if self.max_size and size > self.max_size:  # these only show which shorter ones have a superset
                found.append(self._absorbed(nodes, words, None, diffsets=diffsets))
                break
            children = self._children(nodes, words, pairs, diffsets)
        return found

    def _is_dense(self, first: Table) -> bool:
        """Whether children mostly keep their parent's baskets. A node's bitmap is then its *diffset*: those it lost."""
        return self.data.peek("counting/closed.share_kept", 0, nodes=first, roots=self.roots.table) > 1 / 2

    def _absorbed(self, nodes: Table, words: Table, children: Table | None, *, diffsets: bool) -> Table:
        # Under a size limit, a node that another covers may lead to the only superset that the search reaches.
        inputs = {"nodes": nodes, "children": children, "diffsets": diffsets, "drop_covered": not self.max_size}
        return self.data.runner.table("counting/closed.absorb", words=self.condense == "closed" and words, **inputs)

    def _children(self, nodes: Table, words: Table, pairs: Table | None, diffsets: bool) -> Table:
        data, runner = self.data, self.data.runner
        limits.check_self_join(data, nodes, "parent", "candidates at its next level")
        candidates = runner.table("counting/closed.sibling_join", nodes=nodes, pairs=pairs)
        counts = count_intersections(data, candidates, words, *_step(diffsets))
        children = runner.table("counting/closed.counted", candidates=candidates, counts=counts, diffsets=diffsets)
        runner.drop(candidates)
        return children

    def _words(self, nodes: Table, above: Table, diffsets: bool, *, first: bool) -> Table:
        """The nodes' bitmaps, from those of the level above."""
        if diffsets and first:
            inputs = {"nodes": nodes, "root_covers": above, "covers": self.data.covers}
            return self.data.runner.query("counting/closed.first_diffsets", **inputs)
        return intersect(self.data, nodes, above, *_step(diffsets))


def _step(diffsets: bool) -> tuple[str, list[str]]:
    """The node and the item whose bitmaps make a child's. P+a+b loses those baskets of P+a that P+b lost."""
    return ("sibling", ["parent_item"]) if diffsets else ("parent", ["item"])


def _maximal(data: Encoded, found: Table, max_size: int | None) -> Table:
    """Most subsets lie inside one of the few longest itemsets, so those are tried first."""
    runner = data.runner
    found = runner.table("counting/closed.longest_first", found=found)
    size, n_longest = largest(data, found, max_size), FIRST_SUPERSETS
    limits.past_depth(runner, size + 1, max_size, runner.query("counting/closed.longer", found=found, size=size))
    while n_longest < (found.size or 0):
        found = runner.table("counting/closed.longest_first", found=_outside(data, found, n_longest, size, max_size))
        n_longest *= SUPERSETS_GROWTH
    return _outside(data, found, found.size, size, max_size)


def _outside(data: Encoded, found: Table, n_longest: int | None, size: int, max_size: int | None) -> Table:
    """The itemsets that lie inside no other of the first few. Those are taken as baskets, and counted on as usual.

    One that is longer than `max_size` is there only to hold others, so it stays untested.
    """
    runner, at = data.runner, data.runner.sql.at
    rows = runner.query("counting/closed.as_rows", found=found, n_longest=n_longest)
    covers = runner.table("counting/encode.covers", rows=rows, slice=(0, 1), n_baskets=n_longest, first=0)
    tested = runner.query("counting/closed.short", found=found, max_size=max_size)
    words_met = int(data.peek("counting/closed.words_met", 0, found=tested, covers=covers))
    limits.check_size(data, words_met // WORDS_PER_CANDIDATE, "comparisons to tell which itemsets are maximal")
    inputs = {"candidates": tested, "covers": covers, "n_blocks": n_longest and n_longest // runner.sql.word_bits + 1}
    words, base = covers, at("items", 1)
    for start in range(2, max(2, min(size, max_size or size)) + 1, ITEMS_PER_STEP):
        # An itemset that has run out of items repeats its first.
        extras = [f"coalesce({at('items', k)}, {at('items', 1)})" for k in range(start, start + ITEMS_PER_STEP)]
        words = runner.table(
            "counting/itemsets.intersect",
            base_covers=words,
            base=base,
            extras=extras,
            to_count=False,
            slice=(0, 1),
            **inputs,
        )
        base = "id"
    return runner.query(
        "counting/closed.outside", found=found, counts=count(data, words), n_longest=n_longest, max_size=max_size
    )
