"""What is timed. Each function returns a call from one Parquet file to the complete result, and its digest."""

from functools import partial

from coherent_sql import open_baskets


def digest(rules):
    """How many, the sum of their joint counts, and that of their sides' counts."""
    sums = "count(*), sum(n_both), sum(2 * n_both + n_antecedent_only + n_consequent_only)"
    return tuple(value or 0 for value in rules.to_relation().aggregate(sums).fetchall()[0])


def ours(data, call, **options):
    return lambda: getattr(open_baskets(data.path), call)(**options), digest


def _peer_digest(rules):
    return len(rules[0]), int(rules[0].sum()), int(rules[1].sum() + rules[2].sum())


def peer(data, name, max_size):
    """A peer's fastest way to the coherent rules of up to `max_size` items, or with None to the classic rules."""
    import peers

    if name == "fastapriori":
        return partial(peers.coherent_by_fastapriori, data.path, max_size), _peer_digest
    if name == "SciPy":
        finish = peers.pairs_by_scipy
    elif max_size is None:
        finish = partial(peers.classic, peers.MINERS[name], min_count=data.min_count, confidence=data.confidence)
    elif name == "pyfim":
        finish = partial(peers.coherent_by_pyfim_rules, max_size=max_size)
    else:
        finish = partial(peers.coherent_by_itemsets, peers.MINERS[name], max_size=max_size)
    return lambda: finish(peers.Data(data.path)), _peer_digest
