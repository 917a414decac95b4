"""`verify` as the steps of a standalone script."""

from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.script import script_verdict
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.options import Loaded
from coherent_sql.policy import Policy


def verdict_steps(runner: AnyRunner, loaded: Loaded, spelling: Spelling, policy: Policy) -> Table:
    """A query for the verdict on a table. The script stops at a name that neither the table nor the catalogue has."""
    categories = named_categories(runner, loaded.catalogue, policy, spelling)
    recount = Recount.read(runner, loaded.lines, spelling, categories)
    known = runner.query(
        "audit/known_names", names=recount.names, members=recount.members, catalogue=loaded.catalogue, spelling=spelling
    )
    runner.table("counting/absent", names=known, wanted=policy.secret_items, spelling=spelling, loud=True)
    return script_verdict(recount, policy)
