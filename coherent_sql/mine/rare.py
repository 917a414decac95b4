"""Rules between two rare pairs, of which sparse data has too many to grow each as a root.

Such a rule rests on two baskets or more, and both its pairs are in those. So an inverted index lists each pair
under every two of its few baskets, and only pairs that stand together there are compared.
"""

from coherent_sql.counting import limits
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.roots import Floor, Roots
from coherent_sql.engine.runner import Table
from coherent_sql.mine.found import Criterion

RARE = 8  # baskets; a pair in n of them is listed n (n - 1) / 2 times
BLOCKS_PER_COOCCURRENCE = 8  # a pair's rarer item fills about one block in this many


def worthwhile(data: Encoded, pairs: Table, min_count: int) -> bool:
    """Whether to list the pairs of every basket, rather than intersect the bitmaps of every pair."""
    if min_count < 2 or data.tuning.strategy == "bitmaps":
        return False
    if not data.runner.live or data.tuning.strategy == "joins":
        return True
    return (pairs.size or 0) * (data.n_blocks or 0) > BLOCKS_PER_COOCCURRENCE * data.stats.n_pairs


def split_off(data: Encoded, floor: Floor, pairs: Table, containing: Itemsets | None) -> tuple[Table, Roots]:
    """The rules among the rare ones of `pairs`, which is a table of roots; and the other pairs, still to be grown."""
    runner = data.runner
    with runner.scope() as keep:
        lines = runner.store(data.lines)
        held = runner.sliced(
            "mine/rare.pair_baskets", lines.size, lines=lines, pairs=pairs, n_baskets=data.baskets.size
        )
        index = runner.table("mine/rare.index", held=held, pairs=pairs, rare=RARE)
        limits.check_self_join(data, index, "t, other", "candidates of four items")
        criterion = Criterion.coherent(floor.count)
        rules = runner.query("mine/rare.rules", index=index, pairs=pairs, criterion=criterion)
        rules = keep(runner.table("mine/found.containing", rules=rules, containing=containing))
        common = keep(runner.table("mine/rare.common", pairs=pairs, rare=RARE))
        rows = runner.query("mine/rare.common_baskets", held=held, pairs=common)
        covers = keep(
            runner.sliced("counting/encode.covers", held.size, rows=rows, n_baskets=data.baskets.size, first=0)
        )
    return rules, Roots(common, covers, 2, floor)
