"""Recommend items for baskets: each item of a basket votes for its partners, and the votes are added up."""

from collections.abc import Sequence, Set

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table

# Cosine alone overrates rare partners, and confidence alone best sellers, so a vote is a product of the two. The
# confidence is a wary one: half of the baskets that chance would give are taken off, and ten misses are added.
# The constants were chosen on held-out baskets; benchmarks/hit_rate.py measures them.
WEIGHT = "power(cosine, 1.5) * power((n_both - n_item * n_partner / n_baskets / 2) / (n_item + 10), 2)"
# Added to the votes. It is too little to outweigh a good rule, but enough for a best seller to beat a poor one.
POPULARITY = "0.4 * power(n / n_baskets, 3.5)"
PARTNERS = 100  # that an item votes for; the rest have too little weight to matter


def recommend(
    data: Encoded, baskets: Sequence[Set[int]] | None, top: int, by_cosine: bool, labels: Table | None
) -> Table:
    """A query for the `top` items for each basket of item ids, or without baskets for each item's partners."""
    runner = data.runner
    if baskets is None:
        asked, longest = runner.table("analysis/each_item", items=data.items), 0
    else:
        rows = ((number, item) for number, items in enumerate(baskets, 1) for item in items)
        asked, longest = runner.values("asked", {"basket": "int", "i": "int"}, rows), max(map(len, baskets))
    votes = _votes(data, asked, max(PARTNERS, top + longest), by_cosine)
    tables = {"asked": asked, "votes": votes, "items": data.items}
    # Best sellers fill a basket's list, but they are nobody's partners.
    n_best_sellers = top + longest if baskets else 0
    best = runner.table(
        "analysis/best_candidates", top=top, n_best_sellers=n_best_sellers, popularity="0" if by_cosine else POPULARITY, **tables
    )
    return runner.query("analysis/recommendations", best=best, labels=labels, numbered=len(baskets or ()) > 1, **tables)


def _votes(data: Encoded, asked: Table, most: int, by_cosine: bool) -> Table:
    runner, weight = data.runner, "cosine" if by_cosine else WEIGHT
    lines = runner.store(data.lines)
    n_rows = int(runner.rows("analysis/pair_rows", lines=lines, asked=asked)[0][0])
    limits.check_size(data, n_rows // 2, "pairs of items that share a basket")
    n_slices, votes = runner.slices(n_rows), []
    for k in range(n_slices):
        pairs = runner.query(
            "analysis/pairs",
            lines=lines,
            items=data.items,
            asked=asked,
            slice=(k, n_slices),
            above_chance=not by_cosine,
        )
        ranked = runner.query("counting/ranked_partners", pairs=pairs, weight=weight)
        votes.append(runner.table("analysis/votes", ranked=ranked, weight=weight, most=most))
    return runner.union(votes)
