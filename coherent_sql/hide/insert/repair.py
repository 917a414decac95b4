"""Local search on the filled rows: undo harm to other rules, and never let a secret back."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from coherent_sql.hide.insert.filler import TRIES, Catalogue
from coherent_sql.hide.insert.rows import Basket, Rows, Rule
from coherent_sql.hide.request import Items

BINDING = 1e6  # the cost of each basket by which a rule to hide or keep misses its aim
EDITING = 0.2  # the cost of changing an item in every row, where harming a rule costs 1
WORK = 1_200_000  # rules recounted in one call
PARTNERS = 5

Move = tuple[int, int]  # an item, and the rows in which it is added or removed


class Repair:
    def __init__(self, rows: Rows, catalogue: Catalogue, fixed: Basket, secrets: Sequence[Basket]) -> None:
        """The `fixed` items stay exactly where they are."""
        self.rows = rows
        self._catalogue, self._fixed, self._secrets = catalogue, fixed, secrets
        self._rules: list[Rule] = []
        self._binding: list[bool] = []
        self._costs: list[float] = []
        self._by_item: dict[int, dict[Items, list[int]]] = {}  # and by the rest of the item's side
        self._load: Counter[int] = Counter()  # rules, by item
        self._known: set[Rule] = set()
        self._work = self._allowance = WORK * 4096 // (4096 + rows.size)  # longer bitmaps count slower

    def watch(self, rules: Iterable[Rule], *, binding: bool) -> int:
        """Take the rules into account, and say how many were new."""
        before = len(self._rules)
        for rule in rules:
            if rule not in self._known:
                number = len(self._rules)
                self._known.add(rule)
                self._rules.append(rule)
                self._binding.append(binding)
                self._costs.append(self._cost(number))
                self._load.update(rule.items)
                for side in (rule.x, rule.y):
                    for item in side:
                        rest = tuple(other for other in side if other != item)
                        self._by_item.setdefault(item, {}).setdefault(rest, []).append(number)
        return len(self._rules) - before

    @property
    def harmed(self) -> int:
        return sum(cost > 0 for cost in self._costs)

    @property
    def sound(self) -> bool:
        return all(cost < BINDING for cost in self._costs)

    def approach(self, target: Rows, items: Sequence[int]) -> None:
        """Make the items' rows as like the target's as the rules allow."""
        for adding in (True, False, True):
            for item in items:
                now, wanted = self.rows.cover([item]), target.cover([item])
                parts = [wanted & ~now if adding else now & ~wanted]
                # Rows count alike only where they agree on the items that share the item's rules.
                partners = Counter(i for n in self._touched(item, parts[0]) for i in self._rules[n].items)
                for partner, _ in partners.most_common(PARTNERS):
                    held = self.rows.cover([partner])
                    parts = [bits for part in parts for bits in (part & held, part & ~held) if bits]
                for bits in parts:
                    self._flip_most(item, bits)

    def mend(self) -> None:
        """Give each harmed rule its best move, until none helps or the work is spent."""
        self._work = self._allowance
        improved = True
        while improved:
            improved = False
            harmed = [number for number, cost in enumerate(self._costs) if cost]
            self._catalogue.random.shuffle(harmed)
            for number in sorted(harmed, key=lambda number: not self._binding[number]):
                if self._costs[number] and (self._work > 0 or self._binding[number]):
                    improved |= self._improve(number)

    def restore(self, lengths: Sequence[int], spare: Sequence[Basket]) -> None:
        """Bring rows back to their lengths, harmlessly. Items are traded for others about as popular."""
        self._work, catalogue = self._allowance // 2, self._catalogue
        for row, basket in enumerate(self.rows.baskets()):
            excess, held = len(basket) - lengths[row], set(basket)
            if excess > 0:
                gained = max(basket - spare[row] - catalogue.barred, default=0)
                choices = sorted(basket & spare[row], key=lambda item: (abs(item - gained), item))
            else:
                lost = sorted(spare[row] - basket) if excess else []
                choices = [catalogue.like(item) for _ in range(TRIES) for item in lost]
            for item in choices[: TRIES * abs(excess)]:
                allowed = item not in catalogue.barred and (item in held) == (excess > 0)
                cheap = self._work > 0 or item not in self._by_item
                if excess and allowed and cheap and self._change(item, 1 << row) <= 0:
                    self._apply(item, 1 << row)
                    held ^= {item}
                    excess += -1 if excess > 0 else 1

    def _flip_most(self, item: int, bits: int) -> None:
        count = bits.bit_count()
        while bits and count:
            some = self._some(bits, count)
            if self._change(item, some) <= 0:
                self._apply(item, some)
                bits ^= some
            count //= 2

    def _improve(self, number: int) -> bool:
        """Items in few rules are quick to try and seldom do harm, so a move that only helps ends the search."""
        best, least = None, -1e-3
        for move in sorted(self._moves(self._rules[number]), key=lambda move: self._load[move[0]]):
            change = self._change(*move)
            if (price := change + EDITING * move[1].bit_count() / self.rows.size) < least:
                best, least = move, price
            if change <= -self._costs[number]:
                break
        if best:
            self._apply(*best)
        return best is not None

    def _moves(self, rule: Rule) -> Iterator[Move]:
        """Changes to one item that move rows out of the one-sided cells, or for a rule to break, into them."""
        rows, gap = self.rows, rule.gap(self.rows)
        for side, other in ((rule.x, rule.y), (rule.y, rule.x)):
            in_side, in_other = rows.cover(side), rows.cover(other)
            for item in side:
                if item in self._fixed:
                    continue
                short = rows.cover(i for i in side if i != item) & ~in_side
                for secret in self._secrets:
                    if item in secret:
                        short &= ~rows.cover(secret - {item})
                removing = in_side & (~in_other if rule.held else in_other)
                adding = short & (in_other if rule.held else ~in_other)
                for bits in (removing, adding):
                    for count in sorted({min(n, bits.bit_count()) for n in (gap, (gap + 1) // 2)} - {0}):
                        yield item, self._some(bits, count)

    def _some(self, bits: int, count: int) -> int:
        """`count` of the rows: a run from a random place, as the rows are in random order."""
        spare = bits.bit_count() - count
        if spare <= 0:
            return bits
        skipped = self._catalogue.random.randint(0, spare)
        return _lowest(bits, skipped + count) ^ _lowest(bits, skipped)

    def _cost(self, number: int) -> float:
        gap = self._rules[number].gap(self.rows)
        if self._binding[number] or not gap:
            return gap * BINDING
        return 0.6 + 0.8 * gap / (gap + 1 + self.rows.size / 8)  # a near miss is easier to mend later

    def _touched(self, item: int, bits: int) -> list[int]:
        groups = self._by_item.get(item, {})
        numbers = [n for rest, group in groups.items() if self.rows.cover(rest) & bits for n in group]
        self._work -= len(numbers) + len(groups) // 8
        return numbers

    def _change(self, item: int, bits: int) -> float:
        numbers = self._touched(item, bits)
        self.rows.flip(item, bits)
        change = sum(self._cost(number) - self._costs[number] for number in numbers)
        self.rows.flip(item, bits)
        return change

    def _apply(self, item: int, bits: int) -> None:
        self.rows.flip(item, bits)
        for number in self._touched(item, bits):
            self._costs[number] = self._cost(number)


def _lowest(bits: int, count: int) -> int:
    width = bisect_left(range(bits.bit_length()), count, key=lambda n: (bits & (1 << n) - 1).bit_count())
    return bits & (1 << width) - 1
