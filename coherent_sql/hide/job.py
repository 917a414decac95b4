"""One hiding job: the baskets, the policy and what went out before, with the recount of any change to them."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.audit.categories import Categories, key
from coherent_sql.audit.recount import Recount, unsliced
from coherent_sql.audit.verdict import Findings, findings
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import Changes, no_changes
from coherent_sql.policy import Policy


@dataclass(frozen=True)
class History:
    """What a ledger means for this release."""

    replay: Changes  # makes the baskets that went out before as they were then
    frozen: Table  # (t): those baskets
    late: Table  # (t, i): the lines that corrections have added to them
    earlier: Table  # (t, i): the lines of the baskets that went out and are not here, numbered from 0
    n_earlier: int
    treated: tuple[str, ...]  # the items that were dealt afresh or withheld


class Item(NamedTuple):
    i: int
    name: str
    n: int  # baskets
    is_member: bool  # of the category that was asked for


class Job:
    def __init__(
        self,
        data: Encoded,
        policy: Policy,
        seed: int,
        categories: Categories | None = None,
        history: History | None = None,
        groups: Table | None = None,
    ) -> None:
        """`groups` is (t, value): each basket's values of the --within columns."""
        self.data, self.policy, self.seed = data, policy, seed
        self.categories, self.history, self.groups = categories, history, groups
        self.runner = runner = data.runner
        self.lines = data.lines if data.lines == data.rows else runner.store(data.lines)
        self.names = runner.table("audit/recount/encoded_names", names=data.names, spelling=data.spelling)
        # Mixed with the private data, so that guessing a small seed undoes nothing.
        digest = runner.rows("hide/digest", covers=data.covers)
        self.salt = hashlib.sha256(f"{seed} {digest}".encode()).hexdigest()
        self.source = self._recount(self._as_lines(self.lines), data.stats.n_baskets)
        self._items = self._term_items()
        self._refuse_double_names()
        self.before = findings(self.source, policy)
        self.start = self._replay(history) if history else no_changes(data)
        self._known: dict[tuple[str, str, int], Findings] = {}

    @property
    def frozen(self) -> Table | None:
        return self.history.frozen if self.history and not self.history.frozen.empty else None

    @property
    def has_pool(self) -> bool:
        """Whether all releases together hold more than this one."""
        return bool(self.history and self.history.n_earlier)

    def items(self, name: str) -> list[Item]:
        """What a name of the policy stands for. The list is empty for an absent item."""
        return self._items.get(key(name, self.data.spelling), [])

    def ids(self, *names: str) -> list[int]:
        return sorted({item.i for name in names for item in self.items(name)})

    def number(self, *purpose: object) -> int:
        """A salt for SQL, another for each purpose."""
        return int(hashlib.sha256(f"{self.salt} {purpose}".encode()).hexdigest()[:15], 16)

    def with_history(self, fresh: Changes) -> Changes:
        """The changes to the baskets that went out before, and these to the others."""
        if not self.frozen:
            return fresh
        replay, union = self.start, self.runner.union
        added, removed = union([replay.added, fresh.added]), union([replay.removed, fresh.removed])
        moves = union([moves for moves in (replay.moves, fresh.moves) if moves])
        return replace(fresh, added=added, removed=removed, n_new=replay.n_new, moves=moves)

    def release(self, changes: Changes) -> Recount:
        """The baskets as the changes leave them."""
        if not (changes.edits or changes.n_new):
            return self.source
        changed = self.runner.table("hide/changed_rows", rows=self.lines, changes=changes)
        if self.policy.method == "swap" and not self.frozen:  # it leaves every length as it was
            return replace(self.source, lines=self._as_lines(changed))
        return self._recount(self._as_lines(changed), self.data.stats.n_baskets + changes.n_new)

    def pool(self, release: Recount) -> Recount:
        """A release, followed by the baskets of earlier releases that it does not repeat."""
        assert self.history
        first = release.baskets.size or 0
        lines = Table(f"(SELECT tid AS t, item AS i FROM {release.lines} AS l)")
        pooled = self.runner.query("hide/views/lines", lines=lines, earlier=self.history.earlier, first=first)
        return self._recount(unsliced(pooled), first + self.history.n_earlier)

    def slices(self, release: Recount) -> Recount:
        """A release, for each value of the --within columns."""
        runner, step = self.runner, "hide/views/sliced"
        lines = runner.table(step, table=release.lines, columns=["item"], groups=self.groups)
        baskets = runner.table(step, table=release.baskets, columns=["band"], groups=self.groups)
        sizes = runner.table("audit/recount/sizes", baskets=baskets)
        return replace(release, lines=lines, baskets=baskets, sizes=sizes, sliced=True)

    def found(self, changes: Changes, release: Recount | None = None) -> Findings:
        """The recount of a release. The audit asks again for the last one that a hider saw."""
        if not (changes.edits or changes.n_new):
            return self.before
        plan = (changes.added.sql, changes.removed.sql, changes.n_new)
        if plan not in self._known:
            with self.runner.scope():
                self._known[plan] = findings(release or self.release(changes), self.policy, self.before.watched)
        return self._known[plan]

    def _replay(self, history: History) -> Changes:
        """A late line of a treated item would show its true company, and cannot be dealt. So it is left out."""
        if history.late.empty or not (treated := self.ids(*history.treated)):
            return history.replay
        late = self.runner.table("hide/withheld", lines=history.late, items=treated, frozen=None)
        return replace(history.replay, removed=self.runner.union([history.replay.removed, late]))

    def _as_lines(self, lines: Table) -> Table:
        return unsliced(self.runner.query("hide/views/lines", lines=lines, earlier=None))

    def _recount(self, lines: Table, n_baskets: int) -> Recount:
        runner = self.runner
        every = unsliced(runner.query("hide/views/numbers", n=n_baskets))
        baskets = runner.table("audit/recount/baskets", lines=lines, every=every)
        sizes = Table(f"(SELECT '' AS grp, {runner.sql.cast(str(n_baskets), 'bigint')} AS n)")
        return Recount(runner, self.data.spelling, lines, self.names, baskets, sizes, self.categories)

    def _term_items(self) -> dict[str, list[Item]]:
        data, members = self.data, self.source.members
        terms = list({key(name, data.spelling) for name in self.policy.named_items})
        items = defaultdict(list)
        for term, *item in self.runner.rows(
            "hide/term_items", terms=terms, items=data.items, members=members, spelling=data.spelling
        ):
            items[term].append(Item(*item))
            if item[-1]:  # a recount may name one item of a category
                items[key(item[1], data.spelling)] = [Item(*item)]
        return {name: sorted(found) for name, found in items.items()}

    def _refuse_double_names(self) -> None:
        for names in self.policy.secret_itemsets:
            if len({key(name, self.data.spelling) for name in names}) < len(names):
                raise OptionError(f"With --ignore-case, the secret {','.join(names)} names an item twice.")
