"""`--within`: the groups of baskets inside which lines may move."""

from coherent_sql.engine.runner import Table
from coherent_sql.hide import tuning
from coherent_sql.hide.job import Job


def pools(job: Job) -> tuple[Table | None, tuple[str, ...]]:
    """(t, value, pool), and a note on the values that had to share one pool."""
    if not job.groups:
        return None, ()
    runner = job.runner
    table = runner.table("hide/move/pools", groups=job.groups, frozen=job.frozen, fewest=tuning.SMALLEST_POOL)
    thin = runner.rows("hide/move/thin_values", pools=table, baskets=job.data.baskets)
    if len(thin) < 2:
        return table, ()
    share = sum(n_rows for _, n_rows in thin) / job.data.stats.n_keyed_rows
    note = (
        f"{len(thin):,} values of {' and '.join(job.policy.within)} have fewer than {tuning.SMALLEST_POOL} new "
        "baskets, too few to mix, so they were treated as one. "
        f"They hold {share:.1%} of the lines: {', '.join(v for v, _ in thin)}."
    )
    return table, (note,)
