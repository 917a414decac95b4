"""Recount the rules that would give a secret away."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.recount import Recount
from coherent_sql.counting.limits import past_depth
from coherent_sql.counting.scd import scd
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names, Split

MOST_WIDENED = 200_000  # each is joined to the baskets of its items
COINCIDENCE = 1  # baskets; a coherent rule on no more counts only if it is a split of the secret itself


class Cells(NamedTuple):
    n_both: int
    n_antecedent_only: int
    n_consequent_only: int
    n_neither: int
    excess: int  # baskets on the wrong side of the boundary; 0 is hidden by an exact tie

    @property
    def scd(self) -> int:
        return scd(*self[:4])

    @property
    def confidence(self) -> float:
        return self.n_both and self.n_both / (self.n_both + self.n_antecedent_only)

    @property
    def lift(self) -> float:
        return self.n_both and self.confidence * sum(self[:4]) / (self.n_both + self.n_consequent_only)

    def turned(self) -> "Cells":
        """The cells of the same coherent rule with its sides exchanged."""
        return self._replace(n_antecedent_only=self.n_consequent_only, n_consequent_only=self.n_antecedent_only)

    def to_dict(self, *, is_rule: bool = True) -> dict[str, float | None]:
        """An itemset has no confidence or lift."""
        ratios = {"confidence": self.confidence, "lift": self.lift}
        return {**self._asdict(), "scd": self.scd, **(ratios if is_rule else dict.fromkeys(ratios))}


@dataclass(frozen=True)
class Check:
    """One split that was recounted. A classic itemset has no consequent."""

    secret: str
    antecedent: Names
    consequent: Names
    cells: Cells
    exposed: bool
    group: str | None = None

    def to_dict(self) -> dict[str, Any]:
        sides = {"secret": self.secret, "antecedent": self.antecedent, "consequent": self.consequent}
        cells = self.cells.to_dict(is_rule=bool(self.consequent))
        return sides | cells | {"exposed": self.exposed, "group": self.group}


class _Secret(NamedTuple):
    shown: str
    names: Names
    n_left: int | None  # the size of a rule's left side; None when every split counts
    extra: int  # how many more items a rule may have


class RuleRecount:
    def __init__(self, policy: Policy) -> None:
        self.policy, self.criterion = policy, policy.criterion()
        self.fewest = COINCIDENCE + 1 if policy.aim.symmetric else 1
        self.depth = 2  # the longest itemset that a check of secret items has reached

    def checks(self, data: Recount) -> list[Check]:
        verdict = self.verdict(data)
        return self._fetch(data, verdict) if verdict else []

    def cells(self, data: Recount, splits: Sequence[Split]) -> list[Cells]:
        """The cells of any splits, whether they hold or not."""
        if not splits:
            return []
        data = data.with_categories()
        secrets = [_Secret(str(k), split.items, len(split.antecedent), 0) for k, split in enumerate(splits)]
        found = self._fetch(data, self._judged(data, self._splits(data, self._table(data, secrets), 0)))
        return [check.cells for check in sorted(found, key=lambda check: int(check.secret))]

    def verdict(self, data: Recount) -> Table | None:
        """A query for (secret, antecedent, consequent, the four cells, excess, exposed, grp)."""
        secrets, categories = self._secrets(data), data.categories or ()
        reach = max((secret.extra for secret in secrets), default=0)
        by_category = [secret for secret in secrets if any(name in categories for name in secret.names)]
        by_item = [secret for secret in secrets if secret not in by_category]
        items = () if self.policy.aim.symmetric else self.policy.items
        category_items = [name for name in items if name in categories]
        splits = self._splits(data, self._table(data, by_item), reach) if by_item else []
        if items:
            splits += self._item_rules(data, items, data.members)
        if by_category or category_items:
            rolled_up = data.with_categories(replace_items=True)
            if by_category:
                splits += self._splits(rolled_up, self._table(data, by_category), reach)
                splits += self._splits(data, self._member_secrets(data, by_category), reach)
            if category_items:
                splits += self._item_rules(rolled_up, category_items, None)
        return self._judged(data, splits) if splits else None

    def _secrets(self, data: Recount) -> list[_Secret]:
        policy, goal = self.policy, self.policy.aim
        rules = [_Secret(syntax.show_rule(*r, goal.arrow), r.items, len(r.antecedent), 0) for r in policy.rules]
        if not goal.symmetric:
            return [_Secret(syntax.show_itemset(names), names, len(names), 0) for names in policy.itemsets] + rules
        # A secret item is an itemset of one: no coherent pair may hold it. A category is left to the link test,
        # since so common a thing is coherent with others by the baskets' lengths alone.
        singles = [_Secret(name, (name,), None, 1) for name in policy.items if name not in (data.categories or ())]
        itemsets = [_Secret(syntax.show_itemset(s), s, None, policy.extra_items(s)) for s in policy.itemsets]
        return itemsets + rules + singles

    def _table(self, data: Recount, secrets: list[_Secret]) -> Table:
        return data.runner.table(
            "audit/rules.secrets", rows=secrets, sizes=data.sizes, own=not data.sliced, spelling=data.spelling
        )

    def _member_secrets(self, data: Recount, secrets: list[_Secret]) -> Table:
        tables = {"lines": data.lines, "names": data.names, "members": data.members}
        return data.runner.table(
            "audit/rules.member_secrets", rows=secrets, fewest=self.fewest, spelling=data.spelling, **tables
        )

    def _splits(self, data: Recount, secrets: Table, reach: int) -> list[Table]:
        """Every split of the secrets, and of each with up to `reach` more items."""
        runner, splits = data.runner, []
        for further in range(max(reach, 1), 0, -1):
            common = {"secrets": secrets, "lines": data.lines, "names": data.names}
            held = runner.table("audit/rules.held", **common)
            neighbours = runner.table("audit/rules.neighbours", held=held, **common) if reach else None
            splits.append(
                runner.query(
                    "audit/rules.splits",
                    held=held,
                    neighbours=neighbours,
                    sizes=data.sizes,
                    fewest=self.fewest,
                    **common,
                )
            )
            if further > 1:
                secrets = runner.table("audit/rules.wider", secrets=secrets, neighbours=neighbours)
                if secrets.empty:
                    break
                if (secrets.size or 0) > MOST_WIDENED:
                    raise LimitError(f"The recount would need {secrets.size:,} itemsets. Lower --max-size.")
        return splits

    def _item_rules(self, data: Recount, items: Sequence[str], members: Table | None) -> list[Table]:
        """The shortest classic rules of each secret item, found level by level for all items at once."""
        runner, max_size = data.runner, self.policy.max_size
        common = {"lines": data.lines, "names": data.names, "sizes": data.sizes}
        marks = runner.table(
            "audit/item_rules.marks", items=list(items), members=members, spelling=data.spelling, **common
        )
        growing = holders = None
        found = []
        for size in count(2):
            level = runner.table(
                "audit/item_rules.level",
                marks=marks,
                growing=growing,
                holders=holders,
                floor=self.criterion.floor,
                **common,
            )
            if past_depth(runner, size, max_size, level):
                break
            self.depth = max(self.depth, size)
            if level.empty:
                break
            holders = runner.table("audit/item_rules.holders", level=level, holders=holders, **common)
            rules = runner.table(
                "audit/item_rules.rules",
                level=level,
                before=growing,
                holders=holders,
                criterion=self.criterion,
                **common,
            )
            found.append(runner.query("audit/item_rules.splits", rules=rules))
            if size == max_size:
                break
            growing = runner.table("audit/item_rules.growing", level=level, rules=rules)
        return found

    def _judged(self, data: Recount, splits: list[Table]) -> Table:
        return data.runner.query("audit/rules.verdict", splits=data.runner.union(splits), criterion=self.criterion)

    def _fetch(self, data: Recount, verdict: Table) -> list[Check]:
        rows = data.runner.fetch(verdict)
        spelt = data.spelt(name for _, x, y, *_ in rows for name in x + y)

        def side(names: list[str]) -> Names:
            return tuple(spelt.get(name, name) for name in names)

        return [
            Check(secret, side(x), side(y), Cells(*cells), exposed, group if data.sliced else None)
            for secret, x, y, *cells, exposed, group in rows
        ]
