"""Hide with few rows, little damage and believable baskets.

An integer program sizes the plan, real baskets fill it, and a local search undoes harm to *bystanders*, the rules
that are no secret. A rule that the recount finds exposed or created becomes one more condition.
"""

from collections.abc import Sequence
from dataclasses import replace

from coherent_sql.audit.damage import Mined, Scope, coherent_rules
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.engine.runner import Table
from coherent_sql.hide import conflicts, tuning
from coherent_sql.hide.attributes import Columns
from coherent_sql.hide.bitmaps import NOTHING, Bitmaps
from coherent_sql.hide.changes import Changes, applied, insertions
from coherent_sql.hide.conditions.coherence import to_hide, to_keep, turned, weakest_first
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.insert.candidates import Candidates
from coherent_sql.hide.insert.filler import Filler
from coherent_sql.hide.insert.search import LocalSearch
from coherent_sql.hide.insert.sizing import BareRows, Sizing
from coherent_sql.hide.loop import until_hidden
from coherent_sql.hide.request import Request


def hide(data: Encoded, request: Request) -> Changes:
    kept, exposed = to_keep(data, request), to_hide(data, request)
    if not exposed:
        return replace(insertions(data, []), least_size=0)
    hidden = [rule._replace(margin=request.margin(rule.n_both)) for rule in exposed]
    for rule in hidden:
        if any((rule.x, rule.y) == (other.x, other.y) for other in kept):
            raise conflicts.keeps_a_secret(request.show_rule(rule.x, rule.y), "a secret that it gives away")
        if request.protect & {*rule.x} and request.protect & {*rule.y}:
            raise conflicts.all_protected(request.show(request.protect & {*rule.items}))
    return Inserter(data, request, [*kept, *hidden]).least_harmful()


class Inserter:
    def __init__(self, data: Encoded, request: Request, conditions: list[Condition]) -> None:
        self.data, self.request, self.conditions = data, request, conditions
        self.sensitive, self.columns = NOTHING.union(*request.secrets), Columns(data)
        holders = data.runner.table("hide/insert.holders", rows=data.rows, items=sorted(self.sensitive))
        seen = data.runner.rows(
            "hide/insert.seen", holders=holders, n_baskets=data.stats.n_baskets, most=tuning.MOST_COMBINATIONS
        )
        self.seen = {frozenset(items): n for items, n in seen}
        self.filler = Filler(data, holders, self.sensitive | request.protect, self.columns, request.random)
        # A rule that only *neither* holds back is in over a quarter of the baskets.
        if 4 * (holders.size or 0) > data.stats.n_baskets:
            self.conditions += self._latent()
        self.mined, self.scope = coherent_rules(data, Scope.of(data, request.policy))
        self.bystanders = self._bystanders(self.mined)
        weakest = weakest_first(data, self.bystanders, most=tuning.MOST_BYSTANDERS)
        self.spared = [rule._replace(should_hold=True) for rule in weakest]
        self.bare, self.fillers = BareRows([], 0, False), list[frozenset[int]]()
        self.search = self._size_and_fill()

    def least_harmful(self) -> Changes:
        """Hide, mine the result for the rules that the rows create, and try again with those in view."""
        data, tries = self.data, []
        lines = data.stats.n_lines + sum(map(len, self.search.target))
        small = lines < tuning.SMALL_LINES and len(self.spared) < tuning.SMALL_BYSTANDERS
        for left in reversed(range(tuning.SMALL_TRIES if small else tuning.TRIES)):
            self.last_try = not left
            changes = until_hidden(data, self._recount, self._mend, apply=applied, start=self._propose())
            with data.runner.scope() as keep:
                mined, scope = coherent_rules(applied(data, changes), self.scope)
                created = weakest_first(data, self._bystanders(keep(mined)), self.bystanders, tuning.MOST_BYSTANDERS)
            created = [rule.plus(self.search.rows, -1)._replace(floor=scope.min_count) for rule in created]
            any_new = self.search.watch(created, binding=False)
            changes = replace(changes, least_size=self.bare.least, notes=self._notes())
            tries.append((changes.n_new, self.search.harmed, replace(changes, mined=Mined(self.mined, mined, scope))))
            if not any_new:
                break
        return min(tries, key=lambda scored: scored[:2])[2]

    def _recount(self, current: Encoded) -> list[Condition]:
        return [rule.plus(self.search.rows, -1) for rule in to_hide(current, self.request)]

    def _mend(self, _: Encoded, exposed: Sequence[Condition], __: Changes) -> Changes:
        """Each call adds a condition, and there are only so many, so the loop ends."""
        self.conditions += exposed
        self.search.watch(exposed, binding=True)
        return self._propose()

    def _propose(self) -> Changes:
        self.search.mend()
        if not self.search.sound:  # changing the filler was not enough
            self.search = self._size_and_fill()
            self.search.mend()
        if not self.last_try:  # a new item may create a rule, so leave a try to undo that
            self.search.restore_lengths()
        return insertions(self.data, [row.difference(self.columns.gaps) for row in self.search.rows.baskets()])

    def _size_and_fill(self) -> LocalSearch:
        request, policy, columns, last = self.request, self.request.policy, self.columns, self.bare.rows
        candidates = Candidates(self.conditions, request.secrets, request.protect, self.seen, columns, request.random)
        sizing = Sizing(candidates, self.spared, policy.fewest_rows, policy.max_rows)
        bare = sizing.revised(self.bare)
        if bare is None:
            terms = sizing.conflicting_terms()
            named = (
                f"--protect {request.show([t])}" if isinstance(t, int) else f"--keep {request.show_rule(t.x, t.y)}"
                for t in terms
            )
            raise conflicts.no_plan(request, named)
        if policy.max_rows is not None and len(bare.rows) > policy.max_rows:
            raise conflicts.over_budget(request, bare.least, len(bare.rows))
        self.bare, self.fillers = bare, self.fillers if bare.rows[: len(last)] == last else []
        self.fillers += self.filler.fill([row & self.sensitive for row in bare.rows[len(self.fillers) :]])

        # The bare rows meet every condition, so their items move towards the filler only while that lasts.
        pairs = list(zip(bare.rows, self.fillers, strict=True))
        named_items = {item for rule in self.conditions for item in rule.items}
        target = [columns.row(row & self.sensitive, filler, row & columns.of.keys()) for row, filler in pairs]
        rows = Bitmaps.of(target)
        if any(rule.gap(rows) for rule in self.conditions):
            rows = Bitmaps.of([columns.row(row, filler - named_items) for row, filler in pairs])
        fixed = request.protect if policy.fewest_rows else self.filler.barred
        search = LocalSearch(rows, target, self.filler, fixed, request.secrets)
        search.watch(self.conditions, binding=True)
        search.approach(sorted((named_items | columns.of.keys()) - self.sensitive))
        search.watch((rule for rule in self.spared if rule.lead <= rows.size), binding=False)
        return search

    def _latent(self) -> list[Condition]:
        """What is not exposed now, but would be if *neither* grew, as it does with most inserted rows."""
        data, padding = self.data, Bitmaps(self.data.stats.n_baskets, {})
        with data.runner.scope():
            padded = to_hide(applied(data, replace(insertions(data, []), n_new=padding.size)), self.request)
        return [rule for rule in (rule.plus(padding, -1) for rule in padded) if rule.lead <= 0]

    def _bystanders(self, mined: Table) -> Table:
        runner, secrets = self.data.runner, Itemsets.of(self.data, self.request.itemsets)
        rules = runner.values("rules", {"x": "ints", "y": "ints"}, map(turned, self.request.rules))
        return runner.table("hide/insert.bystanders", mined=mined, itemsets=secrets.table, rules=rules)

    def _notes(self) -> tuple[str, ...]:
        notes, combinations = [], [row & self.sensitive for row in self.bare.rows]
        if unseen := [items for items in combinations if items not in self.seen]:
            notes.append(
                f"{len(unseen):,} of the inserted baskets hold a combination of sensitive items that no real "
                f"basket shows, such as {self.request.show(unseen[0]) or 'none of them'}, because no plan "
                "was found without. A recipient may notice it."
            )
        if self.bare.rationed and self.bare.least < len(combinations):
            notes.append(
                "Items of unrelated secrets share few more inserted baskets than they share real ones, since "
                "more would point at them. That can cost rows; --fewest-rows lifts the limit."
            )
        return () if self.request.policy.fewest_rows else tuple(notes)
