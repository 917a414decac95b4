"""Hide with few rows, little damage and believable baskets.

An integer program sizes the plan, real baskets fill it, and a local search undoes harm to other rules. SQL
recounts the result; a rule that it finds exposed joins the program, and the steps repeat.
"""

from dataclasses import replace

from coherent_sql.audit.damage import Mined, coherent_rules
from coherent_sql.counting.encode import Encoded
from coherent_sql.hide.changes import Changes, applied, insertions
from coherent_sql.hide.goal import Goal
from coherent_sql.hide.insert import conflict, watched
from coherent_sql.hide.insert.filler import Catalogue, filled
from coherent_sql.hide.insert.patterns import NOTHING, Menus
from coherent_sql.hide.insert.repair import Repair
from coherent_sql.hide.insert.rows import Basket, Rows, Rule
from coherent_sql.hide.insert.sizing import Sizing, Skeleton

MOST_SEEN = 5_000  # combinations of sensitive items brought out of SQL
SMALL_LINES, SMALL_RULES = 400_000, 10_000
RECOUNTS, SMALL_RECOUNTS = 3, 6  # each mines the data again, to find the rules that the rows create


def hide(data: Encoded, goal: Goal) -> Changes:
    kept = watched.to_keep(data, goal)
    exposed = watched.to_hide(data, goal, Rows(0, {}))
    if not exposed:
        return replace(insertions(data, []), least_size=0)
    hidden = [rule._replace(margin=goal.margin(rule.n_both)) for rule in exposed]
    return _Planner(data, goal, [*kept, *hidden]).plan()


class _Planner:
    def __init__(self, data: Encoded, goal: Goal, rules: list[Rule]) -> None:
        self.data, self.goal, self.rules = data, goal, rules
        self.secrets = [*map(frozenset, goal.itemsets), *(frozenset(x + y) for x, y in goal.rules)]
        self.sensitive = NOTHING.union(*self.secrets)
        self.catalogue = Catalogue(data.stats.n_items, self.sensitive | goal.protect, goal.random)
        self.holders = data.runner.table("hide/insert/holders", data=data, items=sorted(self.sensitive))
        seen = data.runner.rows("hide/insert/seen", data=data, holders=self.holders, most=MOST_SEEN)
        self.seen = {frozenset(items): n for items, n in seen}
        # A rule that only *neither* holds back is in over a quarter of the baskets.
        if 4 * (self.holders.size or 0) > data.stats.n_baskets:
            self.rules += [rule for rule in watched.latent(data, goal) if rule.scd <= 0]
        self.mined = coherent_rules(data, goal.policy)
        self.before = watched.bystanders(data, goal, self.mined)
        self.spared = watched.to_spare(data, self.before)

    def plan(self) -> Changes:
        """Each failed round adds a rule to hide, and there are only so many, so this ends."""
        skeleton, fillers = None, list[Basket]()
        while True:
            last, skeleton = skeleton, self._skeleton(skeleton)
            if last and skeleton.baskets[: len(fillers)] != last.baskets:
                fillers = []
            if cores := [basket & self.sensitive for basket in skeleton.baskets[len(fillers) :]]:
                fillers += filled(self.data, self.holders, cores, self.catalogue)
            if changes := self._flesh_out(skeleton.baskets, fillers):
                return replace(changes, least_size=skeleton.least, notes=tuple(self._notes(skeleton)))

    def _skeleton(self, last: Skeleton | None) -> Skeleton:
        goal, policy = self.goal, self.goal.policy
        all_seen = len(self.seen) < MOST_SEEN
        menus = Menus(self.rules, self.secrets, goal.protect, self.seen, all_seen, goal.random)
        sizing = Sizing(menus, self.spared, policy.fewest_rows, policy.max_rows)
        skeleton = sizing.revised(last) if last else sizing.skeleton()
        if skeleton is None:
            raise conflict.no_plan(self.data, goal, sizing)
        if policy.max_rows is not None and len(skeleton.baskets) > policy.max_rows:
            raise conflict.over_budget(goal, skeleton)
        return skeleton

    def _flesh_out(self, bare: list[Basket], fillers: list[Basket]) -> Changes | None:
        """The least harmful rows that passed a recount, or None if filler cannot hide what it found."""
        data, goal = self.data, self.goal
        lengths = [len(row & self.sensitive) + len(filler) for row, filler in zip(bare, fillers, strict=True)]
        repair = self._start(bare, fillers)
        best, least_harm = None, 0
        recounts = (
            SMALL_RECOUNTS
            if data.stats.n_lines + sum(lengths) < SMALL_LINES and len(self.spared) < SMALL_RULES
            else RECOUNTS
        )
        while recounts > 0:
            repair.mend()
            if not repair.sound:
                break
            if recounts > 1:  # a new item may create a rule, so leave a round to undo that
                repair.restore(lengths, fillers)
            changes = insertions(data, repair.rows.baskets())
            with data.runner.scope() as keep:
                after = applied(data, changes)
                if exposed := watched.to_hide(after, goal, repair.rows):
                    self.rules += exposed
                    repair.watch(exposed, binding=True)
                    recounts -= best is not None
                    continue
                mined = keep(coherent_rules(after, goal.policy))
                new = repair.watch(watched.created(after, goal, self.before, mined, repair.rows), binding=False)
            if best is None or repair.harmed < least_harm:
                best, least_harm = replace(changes, mined=Mined(self.mined, mined)), repair.harmed
            recounts = recounts - 1 if new else 0
        return best

    def _start(self, bare: list[Basket], fillers: list[Basket]) -> Repair:
        """The bare rows meet every aim, so their items move towards the filler only while that lasts."""
        goal = self.goal
        named = {item for rule in self.rules for item in rule.items} | self.sensitive
        target = Rows.of([row & self.sensitive | filler for row, filler in zip(bare, fillers, strict=True)])
        rows = target
        if any(rule.gap(target) for rule in self.rules):
            rows = Rows.of([row | filler - named for row, filler in zip(bare, fillers, strict=True)])
        fixed = goal.protect if goal.policy.fewest_rows else self.catalogue.barred
        repair = Repair(rows, self.catalogue, fixed, self.secrets)
        repair.watch(self.rules, binding=True)
        repair.approach(target, sorted(named - self.sensitive))
        repair.watch((rule for rule in self.spared if rule.scd <= rows.size), binding=False)
        return repair

    def _notes(self, skeleton: Skeleton) -> list[str]:
        if self.goal.policy.fewest_rows:
            return []
        notes = []
        cores = [basket & self.sensitive for basket in skeleton.baskets]
        if unseen := [core for core in cores if core not in self.seen]:
            notes.append(
                f"{len(unseen):,} of the inserted baskets hold a combination of sensitive items that no real "
                f"basket shows, such as {self.goal.show(sorted(unseen[0])) or 'none of them'}, because no plan "
                "was found without. A recipient may notice it."
            )
        if skeleton.rationed and skeleton.least < len(cores):
            notes.append(
                "Items of unrelated secrets share few more inserted baskets than they share real ones, since "
                "more would point at them. That can cost rows; --fewest-rows lifts the limit."
            )
        return notes
