"""The coherent rules that give a secret away."""

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, supersets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.counting.roots import Floor, itemset_roots
from coherent_sql.engine.runner import Table
from coherent_sql.hide.request import Request
from coherent_sql.mine.found import as_lists, rules_in


def exposed_rules(data: Encoded, request: Request) -> Table:
    """(x, y, n_both, n_x, n_y, n_baskets): sides are lists of ids, and x holds the smallest id."""
    runner = data.runner
    with runner.scope() as keep:
        secrets = Itemsets.of(data, request.itemsets)
        wider = []
        for size, counted in secrets.counted(data):
            extra = request.policy.extra_items(range(size))
            # With one extra item, a side lies within the secret, so the rule is in most of its baskets.
            roots = itemset_roots(data, Floor(2, majority=extra == 1), counted, size)
            wider.append(supersets(Growth(data, roots, size + extra)))
        rules = runner.values("rules", {"x": "ints", "y": "ints"}, request.rules)
        watched = runner.table("hide/insert/watched", secrets=secrets.table, wider=wider, rules=rules)
        found = rules_in(closure(data, watched, None), request.criterion, only=watched)
        return keep(runner.table("hide/insert/exposed", found=as_lists(data, found), watched=watched, rules=rules))
