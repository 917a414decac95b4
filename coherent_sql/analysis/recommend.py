"""Recommend items for baskets: each item of a basket votes for its partners, and the votes are added up."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table

PARTNERS = 100  # that an item votes for; the rest have too little weight to matter


class Scoring(NamedTuple):
    """SQL on the columns of counting/ranked_partners."""

    vote: str
    popularity: str  # added once to a candidate's votes
    above_chance: bool  # whether only a rule with a lift over 1 votes


BY_COSINE = Scoring("cosine", "0", above_chance=False)
# The constants were chosen on held-out baskets; benchmarks/hit_rate.py measures them.
BLENDED = Scoring(
    # Cosine alone overrates rare partners, and confidence alone best sellers, so a vote is a product of the two. The
    # confidence is a wary one: half of the baskets that chance would give are taken off, and ten misses are added.
    vote="power(cosine, 1.5) * power((n_both - n_item * n_partner / n_baskets / 2) / (n_item + 10), 2)",
    # Too little to outweigh a good rule, but enough for a best seller to beat a poor one.
    popularity="0.4 * power(n_partner / n_baskets, 3.5)",
    above_chance=True,
)


def recommend(
    data: Encoded, baskets: Sequence[Set[int]] | None, top: int, by_cosine: bool, labels: Table | None
) -> Table:
    """A query for the `top` items for each basket of item ids, or without baskets for each item's partners."""
    runner = data.runner
    if baskets is None:
        asked = runner.table("analysis/each_item", items=data.items)
        n_partners, n_best_sellers = top, 0  # best sellers fill a basket's list, but they are nobody's partners
    else:
        rows = ((number, item) for number, items in enumerate(baskets, 1) for item in items)
        asked = runner.values("asked", {"basket": "int", "i": "int"}, rows)
        n_best_sellers = top + max(map(len, baskets))  # enough, even if the basket holds the first of them
        n_partners = max(PARTNERS, n_best_sellers)
    scoring = BY_COSINE if by_cosine else BLENDED
    tables = {"asked": asked, "votes": _votes(data, asked, n_partners, scoring), "items": data.items}
    best = runner.table(
        "analysis/best_candidates", top=top, n_best_sellers=n_best_sellers, popularity=scoring.popularity, **tables
    )
    return runner.query("analysis/recommendations", best=best, labels=labels, numbered=len(baskets or ()) > 1, **tables)


def _votes(data: Encoded, asked: Table, n_partners: int, scoring: Scoring) -> Table:
    runner = data.runner
    lines = runner.store(data.lines)
    n_rows = int(runner.rows("analysis/pair_rows", lines=lines, asked=asked)[0][0])
    limits.check_size(data, n_rows // 2, "pairs of items that share a basket")
    n_slices, votes = runner.slices(n_rows), []
    tables = {"lines": lines, "items": data.items, "asked": asked}
    for k in range(n_slices):
        pairs = runner.query("analysis/pairs", slice=(k, n_slices), above_chance=scoring.above_chance, **tables)
        ranked = runner.query("counting/ranked_partners", pairs=pairs, weight=f"{scoring.vote} + {scoring.popularity}")
        votes.append(runner.table("analysis/votes", ranked=ranked, weight=scoring.vote, most=n_partners))
    return runner.union(votes)
