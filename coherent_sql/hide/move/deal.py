"""Deal items afresh: each basket that holds one trades with a random basket of like length.

What is dealt is a *unit*: one item, all of a basket's items of one category, or the secret values of one attribute.
The two baskets trade all that they hold of the unit, and other lines go back so that both keep their length.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coherent_sql.engine.runner import Table
from coherent_sql.hide import tuning
from coherent_sql.hide.attributes import attributes
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.cover import kept_itemsets
from coherent_sql.hide.job import Job

ROLES = {"i": "int", "unit": "int", "attribute": "int", "fixed": "boolean"}
WANTED = {"id": "int", "term": "text", "n_terms": "int", "grp": "text", "surplus": "bigint"}


class Surplus(NamedTuple):
    """Items that still share too many baskets."""

    names: Sequence[str]
    baskets: int  # how many too many
    group: str | None


class Dealer:
    def __init__(self, job: Job, names: Sequence[str], pools: Table | None, *, by_length: bool) -> None:
        self.job, self.names, self.runner = job, names, job.runner
        self._deals = 0
        dealt = set(job.ids(*names))
        kept = [set(job.ids(*itemset)) for itemset in kept_itemsets(job)]
        self.roles = self._roles(fixed=set().union(*kept, job.ids(*job.policy.protect), self._members()))
        self.seats = job.runner.table(
            "hide/move/seats",
            baskets=job.source.baskets,
            lines=job.lines,
            tied=sorted({i for itemset in kept if itemset & dealt for i in itemset - dealt}),
            by_length=by_length,
            pools=pools,
            frozen=job.frozen,
            fewest=tuning.SMALLEST_CELL,
            most_cells=tuning.MOST_CELLS,
            salt=self._salt(),
        )

    def deal(self) -> Changes:
        """Deal every line of the units."""
        waiting = self.runner.table("hide/move/holders", lines=self.job.lines, roles=self.roles, seats=self.seats)
        nothing = self.runner.values("moves", {"origin": "basket", "t": "basket", "i": "int"}, [])
        return self._exchange(waiting, nothing)

    def deal_again(self, changes: Changes, lines: Table, surpluses: Iterable[Surplus]) -> Changes | None:
        """Deal only as many lines as are too many. `lines` is (tid, item) as they stand. None if none can move."""
        assert changes.moves
        rows = [(k, name, len(s.names), s.group, s.baskets) for k, s in enumerate(surpluses) for name in s.names]
        waiting = self.runner.table(
            "hide/move/surplus",
            wanted=self.runner.values("wanted", WANTED, rows),
            lines=lines,
            names=self.job.names,
            members=self.job.source.members,
            roles=self.roles,
            seats=self.seats,
            groups=self.job.groups,
            salt=self._salt(),
        )
        return None if waiting.empty else self._exchange(waiting, changes.moves)

    def _exchange(self, waiting: Table, moves: Table) -> Changes:
        runner, salt = self.runner, self._salt()
        for turn in range(tuning.MOST_EXCHANGE_ROUNDS):
            if waiting.empty:
                break
            with runner.scope() as keep:
                exchanges = runner.table("hide/move/exchanges", waiting=waiting, seats=self.seats, salt=salt)
                current = runner.table(
                    "hide/move/current", lines=self.job.lines, moves=moves, baskets=exchanges, roles=self.roles
                )
                proposal = runner.table(
                    "hide/move/proposal",
                    exchanges=exchanges,
                    current=current,
                    roles=self.roles,
                    sample=tuning.SEND_BACK_SAMPLE,
                    salt=salt + turn,
                )
                outcome = runner.table("hide/move/outcome", exchanges=exchanges, proposal=proposal)
                moves = keep(runner.table("hide/move/moves", moves=moves, proposal=proposal, outcome=outcome))
                waiting = keep(
                    runner.table(
                        "hide/move/waiting", waiting=waiting, outcome=outcome, attempts=tuning.PARTNER_ATTEMPTS
                    )
                )
        left = Table(f"(SELECT origin AS t, i FROM {moves})")
        added = runner.table("hide/net_lines", done=moves, undone=left)
        return Changes(added, runner.table("hide/net_lines", done=left, undone=moves), moves=moves)

    def _roles(self, fixed: set[int]) -> Table:
        """(i, unit, attribute, fixed): the unit that an item is dealt in, and whether it may be sent back."""
        job = self.job
        table = attributes(job.data)
        attribute = {i: column for i, column, _ in job.runner.fetch(table)} if table else {}
        units: dict[int, object] = {}
        for name in sorted(self.names, key=lambda name: name in (job.categories or ())):
            for i in job.ids(name):
                units[i] = name if name in (job.categories or ()) else (attribute.get(i), i not in attribute and i)
        numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units.values()))}
        rows = [
            (i, numbers[units[i]] if i in units else None, attribute.get(i), i in fixed)
            for i in sorted({*units, *attribute, *fixed})
        ]
        return job.runner.values("roles", ROLES, rows)

    def _members(self) -> list[int]:
        """A category's lines in one basket are never parted."""
        return self.job.ids(*(self.job.categories.columns if self.job.categories else ()))

    def _salt(self) -> int:
        self._deals += 1
        return self.job.number("deal", self.names, self._deals)
