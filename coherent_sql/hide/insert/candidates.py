"""The types of row that could be inserted, as far as the conditions can tell rows apart.

Rows differ in their *core*, the sensitive items that they hold. Any other item of a rule to hide mostly has one
best setting: in a row that cannot hold the whole rule, it turns *neither* into one side only, which never raises
the SCD.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from coherent_sql.hide import tuning
from coherent_sql.hide.attributes import Columns
from coherent_sql.hide.bitmaps import NOTHING, Basket, Bitmaps, places
from coherent_sql.hide.conditions.condition import Condition


class RowType(NamedTuple):
    items: Basket
    optional: Basket = NOTHING  # any number of the rows may hold these; two in one rule are fit only for a bound
    cost: int = 1
    quota: int | None = None  # more rows than this draw on an allowance that all types share
    oddness: float = 0  # breaks ties between plans


class Block(NamedTuple):
    """Every row takes one type from each block, and a rule depends on its own block alone."""

    types: list[RowType]
    rules: list[Condition]


class Offer(NamedTuple):
    blocks: list[Block]
    complete: bool  # no plan is smaller than the best one from these types


@dataclass(frozen=True)
class Candidates:
    """`relaxed` types can do whatever any allowed row can, and perhaps more, so they give a lower bound."""

    rules: Sequence[Condition]
    secrets: Sequence[Basket]
    protect: Basket
    seen: Mapping[Basket, int]  # how many real baskets show each of the commonest cores
    columns: Columns
    random: random.Random

    @cached_property
    def sensitive(self) -> Basket:
        return _union(self.secrets)

    def real(self, *, relaxed: bool = False) -> Offer:
        """The cores that real baskets show."""
        cores = sorted((core for core in self.seen if not core & self.protect), key=self._mixes)
        types, complete = self._types(cores, self.rules, NOTHING, relaxed)
        return Offer([Block(types, list(self.rules))], complete and len(self.seen) < tuning.MOST_COMBINATIONS)

    def rationed(self) -> Offer:
        """The same, with a quota on those that mix unrelated secrets."""
        [block], complete = self.real()
        types = list(map(self._rationed, block.types))
        return Offer([Block(types, block.rules)], complete and types == block.types)

    def real_first(self) -> Offer:
        """Any core, at a price for going over a quota and a high one for what no real basket shows."""
        [block], _ = self.real()
        types = []
        for row in dict.fromkeys(block.types + self._anything(self.sensitive, self.rules, NOTHING, False)[0]):
            core = row.items & self.sensitive
            if core not in self.seen:
                types.append(row._replace(cost=tuning.UNSEEN_COST * (1 + self._mixes(core))))
            else:
                types += [self._rationed(row), *[row._replace(cost=tuning.EXCESS_COST)] * self._mixes(core)]
        return Offer([Block(types, block.rules)], False)

    def anything(self, *, relaxed: bool = False) -> Offer:
        """Any core. Unrelated secrets are separate blocks, so the types do not multiply."""
        apart = len(self.sensitive) > tuning.LISTED_ITEMS and (relaxed or not self.columns.of)
        groups = self._groups if apart else [self.sensitive | self._kept]
        parts = [(group, [rule for rule in self.rules if not group.isdisjoint(rule.items)]) for group in groups]
        users = Counter(item for _, rules in parts for item in {i for rule in rules for i in rule.items})
        shared = NOTHING if relaxed else frozenset(i for i, n in users.items() if n > 1) - self.protect
        blocks, complete = [], not shared
        for group, rules in parts:
            if rules:
                types, whole = self._anything(group & self.sensitive, rules, shared, relaxed)
                blocks.append(Block([*self._finished(shared, NOTHING, relaxed), *types], rules))
                complete &= whole
        return Offer(blocks, complete)

    @cached_property
    def _kept(self) -> Basket:
        return frozenset(item for rule in self.rules if rule.should_hold for item in rule.items)

    @cached_property
    def _named(self) -> Basket:
        return self.sensitive.union(*(rule.items for rule in self.rules))

    @cached_property
    def _groups(self) -> list[Basket]:
        """The sensitive and kept items, joined wherever a secret or a rule links them."""
        linking = self.sensitive | self._kept
        groups: list[Basket] = []
        for link in dict.fromkeys([*self.secrets, *(linking & {*rule.items} for rule in self.rules)]):
            joined = link.union(*(group for group in groups if group & link))
            groups = [*(group for group in groups if not group & link), joined]
        return groups

    def _mixes(self, core: Basket) -> bool:
        """Whether it joins unrelated secrets, in data where that is the exception."""
        return self._mostly_apart and self._spans(core)

    def _spans(self, core: Basket) -> bool:
        return sum(not group.isdisjoint(core) for group in self._groups) > 1

    @cached_property
    def _mostly_apart(self) -> bool:
        return sum(-n if self._spans(core) else n for core, n in self.seen.items() if core) > 0

    def _rationed(self, row: RowType) -> RowType:
        core = row.items & self.sensitive
        return row._replace(quota=self.seen.get(core, 0)) if self._mixes(core) else row

    def _anything(
        self, items: Basket, rules: Sequence[Condition], shared: Basket, relaxed: bool
    ) -> tuple[list[RowType], bool]:
        items -= self.protect
        listed = len(items) <= tuning.LISTED_ITEMS
        cores = list(_subsets(items) if listed else self._packed(items, rules))
        types, complete = self._types(cores, rules, shared, relaxed)
        if not (listed and complete):
            # Enough rows of a bare side break a rule, and strengthen only shorter ones, so a plan exists.
            sides = (frozenset(s) for r in rules for s in ([r.items] if r.should_hold else [r.x, r.y]))
            types += [t for s in sides if not s & self.protect for t in self._finished(s | shared, NOTHING, relaxed)]
        return list(dict.fromkeys(types)), listed and complete

    def _packed(self, items: Basket, rules: Sequence[Condition]) -> Iterator[Basket]:
        """A row that lacks one item of a rule works against every split, so pack rows just short of full."""
        secrets = [secret for secret in self.secrets if secret <= items]
        for _ in range(tuning.PACKED_CORES):
            packed = set(items)
            for secret in self.random.sample(secrets, len(secrets)):
                if secret <= packed:
                    packed.remove(self.random.choice(sorted(secret)))
            yield frozenset(packed)
        for rule in rules:
            yield from (items & {*rule.items} - {item} for item in rule.items)

    def _types(
        self, cores: Sequence[Basket], rules: Sequence[Condition], shared: Basket, relaxed: bool
    ) -> tuple[list[RowType], bool]:
        """Add the rules' other items to each core, and say whether that covers every useful choice."""
        cores, complete = self._shortlist(list(dict.fromkeys(cores)), rules)
        groups: dict[tuple[Basket, bool], list[Basket]] = {}
        for rule in rules:
            extra = frozenset(rule.items) - self.sensitive - self.protect - shared
            groups.setdefault((self.sensitive & {*rule.items}, rule.should_hold), []).append(extra)
        # By each rule's sensitive part: its other items, and those that some rule has two or more of.
        parts = [
            (part, held, _union(extras), _union(extra for extra in extras if len(extra) > 1))
            for (part, held), extras in groups.items()
        ]
        # These cannot be left optional: they work in pairs, or push another value out of their column.
        paired = _union(several for *_, several in parts).union(() if relaxed else self.columns.of)
        settings = []
        for core in cores:
            wanted = _union(extras for part, held, extras, _ in parts if not held and not part <= core)
            unwanted = _union(extras for part, held, extras, _ in parts if not held and part <= core)
            contested = wanted & unwanted | _union(
                extras if held else several for part, held, extras, several in parts if held or part <= core
            )
            settings.append((core | shared | wanted - contested, contested - paired, contested & paired))
        listed = sum(2 ** len(joint) for *_, joint in settings) <= 2 * tuning.MOST_CORES
        types = []
        for items, optional, joint in settings:
            if relaxed and not listed:
                types.append(RowType(items, optional | joint))
                continue
            kept = (joint & {*rule.items} for rule in rules if rule.should_hold)
            for extra in _subsets(joint) if listed else dict.fromkeys([NOTHING, joint, joint - self._kept, *kept]):
                types += self._finished(items | extra, optional, relaxed)
        return list(dict.fromkeys(types)), complete and (relaxed or (listed and not self.columns.of))

    def _finished(self, items: Basket, optional: Basket, relaxed: bool) -> Iterator[RowType]:
        """The row, or in a table of attributes, some ways to give it exactly one value in each column."""
        offers = [] if relaxed else [self._offers(items, values) for values in self.columns.values.values()]
        choices: Iterable[Iterable[int]] = product(*offers)
        if math.prod(map(len, offers)) > tuning.DRAWS:
            choices = [[self.random.choice(values) for values in offers] for _ in range(tuning.DRAWS)]
        for values in choices:
            row = items if relaxed else self.columns.row(values, items)
            core = row & self.sensitive
            yield RowType(row, optional, oddness=len(core) + 1 / (1 + self.seen.get(core, 0)))

    def _offers(self, items: Basket, values: list[int]) -> list[int]:
        """The row's own values of a column. Failing those, one that no rule names, and at worst a sensitive one."""
        allowed = [value for value in values if value not in self.protect]
        own = [value for value in allowed if value in items]
        unnamed = [value for value in allowed if value not in self._named][:1]
        plain = [value for value in allowed if value not in self.sensitive]
        return [value for value in own if value in self.sensitive] or own or unnamed or plain or allowed

    def _shortlist(self, cores: list[Basket], rules: Sequence[Condition]) -> tuple[list[Basket], bool]:
        """The cores that can give a row with one side of a rule only, and whether that is all of them."""
        rows = Bitmaps.of(cores)
        sides = (pair for rule in rules for pair in ((rule.x, rule.y), (rule.y, rule.x)))
        helpers = {rows.cover(self.sensitive & {*side}) & ~rows.cover(other) for side, other in sides} - {0}
        useful = range(len(cores)) if self._kept else sorted({place for bits in helpers for place in places(bits)})
        firsts = {(bits & -bits).bit_length() - 1 for bits in helpers}  # each side keeps its first helper
        return [cores[k] for k in sorted({*useful[: tuning.MOST_CORES], *firsts})], len(useful) <= tuning.MOST_CORES


def _union(baskets: Iterable[Basket]) -> Basket:
    return NOTHING.union(*baskets)


def _subsets(items: Basket) -> Iterator[Basket]:
    for size in range(len(items) + 1):
        yield from map(frozenset, combinations(sorted(items), size))
