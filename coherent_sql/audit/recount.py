"""Recount secrets with plain joins on names. It shares no counting with the miners and hiders."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from coherent_sql import syntax
from coherent_sql.counting.encode import Spelling
from coherent_sql.counting.limits import past_depth
from coherent_sql.counting.lookup import unknown_item
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import LimitError
from coherent_sql.mine.found import Criterion
from coherent_sql.policy import Family, Policy

MOST_WIDENED = 200_000  # each is joined to the baskets of its items


@dataclass
class Recount:
    runner: AnyRunner
    source: Table  # (tid, item)
    spelling: Spelling
    depth: int = 2  # the longest itemset that a check for secret items has reached

    @cached_property
    def names(self) -> Table:
        return self.runner.table("audit/names", source=self.source, spelling=self.spelling)

    @cached_property
    def baskets(self) -> Table:
        return self.runner.table("audit/baskets", source=self.source)

    @property
    def lines(self) -> Table:
        return self.runner.query("audit/lines", source=self.source, names=self.names)

    def require_items(self, policy: Policy, place: str) -> None:
        runner = self.runner
        params = {"names": self.names, "wanted": policy.secret_items, "spelling": self.spelling}
        if not runner.live:
            runner.table("counting/absent", loud=True, **params)
        elif absent := runner.rows("counting/absent", loud=False, **params):
            known = [name for (name,) in runner.rows("counting/all_names", names=self.names)]
            raise unknown_item(min(absent)[0], known, place)

    def verdict(self, policy: Policy, family: Family) -> Table:
        """A query for (secret, antecedent, consequent, the four cells, exposed)."""
        criterion = policy.criterion(family)
        splits = self._secret_splits(policy, family) if policy.secret_itemsets else []
        splits += [self._item_rules(item, criterion, policy.max_size) for item in policy.items]
        return self.runner.query("audit/verdict", splits=self.runner.union(splits), criterion=criterion)

    def _secret_splits(self, policy: Policy, family: Family) -> list[Table]:
        runner, coherent = self.runner, family == "coherent"
        rows = [
            (
                syntax.show_itemset(names),
                names,
                *((None, policy.extra_items(names)) if coherent else (len(names), 0)),
            )
            for names in policy.itemsets
        ]
        arrow = "<=>" if coherent else "=>"
        rows += [(syntax.show_rule(*rule, arrow), rule.items, len(rule.antecedent), 0) for rule in policy.rules]
        reach = max(map(policy.extra_items, policy.itemsets), default=0) if coherent else 0
        secrets = runner.table("audit/secrets", rows=[(k, *row) for k, row in enumerate(rows)], spelling=self.spelling)
        splits = []
        for further in range(max(reach, 1), 0, -1):
            held = runner.table("audit/held", secrets=secrets, lines=self.lines)
            common = {"secrets": secrets, "held": held, "source": self.source, "names": self.names}
            neighbours = runner.table("audit/neighbours", **common) if reach else None
            splits.append(
                runner.query("audit/splits", neighbours=neighbours, lines=self.lines, baskets=self.baskets, **common)
            )
            if further > 1:
                secrets = runner.table("audit/wider", secrets=secrets, neighbours=neighbours)
                if secrets.empty:
                    break
                if (secrets.size or 0) > MOST_WIDENED:
                    raise LimitError(f"The recount would need {secrets.size:,} itemsets. Lower --max-size.")
        return splits

    def _item_rules(self, item: str, criterion: Criterion, max_size: int | None) -> Table:
        runner = self.runner
        common = {"item": item, "spelling": self.spelling, "floor": criterion.floor, "baskets": self.baskets}
        common["lines"] = runner.table("audit/item_lines", lines=self.lines, **common)
        level: Table | None = None
        holders = None
        rules: list[Table] = []
        for size in count(2):
            before, level = level, runner.table("audit/item_level", level=level, holders=holders, **common)
            if past_depth(runner, size, max_size, level):
                break
            self.depth = max(self.depth, size)
            splits = runner.query("audit/item_splits", level=level, before=before, **common)
            rules.append(runner.table("audit/shortest", splits=splits, criterion=criterion))
            if level.empty or rules[-1].size or size == max_size:
                break
            holders = runner.table("audit/item_holders", level=level, holders=holders, **common)
        return runner.query("audit/shortest", splits=runner.union(rules), criterion=criterion)


def fingerprint(runner: AnyRunner, source: Table, spelling: Spelling) -> Table:
    """One query, with no work table, so that it can run on a caller's connection."""
    names = runner.query("audit/names", source=source, spelling=spelling)
    lines = runner.query("audit/lines", source=source, names=names)
    return runner.query("audit/fingerprint", source=source, lines=lines)
