"""What a policy's secrets link, under the numbers of one data set. things.sql explains the terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.secrets import secrets
from coherent_sql.engine.runner import Table
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names

JOINER = "\x1f"  # between the names of a side, which SQL takes as one text


class Pair(NamedTuple):
    secret: str
    x: Names
    y: Names


@dataclass(frozen=True)
class Things:
    things: Table
    terms: Table
    groups: Table | None
    sides: list[Names]


def column_of(name: str) -> str | None:
    """`odor=` for `odor=n`."""
    column, sign, _ = name.partition("=")
    return column + sign if column and sign else None


def things_of(data: Recount, policy: Policy, also: Iterable[Pair] = ()) -> Things:
    """The pairs in `also` are among those that the secrets cover, and are named only to be listed."""
    runner, spelling, categories = data.runner, data.spelling, data.categories
    terms: list[tuple[str, Names, Names | None, bool]] = [(name, (name,), None, True) for name in policy.items]
    for secret in secrets(policy):
        terms += [(secret.shown, (a,), (b,), True) for a, b in secret.pairs]
        terms += [(secret.shown, x, y, True) for x, y in secret.splits]
    terms += [(*pair, False) for pair in also]
    sides = list(dict.fromkeys(side for _, *both, _ in terms for side in both if side and len(side) > 1))
    plain = (name for name in policy.secret_items if name not in (categories or ()))
    columns = sorted({column for name in plain if (column := column_of(spelling.key(name)))})
    groups = None
    if categories or columns:
        peers = categories and categories.peers
        groups = runner.table(
            "audit/things.groups", names=data.names, columns=columns, members=data.members, peers=peers
        )
    things = runner.query(
        "audit/things.things", names=data.names, groups=groups, sides=list(map(JOINER.join, sides)), spelling=spelling
    )
    things = runner.store(things) if groups else things  # without groups it is little more than the names
    rows = [(secret, JOINER.join(x), y and JOINER.join(y), checked) for secret, x, y, checked in terms]
    return Things(
        things, runner.table("audit/things.terms", rows=rows, things=things, spelling=spelling), groups, sides
    )


def held(data: Recount, things: Things) -> Table:
    """(t, grp, i, own): the baskets that hold each thing and each unit."""
    runner = data.runner
    tables = [runner.query("audit/things.item_lines", lines=data.lines)]
    if things.groups:
        tables.append(runner.table("audit/things.group_lines", lines=data.lines, groups=things.groups))
    if things.sides:
        rows = [(JOINER.join(side), name, len(side)) for side in things.sides for name in side]
        inputs = {"held": runner.union(tables), "things": things.things, "spelling": data.spelling}
        tables.append(runner.table("audit/things.side_lines", rows=rows, **inputs))
    return runner.union(tables)
