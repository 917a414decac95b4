"""The recount as the steps of a standalone script."""

from dataclasses import replace

from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.links import LinkRecount
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import RuleRecount
from coherent_sql.audit.things import JOINER
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.options import Loaded
from coherent_sql.policy import Policy


def verdict_steps(runner: AnyRunner, loaded: Loaded, spelling: Spelling, policy: Policy) -> Table:
    """A query for the verdict on a table. The script stops at a name that neither the table nor the catalogue has."""
    data = Recount.read(runner, loaded.lines, spelling)
    data = replace(data, categories=named_categories(runner, loaded.catalogue, policy, spelling, data.names))
    tables = {"names": data.names, "members": data.members, "catalogue": loaded.catalogue}
    known = runner.query("audit/script.known_names", spelling=spelling, **tables)
    runner.table("counting/lookup.absent", names=known, wanted=policy.secret_items, spelling=spelling, loud=True)
    if not policy.match_case:
        data.refuse_twins(policy.secret_items, with_case=False)
    return script_verdict(data, policy)


def script_verdict(data: Recount, policy: Policy) -> Table:
    """A query for (secret, antecedent, consequent, the four cells, excess, exposed), and where links count, more."""
    links = LinkRecount(data, policy) if policy.aim.unlinks else None
    tables = {"links": links and links.listed, "shows_at": links and links.shows_at}
    return data.runner.query("audit/script.verdict", rules=RuleRecount(policy).verdict(data), joiner=JOINER, **tables)
