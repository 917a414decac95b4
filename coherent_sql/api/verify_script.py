"""`verify` as the steps of a standalone script."""

from coherent_sql.audit.recount import Recount
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.options import Loaded
from coherent_sql.policy import Policy


def verdict_steps(runner: AnyRunner, loaded: Loaded, spelling: Spelling, policy: Policy) -> Table:
    """A query for the verdict on a table."""
    recount = Recount(runner, loaded.lines, spelling)
    recount.require_items(policy, "the table")
    return recount.verdict(policy, policy.aim.family)
