"""Hide with few rows, little damage and believable baskets.

An integer program sizes the plan, real baskets fill it, and a local search undoes harm to other rules. SQL
recounts the result; a rule that it finds exposed joins the program, and the steps repeat.
"""

from dataclasses import replace

from coherent_sql.audit.damage import Mined, Scope, coherent_rules
from coherent_sql.counting.encode import Encoded
from coherent_sql.hide.changes import Changes, applied, insertions
from coherent_sql.hide.insert import conflict, watched
from coherent_sql.hide.insert.filler import Catalogue, filled
from coherent_sql.hide.insert.patterns import NOTHING, Menus
from coherent_sql.hide.insert.repair import Repair
from coherent_sql.hide.insert.rows import Basket, Rows, Rule
from coherent_sql.hide.insert.sizing import Sizing, Skeleton
from coherent_sql.hide.request import Request

MOST_SEEN = 5_000  # combinations of sensitive items brought out of SQL
SMALL_LINES, SMALL_RULES = 400_000, 10_000
RECOUNTS, SMALL_RECOUNTS = 3, 6  # each mines the data again, to find the rules that the rows create


def hide(data: Encoded, request: Request) -> Changes:
    kept = watched.to_keep(data, request)
    exposed = watched.to_hide(data, request, Rows(0, {}))
    if not exposed:
        return replace(insertions(data, []), least_size=0)
    hidden = [rule._replace(margin=request.margin(rule.n_both)) for rule in exposed]
    return _Planner(data, request, [*kept, *hidden]).plan()


class _Planner:
    def __init__(self, data: Encoded, request: Request, rules: list[Rule]) -> None:
        self.data, self.request, self.rules = data, request, rules
        self.secrets = [*map(frozenset, request.itemsets), *(frozenset(x + y) for x, y in request.rules)]
        self.sensitive = NOTHING.union(*self.secrets)
        self.catalogue = Catalogue(data.stats.n_items, self.sensitive | request.protect, request.random)
        self.holders = data.runner.table("hide/insert/holders", data=data, items=sorted(self.sensitive))
        seen = data.runner.rows("hide/insert/seen", data=data, holders=self.holders, most=MOST_SEEN)
        self.seen = {frozenset(items): n for items, n in seen}
        # A rule that only *neither* holds back is in over a quarter of the baskets.
        if 4 * (self.holders.size or 0) > data.stats.n_baskets:
            self.rules += [rule for rule in watched.latent(data, request) if rule.scd <= 0]
        self.mined, self.scope = coherent_rules(data, Scope.of(data, request.policy))
        self.before = watched.bystanders(data, request, self.mined)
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
        request, policy = self.request, self.request.policy
        all_seen = len(self.seen) < MOST_SEEN
        menus = Menus(self.rules, self.secrets, request.protect, self.seen, all_seen, request.random)
        sizing = Sizing(menus, self.spared, policy.fewest_rows, policy.max_rows)
        skeleton = sizing.revised(last) if last else sizing.skeleton()
        if skeleton is None:
            raise conflict.no_plan(self.data, request, sizing)
        if policy.max_rows is not None and len(skeleton.baskets) > policy.max_rows:
            raise conflict.over_budget(request, skeleton)
        return skeleton

    def _flesh_out(self, bare: list[Basket], fillers: list[Basket]) -> Changes | None:
        """The least harmful rows that passed a recount, or None if filler cannot hide what it found."""
        data, request = self.data, self.request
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
                if exposed := watched.to_hide(after, request, repair.rows):
                    self.rules += exposed
                    repair.watch(exposed, binding=True)
                    recounts -= best is not None
                    continue
                mined, scope = coherent_rules(after, self.scope)
                keep(mined)
                new = repair.watch(watched.created(after, request, self.before, mined, repair.rows), binding=False)
            if best is None or repair.harmed < least_harm:
                best, least_harm = replace(changes, mined=Mined(self.mined, mined, scope)), repair.harmed
            recounts = recounts - 1 if new else 0
        return best

    def _start(self, bare: list[Basket], fillers: list[Basket]) -> Repair:
        """The bare rows meet every aim, so their items move towards the filler only while that lasts."""
        request = self.request
        named = {item for rule in self.rules for item in rule.items} | self.sensitive
        target = Rows.of([row & self.sensitive | filler for row, filler in zip(bare, fillers, strict=True)])
        rows = target
        if any(rule.gap(target) for rule in self.rules):
            rows = Rows.of([row | filler - named for row, filler in zip(bare, fillers, strict=True)])
        fixed = request.protect if request.policy.fewest_rows else self.catalogue.barred
        repair = Repair(rows, self.catalogue, fixed, self.secrets)
        repair.watch(self.rules, binding=True)
        repair.approach(target, sorted(named - self.sensitive))
        repair.watch((rule for rule in self.spared if rule.scd <= rows.size), binding=False)
        return repair

    def _notes(self, skeleton: Skeleton) -> list[str]:
        if self.request.policy.fewest_rows:
            return []
        notes = []
        cores = [basket & self.sensitive for basket in skeleton.baskets]
        if unseen := [core for core in cores if core not in self.seen]:
            notes.append(
                f"{len(unseen):,} of the inserted baskets hold a combination of sensitive items that no real "
                f"basket shows, such as {self.request.show(sorted(unseen[0])) or 'none of them'}, because no plan "
                "was found without. A recipient may notice it."
            )
        if skeleton.rationed and skeleton.least < len(cores):
            notes.append(
                "Items of unrelated secrets share few more inserted baskets than they share real ones, since "
                "more would point at them. That can cost rows; --fewest-rows lifts the limit."
            )
        return notes
