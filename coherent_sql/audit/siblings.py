"""Sibling products: items like a treated one, which were left in place and still lead to its partner."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.audit.categories import catalogue_values, describing_columns
from coherent_sql.audit.links import LinkRecount
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.things import Pair
from coherent_sql.audit.treated import Unit
from coherent_sql.load.options import Catalogue
from coherent_sql.policy import Policy


class Sibling(NamedTuple):
    item: str
    sibling: str
    partner: str
    n_both: int


def siblings(
    data: Recount, catalogue: Catalogue, policy: Policy, units: Sequence[Unit], found: Sequence[Pair]
) -> list[Sibling]:
    """`found` are the partners that the source shows for secrets which name none. A category has no siblings."""
    runner, key = data.runner, data.spelling.key
    treated = {key(item.name): unit.name for unit in units if len(unit.items) == 1 for item in unit.items}
    pairs = [pair for secret in secrets(policy) for pair in secret.pairs]
    pairs += [(secret, y[0]) for secret, _, y in found if secret in policy.items]
    names = set(treated.values())
    ends = {(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a in names and b not in names}
    if not (ends and (columns := describing_columns(catalogue))):
        return []
    with runner.scope():
        values = runner.store(catalogue_values(runner, catalogue, columns, data.spelling))
        like = runner.rows("audit/categories.siblings", values=values, wanted=sorted(treated))
        related = {(treated[item], sibling) for item, sibling in like if sibling not in treated}
        partners = replace(policy, itemsets=(), rules=(), items=tuple(sorted({b for _, b in ends})))
        links = LinkRecount(data, partners).links()[0] if related else []
    return [
        Sibling(item, link.pair.y[0], partner, link.view.n_both)
        for link in links
        for item, partner in sorted(ends)
        if link.view.beyond_length and link.pair.x == (partner,) and (item, key(link.pair.y[0])) in related
    ]
