"""After any reading, ask whether the result looks like baskets. If not, stop, and name an option that settles it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from shlex import quote

from coherent_sql.engine.runner import Row, Table
from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.columns import is_list
from coherent_sql.load.names import listed, plain
from coherent_sql.load.options import Plan, ReadOptions
from coherent_sql.load.rows import Rows

FIRST_LINES, SURE_LINES = 1_000, 100_000
FEW, MANY, PLENTY = 5, 10, 100  # baskets, below which an odd pattern may be chance
MAX_SPANNING = 0.02  # the share of baskets that may run past midnight
COUNTING = 0.6  # the share of baskets whose items count up, from which those are line numbers
WRAPPED = r"""^(['"]).*\1$|^[\[({][^\])}]*$|^[^\[({]*[\])}]$|^[\[({].*[\])}]$"""
WRAPPING = r"^[\[({\x22\x27 ]+|[\])}\x22\x27 ]+$"
QUANTITIES = (r"^\d+ ?[x\xd7*] |^\d+ ", r"( [x\xd7]|\*) ?\d+$", r" ?\(x?[\d.]+\)$", r": ?[\d.]+$")


def check(rows: Rows, table: Table, lines: Table, plan: Plan, options: ReadOptions) -> None:
    """A doubt that the first lines raise must also hold for whole baskets from all over the data."""
    _check_key(rows, table, plan, options)
    first = rows.runner.rows("load/rows.sample", table=lines, columns=["tid", "item"], limit=FIRST_LINES)
    doubt = next(_Sample(rows, plan, options, first).doubts(), None)
    if doubt and len(first) == FIRST_LINES:
        spread = rows.runner.rows("load/check.some_baskets", lines=lines, limit=SURE_LINES)
        doubt = next(_Sample(rows, plan, options, spread).doubts(), None)
    if doubt:
        raise InputError(doubt)


def scopes(rows: Rows, plan: Plan, options: ReadOptions) -> list[str]:
    """Columns, such as the shop, that an inferred key may need beside it."""
    inferred = plan.layout == "long" and not (options.tid or plan.is_release)
    unused = {plain(name) for name in (*options.ignore, options.by or "")}
    return [name for name in words.named(words.SCOPE, rows.columns) if inferred and plain(name) not in unused]


def _check_key(rows: Rows, table: Table, plan: Plan, options: ReadOptions) -> None:
    """A wrong key merges baskets."""
    key = plan.tid[0] if plan.tid else ""
    for scope in scopes(rows, plan, options):
        spanning, total = rows.runner.rows("load/check.spanning_keys", table=table, key=key, scope=scope)[0]
        if spanning > total * MAX_SPANNING:
            raise InputError(
                f"{spanning:,} of {total:,} values of {key!r} occur with more than one {scope!r}.\n"
                f"Give --tid {scope!r} --tid {key!r} if those are different baskets, or --tid {key!r} if not."
            )
    guessed_lists = plan.separator and not (options.layout or options.separator)
    guessed_key = plan.layout != "long" and not options.tid and plain(key) != "tid"
    mend = f"\nGive --layout long if each value of {plan.items[0]!r} is one item."
    if (
        key
        and (guessed_key or guessed_lists)
        and rows.runner.rows("load/check.repeated_key", table=table, key=plan.tid)
    ):
        raise InputError(
            f"Each row seems to be a basket, yet {key!r} repeats. Give --layout {plan.layout} with --ignore {key!r} "
            f"if it is no id, or with --tid {key!r} to merge its rows."
            f"{mend if guessed_lists else ''}"
        )


class _Sample:
    """Some lines (tid, item), and the doubts that they raise."""

    def __init__(self, rows: Rows, plan: Plan, options: ReadOptions, lines: list[Row]) -> None:
        self.rows, self.plan, self.options, self.size = rows, plan, options, len(lines)
        self.keyed = [(tid, (item or "").strip()) for tid, item in lines if tid is not None]
        self.baskets = len({tid for tid, _ in self.keyed})
        self.held = Counter(item for _, item in set(self.keyed) if item)  # each item's baskets
        self.exact = is_list(rows.columns[plan.items[0]]) and not rows.textual  # no text was cut to get the items
        self.others = [name for name in rows.columns if name not in (*plan.tid, *plan.items)]

    def doubts(self) -> Iterator[str]:
        plan, options = self.plan, self.options
        yield from self._blank_key()
        if plan.layout == "long" and self.others and not (plan.is_release or options.roll_up):
            yield from self._weak_columns()
        if plan.layout == "baskets" and options.strip is None and not self.exact:
            yield from self._debris()
        if plan.layout != "wide" and self.keyed and not (options.layout or options.where or plan.is_release):
            yield from (f"{doubt}\nOr give --layout {plan.layout} to read it as it is." for doubt in self._odd_shape())

    def _blank_key(self) -> Iterator[str]:
        key, blank = " + ".join(self.plan.tid), self.size - len(self.keyed)
        said = f"Column {key!r} is blank on {blank / max(self.size, 1):.0%} of the lines."
        if self.plan.layout == "long" and 1 < blank > self.size / 10 and 0 < len(self.keyed) == self.baskets:
            skip = quote(f"{self.rows.runner.sql.ident(self.plan.tid[0])} IS NOT NULL")
            yield f"{said} Give --fill-down if those belong to the id above them, or --where {skip} to skip them."
        if 1 < blank > self.size / 3 and not self.options.tid and not self.plan.is_release:
            yield f"{said} Name the basket's key with --tid, among {listed([key, *self.others])}."

    def _weak_columns(self) -> Iterator[str]:
        (key, *_), (item,) = self.plan.tid, self.plan.items
        rivals = [name for name in self.others if words.item_columns([name])]
        blank = sum(not item for _, item in self.keyed)
        recurring = not all(words.are_unique([*filter(None, self.rows.sample[name])]) for name in rivals)
        whole = not self.options.where  # a filter can make a sound column look weak
        faults = {
            "is often blank": whole and 1 < blank > len(self.keyed) / (20 if rivals else 2),
            "never repeats": whole and (MANY if recurring else PLENTY) <= len(self.held) == len(self.keyed) - blank,
            "seems to number each basket's lines": self._numbers_lines(),
        }
        offered = dict.fromkeys([*rivals, *self.others, item])
        for fault in () if self.options.item_column else filter(faults.get, faults):
            yield f"Column {item!r} {fault}. Give --item-column, among {listed(offered)}."
        if whole and not self.options.tid and MANY <= self.baskets == len(self.keyed):
            yield f"Column {key!r} never repeats. Give the basket's key as --tid, among {listed([*self.others, key])}."

    def _numbers_lines(self) -> bool:
        """Whether most baskets count up from one start by one step: 1, 2, 3 or 10, 20, 30. A few have lost a line."""
        if len(self.held) < 2 or not "".join(self.held).isdecimal():
            return False
        baskets = defaultdict(set)
        for tid, item in self.keyed:
            baskets[tid].update([int(item)] if item else [])
        start, second = sorted(int(item) for item, _ in self.held.most_common(2))
        counting = sum(held == {start + k * (second - start) for k in range(len(held))} for held in baskets.values())
        return FEW <= counting >= COUNTING * self.baskets and start in (0, 1, second - start)

    def _debris(self) -> Iterator[str]:
        """What a list leaves on its items when it is cut in the wrong way."""
        for pattern in (WRAPPING, *QUANTITIES):
            what, sign = ("brackets or quotes", WRAPPED) if pattern == WRAPPING else ("quantities", pattern)
            marked = sorted(filter(re.compile(sign).search, self.held))
            twins = sum(re.sub(pattern, "", item) in self.held for item in marked)
            if 2 < len(marked) > len(self.held) / 2 or 1 < twins > len(self.held) / 5:
                yield f"Items such as {marked[0]!r} carry {what}. Give --strip '{pattern}', or --strip '' to keep them."

    def _odd_shape(self) -> Iterator[str]:
        held, baskets, listing = self.held, self.baskets, self.plan.layout == "baskets"
        zeros = sum(item == "0" for _, item in self.keyed) > 1.2 * held["0"] and self.size % baskets == 0
        if listing and baskets > 2 and (zeros or (self.size > 1.5 * held.total() > 0 and words.are_flags(held))):
            yield f"The items are {listed(sorted(held))}, as in a table of flags or counts. Give --layout wide."
        if baskets < FEW or self.exact:
            return
        marks = Counter(mark for item in held for mark in {*re.findall(r"\b\W+\b", item)})
        for mark in (mark for mark, n in marks.most_common(1) if n * 2 >= len(held) > 2 and baskets == self.size):
            option = "--separator" if self.rows.headed or self.others else "--delimiter"
            yield f"Each basket holds one item, such as {max(held, key=len)!r}. To split it, give {option} {mark!r}."
        if listing and baskets >= (MANY if marks else PLENTY) and set(held.values()) == {1}:
            yield "No two baskets share an item. Check --delimiter and --separator."
        codes = [line for line in self.keyed if listing and (held[line[1]] == 1 or line[1].upper() == line[1].lower())]
        for form, n in Counter(words.form(item) for _, item in codes if words.has_digit(item)).most_common(1):
            ids = [line for line in self.keyed if 0.95 <= n / baskets <= 1 and words.form(line[1]) == form]
            if n == len(ids) == len(dict(ids)) and len({item for _, item in ids}) < len(held):
                pattern = "^" + re.escape(form).replace("9", r"[\da-f-]+" if len(ids[0][1]) > 31 else r"\d+") + "$"
                yield f"Each basket has one item like {ids[0][1]!r}. If it is an id or size, give --strip '{pattern}'."
        if MANY <= (skipped := self.rows.skipped["totals and remarks"]) > self.size < FIRST_LINES:
            yield f"{skipped:,} lines look like totals or remarks, and only {self.size:,} like data."
