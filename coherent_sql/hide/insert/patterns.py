"""What an inserted row may hold, as far as the rules to hide and keep can tell.

Rows differ in their sensitive items. Any other item of a rule to hide mostly has one best setting: in a row
that cannot hold the whole rule, it turns *neither* into one side only, which never raises the SCD.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from coherent_sql.hide.insert.rows import Basket, Rows, Rule, places

LISTED_ITEMS = 8  # every combination of this many items is tried
MOST_PATTERNS = 300  # in a block, beyond the few that each rule needs
PACKED_PATTERNS = 100
EXCESS_COST, UNSEEN_COST = 4, 20  # of a row, where a plain one costs 1
NOTHING: Basket = frozenset()


class Pattern(NamedTuple):
    items: Basket
    free: Basket = NOTHING
    """Items that any number of the pattern's rows may hold. A rule with two of them gets the benefit of
    the doubt, so such a pattern serves only for a lower bound."""
    cost: int = 1
    quota: int | None = None  # more rows than this draw on an allowance that all patterns share
    oddness: float = 0  # breaks ties between plans


class Block(NamedTuple):
    """Every row takes one pattern from each block, and a rule depends on its own block alone."""

    patterns: list[Pattern]
    rules: list[Rule]


class Menu(NamedTuple):
    blocks: list[Block]
    complete: bool  # no plan is smaller than the best one from these patterns


@dataclass(frozen=True)
class Menus:
    rules: Sequence[Rule]
    secrets: Sequence[Basket]
    protect: Basket
    seen: Mapping[Basket, int]  # how many real baskets show each combination of sensitive items
    all_seen: bool  # otherwise `seen` holds only the commonest
    random: random.Random

    @cached_property
    def sensitive(self) -> Basket:
        return _union(self.secrets)

    def real(self, *, rationed: bool, relaxed: bool = False) -> Menu:
        """Combinations that real baskets show. `rationed` gives a quota to those that mix secrets."""
        patterns, complete = self._patterns(self._allowed, self.rules, NOTHING, relaxed)
        if rationed:
            patterns = list(map(self._rationed, patterns))
            complete &= all(pattern.quota is None for pattern in patterns)
        return Menu([Block(patterns, list(self.rules))], complete and self.all_seen)

    def real_first(self) -> Menu:
        """Any combination, at a price for going over a quota and a high one for what no real basket shows."""
        real, _ = self._patterns(self._allowed, self.rules, NOTHING, relaxed=False)
        others, _ = self._anything(self.sensitive, self.rules, NOTHING, relaxed=False)
        patterns = []
        for pattern in dict.fromkeys(real + others):
            core = pattern.items & self.sensitive
            if core not in self.seen:
                patterns.append(pattern._replace(cost=UNSEEN_COST + UNSEEN_COST * self._mixes(core)))
            else:
                patterns.append(self._rationed(pattern))
                patterns += [pattern._replace(cost=EXCESS_COST)] if self._mixes(core) else []
        return Menu([Block(patterns, list(self.rules))], False)

    def anything(self, *, relaxed: bool = False) -> Menu:
        """Any combination. Unrelated secrets are separate blocks, so the patterns do not multiply."""
        groups = self._groups if len(self.sensitive) > LISTED_ITEMS else [self.sensitive | self._kept]
        parts = [(group, [rule for rule in self.rules if not group.isdisjoint(rule.items)]) for group in groups]
        users = Counter(item for _, rules in parts for item in {i for rule in rules for i in rule.items})
        shared = NOTHING if relaxed else frozenset(i for i, n in users.items() if n > 1) - self.protect
        blocks, complete = [], not shared
        for group, rules in parts:
            if rules:
                patterns, whole = self._anything(group & self.sensitive, rules, shared, relaxed)
                blocks.append(Block([Pattern(shared), *patterns], rules))
                complete &= whole
        return Menu(blocks, complete)

    @cached_property
    def _kept(self) -> Basket:
        return frozenset(item for rule in self.rules if rule.held for item in rule.items)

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

    def _rationed(self, pattern: Pattern) -> Pattern:
        core = pattern.items & self.sensitive
        return pattern._replace(quota=self.seen[core]) if self._mixes(core) else pattern

    @cached_property
    def _allowed(self) -> list[Basket]:
        cores = [core for core in self.seen if not core & self.protect]
        return sorted(cores, key=self._mixes)

    def _anything(
        self, items: Basket, rules: Sequence[Rule], shared: Basket, relaxed: bool
    ) -> tuple[list[Pattern], bool]:
        items -= self.protect
        listed = len(items) <= LISTED_ITEMS
        cores = list(_subsets(items) if listed else self._packed(items, rules))
        patterns, complete = self._patterns(cores, rules, shared, relaxed)
        if not (listed and complete):
            # Enough rows of a bare side break a rule, and strengthen only shorter ones, so a plan exists.
            sides = (frozenset(s) for r in rules for s in ([r.items] if r.held else [r.x, r.y]))
            patterns += [self._pattern(side | shared) for side in sides if not side & self.protect]
        return list(dict.fromkeys(patterns)), listed and complete

    def _packed(self, items: Basket, rules: Sequence[Rule]) -> Iterator[Basket]:
        """A row that lacks one item of a rule works against every split, so pack rows just short of full."""
        secrets = [secret for secret in self.secrets if secret <= items]
        for _ in range(PACKED_PATTERNS):
            packed = set(items)
            for secret in self.random.sample(secrets, len(secrets)):
                if secret <= packed:
                    packed.remove(self.random.choice(sorted(secret)))
            yield frozenset(packed)
        for rule in rules:
            yield from (items & {*rule.items} - {item} for item in rule.items)

    def _patterns(
        self, cores: Sequence[Basket], rules: Sequence[Rule], shared: Basket, relaxed: bool
    ) -> tuple[list[Pattern], bool]:
        """Add the rules' other items to each core, and say whether that covers every useful choice."""
        useful = self._useful(list(dict.fromkeys(cores)), rules)
        chosen = useful if len(useful) <= MOST_PATTERNS else self._shortlist(useful, rules)
        groups: dict[tuple[Basket, bool], list[Basket]] = {}
        for rule in rules:
            extra = frozenset(rule.items) - self.sensitive - self.protect - shared
            groups.setdefault((self.sensitive & {*rule.items}, rule.held), []).append(extra)
        # By each rule's sensitive part: its other items, and those that some rule has two or more of.
        parts = [
            (part, held, _union(extras), _union(extra for extra in extras if len(extra) > 1))
            for (part, held), extras in groups.items()
        ]
        paired = _union(several for *_, several in parts)
        settings = []
        for core in chosen:
            wanted = _union(extras for part, held, extras, _ in parts if not held and not part <= core)
            unwanted = _union(extras for part, held, extras, _ in parts if not held and part <= core)
            contested = wanted & unwanted | _union(
                extras if held else several for part, held, extras, several in parts if held or part <= core
            )
            settings.append((core | shared | wanted - contested, contested - paired, contested & paired))
        listed = sum(2 ** len(joint) for *_, joint in settings) <= 2 * MOST_PATTERNS
        patterns = []
        for items, free, joint in settings:
            if listed:
                patterns += [self._pattern(items | extra, free) for extra in _subsets(joint)]
            elif relaxed:
                patterns.append(Pattern(items, free | joint))
            else:
                whole = (joint & {*rule.items} for rule in rules if rule.held)
                extras = dict.fromkeys([NOTHING, joint, joint - self._kept, *whole])
                patterns += [self._pattern(items | extra, free) for extra in extras]
        return patterns, chosen is useful and (listed or relaxed)

    def _pattern(self, items: Basket, free: Basket = NOTHING) -> Pattern:
        core = items & self.sensitive
        return Pattern(items, free, oddness=len(core) + 1 / (1 + self.seen.get(core, 0)))

    def _useful(self, cores: list[Basket], rules: Sequence[Rule]) -> list[Basket]:
        if self._kept:
            return cores
        helping = 0
        for bits in self._helpers(cores, rules):
            helping |= bits
        return [cores[place] for place in sorted(places(helping))]

    def _shortlist(self, cores: list[Basket], rules: Sequence[Rule]) -> list[Basket]:
        """The first cores, and the first that helps each side of each rule."""
        firsts = {(bits & -bits).bit_length() - 1 for bits in self._helpers(cores, rules) if bits}
        return [cores[place] for place in sorted({*range(MOST_PATTERNS), *firsts})]

    def _helpers(self, cores: list[Basket], rules: Sequence[Rule]) -> Iterable[int]:
        """For each side of each rule, the cores that can give a row with that side only."""
        rows = Rows.of(cores)
        for rule in rules:
            for side, other in ((rule.x, rule.y), (rule.y, rule.x)):
                yield rows.cover(self.sensitive & {*side}) & ~rows.cover(other)


def _union(baskets: Iterable[Basket]) -> Basket:
    return NOTHING.union(*baskets)


def _subsets(items: Basket) -> Iterator[Basket]:
    for size in range(len(items) + 1):
        yield from map(frozenset, combinations(sorted(items), size))
