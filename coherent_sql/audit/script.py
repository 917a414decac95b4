"""The recount as the steps of a standalone script."""

from coherent_sql.audit.links import LinkRecount
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import RuleRecount
from coherent_sql.engine.runner import Table
from coherent_sql.policy import Policy


def script_verdict(data: Recount, policy: Policy) -> Table:
    """A query for (secret, antecedent, consequent, the four cells, excess, exposed), and where links count, more."""
    links = LinkRecount(data, policy).listed if policy.aim.unlinks else None
    return data.runner.query("audit/script_verdict", rules=RuleRecount(policy).verdict(data), links=links)
