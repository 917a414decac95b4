"""What a ledger means for a hider: the baskets that may not change, and the views in which a release must pass."""

from collections.abc import Iterator
from dataclasses import dataclass

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.secrets import only
from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes
from coherent_sql.policy import Policy


@dataclass(frozen=True)
class History:
    replay: Changes  # makes the baskets that went out before as they were then
    frozen: Table  # (t): those baskets
    going: Table  # (t, tid): those of them that go out again, with their numbers
    sent: Table  # (t, id, value): every basket that went out, under a negative t if it is not here
    earlier: Table  # (t, i): the lines of those that are not here
    last_earlier: int  # the highest number among them
    since: dict[str, int]  # by secret, the last basket that went out before it was one


def views(release: Recount, policy: Policy, history: History | None) -> Iterator[tuple[Policy, Recount]]:
    """The release alone, then pooled with the earlier ones. A secret answers only for the baskets since it is one."""
    if not history:
        yield policy, release
        return
    for since in sorted(set(history.since.values())):
        part = only(policy, [secret for secret, last in history.since.items() if last == since])
        yield part, view(release, history, since, pooled=False) if since and not history.going.empty else release
        if history.last_earlier > since:
            yield part, view(release, history, since, pooled=True)


def view(release: Recount, history: History, since: int, *, pooled: bool) -> Recount:
    tables = {"release": release.lines, "sent": history.sent, "earlier": history.earlier if pooled else None}
    return release.with_lines(release.runner.query("hide/history.view", since=since, **tables))
