"""The totals of the treated items that a release discloses, and whether they give a secret away."""

from collections.abc import Sequence

from coherent_sql.audit import totals
from coherent_sql.audit.audit import Audit
from coherent_sql.audit.secrets import only
from coherent_sql.audit.things import Pair
from coherent_sql.audit.totals import Disclosure
from coherent_sql.audit.verdict import disclosed
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError
from coherent_sql.hide.history import History, view
from coherent_sql.hide.link.unlink import Unlinked
from coherent_sql.policy import Policy


def disclosures(
    new: Unlinked, rows: Table, policy: Policy, partners: Sequence[Pair], history: History | None
) -> tuple[list[Disclosure], frozenset[str]]:
    """What the totals single out or keep linked; and the secrets that no deal hides, for that reason.

    `rows` are the release's, with their columns, and `partners` the source's, for secrets that name none.
    """
    release, runner, found = new.release.data, new.others.runner, []
    by = " and ".join([*policy.within, *["release"] * bool(history)])
    if policy.means.moves:
        for column in new.others.columns:
            if column.released and not column.of_basket:
                found += totals.by_lines(release, policy, partners, rows, column.field, column.name)
        if history:
            groups = runner.query("hide/history.groups", sent=history.sent, new=new.baskets, groups=new.groups)
            for since in sorted(set(history.since.values())):
                part = only(policy, [secret for secret, last in history.since.items() if last == since])
                with runner.scope():
                    pool = view(release, history, since, pooled=True)
                    known = [pair for pair in partners if history.since[pair.secret] == since]
                    found += totals.by_baskets(pool, part, known, groups, by)
        elif new.groups:
            found += totals.by_baskets(release, policy, partners, new.groups, by)
    stuck = frozenset(secret for failed in new.failed for secret in failed.failing)
    if stuck and not (by := by or "the kept rules" * bool(policy.keep)):
        raise CannotHideError(
            f"No deal hides {'; '.join(sorted(stuck))}: its items are so common, or the baskets so few, that a rule "
            "holds wherever they fall. Give --method withhold, or turn to the other item with --protect."
        )
    for failed in new.failed:
        sides = [(link.pair.secret, link.pair.x, link.pair.y) for link in failed.showing]
        sides += [(check.secret, check.antecedent, check.consequent) for check in failed.holding]
        firsts = {secret: (x, y) for secret, x, y in reversed(sides)}
        found += [Disclosure(secret, " + ".join(x), " + ".join(y), by) for secret, (x, y) in firsts.items()]
    return list(dict.fromkeys(found)), stuck


def refusal(audit: Audit) -> CannotHideError:
    policy, first = audit.policy, audit.totals[0]
    others = len({each.secret for each in audit.totals}) - 1
    more = f" So do totals for {others:,} more of the secrets." if others else ""
    ways = ["--method withhold", "coarser groups or longer periods", "fewer carried columns"]
    ways += ["fewer rules in --keep"] * bool(policy.keep)
    return CannotHideError(
        f"{disclosed(first, audit.label)}{more}\nGive {', '.join(ways)}, or --accept-totals to release it anyway."
    )
