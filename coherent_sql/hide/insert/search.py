"""Local search on the filled rows: undo harm to bystanders, and never let a secret back."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from coherent_sql.hide import tuning
from coherent_sql.hide.bitmaps import Basket, Bitmaps
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.insert.filler import Filler
from coherent_sql.hide.request import Items

BINDING = 1e6  # the cost of each basket by which a secret or kept rule misses its condition; a bystander costs 1

Move = list[tuple[int, int]]  # items, each with the rows in which it is added or removed


class LocalSearch:
    def __init__(
        self, rows: Bitmaps, target: Sequence[Basket], filler: Filler, fixed: Basket, secrets: Sequence[Basket]
    ) -> None:
        """`target` is the rows as the filler would have them. The `fixed` items stay exactly where they are."""
        self.rows, self.target = rows, target
        self._filler, self._columns, self._fixed, self._secrets = filler, filler.columns, fixed, secrets
        self._known: set[Condition] = set()
        self._rules: list[tuple[Condition, bool]] = []  # each with whether it is binding
        self._costs: list[float] = []
        self._by_item: dict[int, dict[Items, list[int]]] = {}  # and by the rest of the item's side
        self._load: Counter[int] = Counter()  # rules, by item
        self._work = self._allowance = tuning.MENDING_WORK * 4096 // (4096 + rows.size)  # long bitmaps count slower

    def watch(self, rules: Iterable[Condition], *, binding: bool) -> bool:
        """Take the conditions into account, and say whether any was new."""
        before = len(self._rules)
        for rule in rules:
            if rule not in self._known:
                number = len(self._rules)
                self._known.add(rule)
                self._rules.append((rule, binding))
                self._costs.append(self._cost(number))
                self._load.update(rule.items)
                for side in (rule.x, rule.y):
                    for item in side:
                        rest = tuple(other for other in side if other != item)
                        self._by_item.setdefault(item, {}).setdefault(rest, []).append(number)
        return len(self._rules) > before

    @property
    def harmed(self) -> int:
        return sum(cost > 0 for cost in self._costs)

    @property
    def sound(self) -> bool:
        return all(cost < BINDING for cost in self._costs)

    def approach(self, items: Sequence[int]) -> None:
        """Make the items' rows as like the target's as the conditions allow."""
        target = Bitmaps.of(self.target)
        for adding in (True, False, True):
            for item in (item for item in items if adding or item not in self._columns.of):
                now, wanted = self.rows.cover([item]), target.cover([item])
                parts = [wanted & ~now if adding else now & ~wanted]
                # Rows count alike only where they agree on the items that share the item's rules.
                touched = self._touched(self._move(item, parts[0]))
                for partner, _ in Counter(i for n in touched for i in self._rules[n][0].items).most_common(
                    tuning.PARTNERS
                ):
                    held = self.rows.cover([partner])
                    parts = [bits for part in parts for bits in (part & held, part & ~held) if bits]
                for bits in parts:
                    count = bits.bit_count()
                    while bits and count:
                        some, count = self._some(bits, count), count // 2
                        bits ^= some if self._apply_if_harmless(self._move(item, some)) else 0

    def mend(self) -> None:
        """Give each missed condition its best move, until none helps or the work is spent."""
        self._work, improved = self._allowance, True
        while improved:
            improved = False
            harmed = [number for number, cost in enumerate(self._costs) if cost]
            self._filler.random.shuffle(harmed)
            for number in sorted(harmed, key=lambda number: not self._rules[number][1]):
                if self._costs[number] and (self._work > 0 or self._rules[number][1]):
                    improved |= self._improve(number)

    def restore_lengths(self) -> None:
        """Bring rows back to the target's lengths, harmlessly. Items are traded for others about as popular."""
        self._work, barred = self._allowance // 2, self._filler.barred.union(self._columns.of)
        for row, (basket, target) in enumerate(zip(self.rows.baskets(), self.target, strict=True)):
            excess, held, filler = len(basket) - len(target), set(basket), target - barred
            if excess > 0:
                gained = max(basket - filler - barred, default=0)
                choices = sorted(basket & filler, key=lambda item: (abs(item - gained), item))
            else:
                lost = sorted(filler - basket) if excess else []
                choices = [self._filler.as_popular(item) for _ in range(tuning.DRAWS) for item in lost]
            for item in choices[: tuning.DRAWS * abs(excess)]:
                allowed = item not in barred and (item in held) == (excess > 0)
                cheap = self._work > 0 or item not in self._by_item
                if excess and allowed and cheap and self._apply_if_harmless([(item, 1 << row)]):
                    held ^= {item}
                    excess += -1 if excess > 0 else 1

    def _improve(self, number: int) -> bool:
        """Items in few rules are quick to try and seldom do harm, so a move that only helps ends the search."""
        best, least = None, -1e-3
        for item, bits in sorted(self._flips(self._rules[number][0]), key=lambda flip: self._load[flip[0]]):
            change = self._change(move := self._move(item, bits))
            if (price := change + tuning.EDITING * bits.bit_count() / self.rows.size) < least:
                best, least = move, price
            if change <= -self._costs[number]:
                break
        if best:
            self._apply(best)
        return best is not None

    def _flips(self, rule: Condition) -> Iterator[tuple[int, int]]:
        """Changes to one item that move rows out of the one-sided cells, or for a rule to break, into them."""
        rows, gap = self.rows, rule.gap(self.rows)
        for side, other in ((rule.x, rule.y), (rule.y, rule.x)):
            in_side, in_other = rows.cover(side), rows.cover(other)
            for item in (item for item in side if item not in self._fixed):
                short = rows.cover(i for i in side if i != item) & ~in_side
                for secret in self._secrets:
                    if item in secret:
                        short &= ~rows.cover(secret - {item})
                removing = in_side & (~in_other if rule.should_hold else in_other)
                adding = short & (in_other if rule.should_hold else ~in_other)
                for bits in (removing, adding):
                    for count in sorted({min(n, bits.bit_count()) for n in (gap, (gap + 1) // 2)} - {0}):
                        yield item, self._some(bits, count)

    def _move(self, item: int, bits: int) -> Move:
        """Add the item to rows that all lack it, or remove it from rows that all hold it, keeping each column whole."""
        if item not in self._columns.of or not bits:
            return [(item, bits)]
        if self.rows.cover([item]) & bits:
            free = [other for other in self._columns.others(item) if other not in self._filler.barred]
            return [(item, bits), (self._filler.random.choice(free), bits)] if free else []
        held = [(other, self.rows.cover([other]) & bits) for other in self._columns.others(item)]
        leaving = [(other, rows) for other, rows in held if rows and other not in self._fixed]
        return [(item, sum(rows for _, rows in leaving)), *leaving]

    def _some(self, bits: int, count: int) -> int:
        """`count` of the rows: a run from a random place, as the rows are in random order."""
        spare = bits.bit_count() - count
        if spare <= 0:
            return bits
        skipped = self._filler.random.randint(0, spare)
        return _lowest(bits, skipped + count) ^ _lowest(bits, skipped)

    def _cost(self, number: int) -> float:
        rule, binding = self._rules[number]
        gap = rule.gap(self.rows)
        if binding or not gap:
            return gap * BINDING
        return 0.6 + 0.8 * gap / (gap + 1 + self.rows.size / 8)  # a near miss is easier to mend later

    def _touched(self, move: Move) -> Iterable[int]:
        numbers: list[int] = []
        for item, bits in move:
            groups = self._by_item.get(item, {})
            numbers += [n for rest, group in groups.items() if self.rows.cover(rest) & bits for n in group]
            self._work -= len(groups) // 8
        self._work -= len(numbers)
        return dict.fromkeys(numbers)

    def _change(self, move: Move) -> float:
        for flip in move:
            self.rows.flip(*flip)
        change = sum(self._cost(number) - self._costs[number] for number in self._touched(move))
        for flip in move:
            self.rows.flip(*flip)
        return change

    def _apply(self, move: Move) -> None:
        for flip in move:
            self.rows.flip(*flip)
        for number in self._touched(move):
            self._costs[number] = self._cost(number)

    def _apply_if_harmless(self, move: Move) -> bool:
        if harmless := self._change(move) <= 0:
            self._apply(move)
        return harmless


def _lowest(bits: int, count: int) -> int:
    width = bisect_left(range(bits.bit_length()), count, key=lambda n: (bits & (1 << n) - 1).bit_count())
    return bits & (1 << width) - 1
