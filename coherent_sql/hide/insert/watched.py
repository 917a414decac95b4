"""The rules that a plan must hide, must keep or should spare, counted by SQL."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.engine.runner import Row, Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import applied, insertions
from coherent_sql.hide.insert.exposure import exposed_rules
from coherent_sql.hide.insert.rows import Rows, Rule
from coherent_sql.hide.request import Items, Request, Sides
from coherent_sql.mine.search import DEFAULT_MIN_COUNT

MIN_COUNT = 2  # of a rule that is wider than its secret
MOST_BYSTANDERS = 60_000


def to_hide(data: Encoded, request: Request, inserted: Rows) -> list[Rule]:
    """What is exposed in data that includes the rows, with its counts in the source."""
    named = {_turned(rule) for rule in request.rules}
    rules = []
    for rule in _exposed(data, request):
        wider = tuple(sorted(rule.items)) not in request.itemsets and (rule.x, rule.y) not in named
        rules.append(rule.plus(inserted, -1)._replace(floor=MIN_COUNT if wider else 1))
    return rules


def latent(data: Encoded, request: Request) -> list[Rule]:
    """What would be exposed if *neither* grew, as it does with most inserted rows."""
    padding = Rows(data.stats.n_baskets, {})
    with data.runner.scope():
        return to_hide(applied(data, replace(insertions(data, []), n_new=padding.size)), request, padding)


def to_keep(data: Encoded, request: Request) -> list[Rule]:
    splits = [*request.keep_rules, *(split for items in request.keep_itemsets for split in _splits(items))]
    if not splits:
        return []
    rules = _exposed(data, replace(request, itemsets=(), rules=tuple(splits)))
    holding = {(rule.x, rule.y) for rule in rules}
    for x, y in request.keep_rules:
        if _turned((x, y)) not in holding:
            raise OptionError(
                f"--keep names {request.show(x)} <=> {request.show(y)}, which is not coherent now. "
                "Leave it out; `explain` shows its cells."
            )
    return [rule._replace(held=True) for rule in dict.fromkeys(rules)]


def bystanders(data: Encoded, request: Request, mined: Table) -> Table:
    """(x, y, n_both, n_x, n_y, n_baskets): the mined rules that are no secret, whose changes are damage."""
    return data.runner.table(
        "hide/insert/bystanders",
        mined=mined,
        secrets=Itemsets.of(data, request.itemsets),
        rules=data.runner.values("rules", {"x": "ints", "y": "ints"}, map(_turned, request.rules)),
    )


def to_spare(data: Encoded, before: Table) -> list[Rule]:
    """The bystanders, weakest first."""
    weakest = data.runner.rows("hide/insert/weakest", rules=before, unless=None, most=MOST_BYSTANDERS)
    return [rule._replace(held=True) for rule in _rules(weakest)]


def created(data: Encoded, request: Request, before: Table, mined: Table, inserted: Rows) -> list[Rule]:
    """The bystanders that hold only in data that includes the rows, with their counts in the source."""
    after = bystanders(data, request, mined)
    new = data.runner.rows("hide/insert/weakest", rules=after, unless=before, most=MOST_BYSTANDERS)
    return [rule.plus(inserted, -1)._replace(floor=DEFAULT_MIN_COUNT) for rule in _rules(new)]


def _exposed(data: Encoded, request: Request) -> list[Rule]:
    with data.runner.scope():
        exposed = exposed_rules(data, request)
        return _rules(data.runner.rows("hide/insert/weakest", rules=exposed, unless=None, most=None))


def _rules(found: Iterable[Row]) -> list[Rule]:
    return [Rule(tuple(x), tuple(y), *counts) for x, y, *counts in found]


def _turned(sides: Sides) -> Sides:
    """With the smallest id on the left, as SQL returns rules."""
    return min(sides), max(sides)


def _splits(items: Items) -> Iterable[Sides]:
    for size in range(1, len(items)):
        for y in combinations(items[1:], size):
            yield tuple(item for item in items if item not in y), y
