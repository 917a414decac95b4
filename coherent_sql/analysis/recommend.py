"""Recommend items for baskets: each item of a basket votes for its partners, and the votes are added up."""

from collections.abc import Sequence, Set

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table

PARTNERS = 100  # that an item votes for; the rest have too little weight to matter


def recommend(
    data: Encoded, baskets: Sequence[Set[int]] | None, top: int, by_cosine: bool, labels: Table | None
) -> Table:
    """A query for the `top` items for each basket of item ids, or without baskets for each item's partners."""
    runner = data.runner
    if baskets is None:
        asked = runner.table("analysis/recommend.each_item", items=data.items)
        n_partners, n_best_sellers = top, 0  # best sellers fill a basket's list, but they are nobody's partners
    else:
        rows = ((number, item) for number, items in enumerate(baskets, 1) for item in items)
        asked = runner.values("asked", {"basket": "int", "i": "int"}, rows)
        n_best_sellers = top + max(map(len, baskets))  # enough, even if the basket holds the first of them
        n_partners = max(PARTNERS, n_best_sellers)
    tables = {"asked": asked, "votes": _votes(data, asked, n_partners, by_cosine), "items": data.items}
    best = runner.table(
        "analysis/recommend.best_candidates", top=top, n_best_sellers=n_best_sellers, by_cosine=by_cosine, **tables
    )
    return runner.query(
        "analysis/recommend.recommendations", best=best, labels=labels, numbered=len(baskets or ()) > 1, **tables
    )


def _votes(data: Encoded, asked: Table, n_partners: int, by_cosine: bool) -> Table:
    runner = data.runner
    lines = runner.store(data.lines)
    n_rows = int(runner.rows("analysis/recommend.pair_rows", lines=lines, asked=asked)[0][0])
    limits.check_size(data, n_rows // 2, "pairs of items that share a basket")
    n_slices, votes = runner.slices(n_rows), []
    tables = {"lines": lines, "items": data.items, "asked": asked}
    worth = runner.render("analysis/recommend.worth", by_cosine=by_cosine)
    for k in range(n_slices):
        pairs = runner.query("analysis/recommend.pairs", slice=(k, n_slices), above_chance=not by_cosine, **tables)
        ranked = runner.query("counting/ranked_partners", pairs=pairs, weight=worth)
        votes.append(runner.table("analysis/recommend.votes", ranked=ranked, by_cosine=by_cosine, most=n_partners))
    return runner.union(votes)
