"""What is timed. Each function returns a call from one Parquet file to the complete result, and its digest."""

from functools import partial

from coherent_sql import open_baskets


def digest(result):
    """For rules: how many, the sum of their joint counts, and that of their sides' counts."""
    if hasattr(result, "splits"):
        return len(result.splits)
    if result.key == "itemsets":
        return len(result)
    sums = "count(*), sum(n_both), sum(2 * n_both + n_antecedent_only + n_consequent_only)"
    return tuple(value or 0 for value in result.to_relation().aggregate(sums).fetchall()[0])


def ours(data, call, *itemsets, **options):
    return lambda: getattr(open_baskets(data.path), call)(*itemsets, **options), digest


def ours_prepared(data, first, call, **options):
    """A search of prepared baskets, on which the search `first` has run. Preparing is timed by `ours`."""
    held = open_baskets(data.path).prepare()
    getattr(held, first[0])(**first[1])
    return lambda: getattr(held, call)(**options), digest


def _peer_digest(rules):
    return len(rules[0]), int(rules[0].sum()), int(rules[1].sum() + rules[2].sum())


def peer(data, name, job, **options):
    """A peer's fastest way to `job`: classic, coherent (with max_size), levelwise (depth) or target (name)."""
    import peers

    miner, size = peers.MINERS.get(name), options.get("max_size")
    if name == "fastapriori":
        return partial(peers.coherent_by_fastapriori, data.path, size), _peer_digest
    if name == "SciPy":
        finish = peers.pairs_by_scipy
    elif name == "pyfim" and size in (2, 3):
        finish = partial(peers.coherent_by_pyfim_rules, max_size=size)
    elif job == "classic":
        finish = partial(peers.classic, miner, min_count=data.min_count, confidence=data.confidence)
    elif job == "target":
        finish = partial(peers.target, miner, name=options["item"])
    else:
        finish = partial(peers.levelwise if job == "levelwise" else peers.coherent_by_itemsets, miner, **options)
    return lambda: finish(peers.Data(data.path)), _peer_digest


def documented(data, name):
    """Classic rules through the calls that a library's manual shows."""
    import peers

    return partial(peers.DOCUMENTED[name], data.path, data.min_count, data.confidence), _peer_digest


def pyfim_closed(data, support):
    import peers

    return lambda: peers.closed_by_pyfim(peers.Data(data.path), support), len
