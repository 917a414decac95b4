"""From a request to a table of named, measured, ordered rules. The engine and the scripts both start here."""

import logging
import math
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain

from coherent_sql.counting import limits
from coherent_sql.counting.customers import Customers
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lookup import named_itemsets, require_items
from coherent_sql.counting.narrowing import down_to
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.mine import coherent
from coherent_sql.mine.classic import classic_itemsets, classic_rules
from coherent_sql.mine.found import Found, named_sides
from coherent_sql.mine.levelwise import LevelCounts, levelwise
from coherent_sql.mine.links import links
from coherent_sql.mine.minimal import minimal
from coherent_sql.mine.near import near_misses
from coherent_sql.mine.negative import negative
from coherent_sql.mine.request import DEFAULT_SIZE, ItemsetSearch, RuleSearch
from coherent_sql.mine.target import targeted
from coherent_sql.mine.top import COUNTS, SHARES, Top, Try

log = logging.getLogger("coherent_sql")

LONGEST_SHORTENED = 5  # items; each further size is a whole search
THRIFT = 20  # with neither a floor nor a size limit, give up this many times sooner
# ln(n!) - (n ln n - n) for small n, where Stirling's series is not exact enough.
SMALL_FACTORIALS = [0.0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 16)]


@dataclass(frozen=True)
class Mined:
    query: Table
    levels: list[LevelCounts] = field(default_factory=list)
    shortened_to: int | None = None  # the size limit that a search for the best few had to take


def mine_rules(data: Encoded, search: RuleSearch, labels: Table | None = None) -> Mined:
    data, criterion = data.covering(search.narrowing), search.criterion
    require_items(data, chain(search.target, *search.required))
    if criterion.unbounded and not search.max_size:
        data = _thrifty(data)
    customers = Customers.of(data, len(search.carry) - 1, search.min_customers) if search.customer else None

    def run(within: Try) -> Table:
        raised = replace(criterion, floor=within.floor, confidence=max(criterion.confidence, within.confidence))
        limited = replace(search, criterion=raised, max_size=within.max_size)
        return _all_rules(down_to(data, within.floor), limited, labels, customers).query

    narrower = limits.advising("give --with or --roll-up")
    with narrower if criterion.by_chance else _advising(criterion.floor, search.size_limit, least_size=2):
        if search.top and _prunes(data, _is_bounded(search, data.grouped)):
            top = Top(data, search.top, search.order, criterion.floor, run)
            return Mined(top.best(search.size_limit, pairs_first=criterion.kind == "classic" and not search.target))
        if criterion.unbounded and not search.max_size:
            raise OptionError("A script cannot look for its own threshold. Give --min-support or --max-size.")
        try:
            return _all_rules(data, search, labels, customers)
        except limits.TooLargeError:
            if not (search.top and criterion.kind == "classic") or search.max_size:
                raise
        return _longest_that_fits(data, search, labels, customers)


def _longest_that_fits(data: Encoded, search: RuleSearch, labels: Table | None, customers: Customers | None) -> Mined:
    """The best few short rules, where no count bounds the measure and the rules of any size are too many to rank."""
    size = max(2, 1 + len(search.target) + len(search.given), *map(len, search.required))
    best = _all_rules(data, replace(search, max_size=size), labels, customers)
    with suppress(limits.TooLargeError):
        while size < LONGEST_SHORTENED:
            best, size = _all_rules(_thrifty(data), replace(search, max_size=size + 1), labels, customers), size + 1
    log.warning("The rules of any size are too many to rank, so these are the best of up to %d items.", size)
    return replace(best, shortened_to=size)


def _thrifty(data: Encoded) -> Encoded:
    return replace(data, tuning=replace(data.tuning, thrift=THRIFT))


def mine_itemsets(data: Encoded, search: ItemsetSearch, labels: Table | None = None) -> Table:
    data = data.covering(search.narrowing)
    require_items(data, chain(*search.containing))
    containing = named_itemsets(data, search.containing, checked=True) if search.containing else None

    def run(floor: Floor, max_size: int | None) -> Table:
        with limits.bounded(data) as keep:
            sides = named_sides(data, classic_itemsets(data, floor, max_size, containing, search.condense), labels)
            inputs = {"sides": sides, "grouped": data.grouped, "top": search.top, "labels": labels}
            return keep(_result(data, data.runner.query("mine/result.itemsets", **inputs)))

    with _advising(search.floor, search.max_size, least_size=1):
        # Which itemsets are maximal depends on the floor, so that cannot be raised for them.
        if search.top and _prunes(data, search.condense != "maximal"):
            top = Top(data, search.top, "count", search.floor, lambda t: run(t.floor, t.max_size))
            return top.best(search.max_size, pairs_first=not search.condense)
        return run(search.floor, search.max_size)


def _result(data: Encoded, query: Table) -> Table:
    """Sorting a result is part of what a search holds. A script ends on the query itself."""
    return data.runner.store(query) if data.runner.live else query


def _advising(floor: Floor, max_size: int | None, least_size: int) -> AbstractContextManager[None]:
    size = [] if max_size == least_size else ["lower --max-size" if max_size else "give --max-size"]
    return limits.advising(*size, "raise --min-support" if floor.share else "raise --min-count")


def _prunes(data: Encoded, bounded: bool) -> bool:
    """A script cannot try again with a lower floor."""
    return bounded and data.runner.live


def _is_bounded(search: RuleSearch, grouped: bool) -> bool:
    """Whether a higher floor only drops rules that the order puts last."""
    kind = search.criterion.kind
    if search.levelwise or search.near:
        return False
    if kind == "negative":  # its floor is on other cells
        return search.order == "scd"
    # Only a classic floor can be a share, as groups of different sizes need.
    return search.order in COUNTS or (search.order in SHARES and (kind == "classic" or not grouped))


def _all_rules(data: Encoded, search: RuleSearch, labels: Table | None, customers: Customers | None) -> Mined:
    with limits.bounded(data) as keep:
        mined = _ranked(data, search, labels, customers)
        return replace(mined, query=keep(_result(data, mined.query)))


def _ranked(data: Encoded, search: RuleSearch, labels: Table | None, customers: Customers | None) -> Mined:
    runner = data.runner
    found, levels = _find(data, search, customers)
    if search.minimal:
        complete = not (search.levelwise or search.target or search.required)
        found = minimal(data, found, search.criterion, search.size_limit, complete=complete)
    splits = found.splits
    if search.given:
        splits = runner.query(
            "mine/found.given",
            splits=splits,
            sides=found.sides,
            given=named_itemsets(data, [search.given], checked=True),
        )
    sides = runner.store(named_sides(data, found.sides, labels))
    by_chance, negated = search.criterion.by_chance, search.criterion.kind == "negative"
    turned = search.criterion.symmetric and not (search.target or by_chance)  # links come turned
    cells = runner.query("mine/result.cells", splits=splits, sides=sides, turned=turned, negative=negated)
    if customers:
        cells = customers.counted(data, cells, found.sides, search.size_limit, negative=negated)
    p_values = None
    if search.p_values or search.significant or search.sort == "p_value":
        cells = runner.store(cells)
        p_values = runner.table("mine/fisher", cells=cells, small_factorials=SMALL_FACTORIALS)
    query = runner.query(
        "mine/result.rules",
        cells=cells,
        sides=sides,
        names=data.names,
        p_values=p_values,
        customers=customers is not None,
        grouped=data.grouped,
        labels=labels,
        order=search.order,
        top=search.top,
        near=search.near,
        by_chance=by_chance,
        negative=negated,
        significant=search.significant and float(search.significant),
        fixed=len(search.target),
    )
    return Mined(query, levels)


def _find(data: Encoded, search: RuleSearch, customers: Customers | None) -> tuple[Found, list[LevelCounts]]:
    criterion, min_count, max_size = search.criterion, search.criterion.floor.count, search.size_limit
    target = named_itemsets(data, [search.target], checked=True) if search.target else None
    containing = named_itemsets(data, search.required, checked=True) if search.required else None
    if search.levelwise:
        return levelwise(data, min_count, max_size, containing)
    if criterion.by_chance:
        found = links(data, containing, apart=criterion.kind == "apart")
    elif search.near:
        found = near_misses(data, min_count, search.near, containing, customers)
    elif criterion.kind == "negative":
        found = negative(data, min_count, max_size, target, containing)
    elif target:
        found = targeted(data, criterion, target, max_size, containing)
    elif criterion.kind == "classic":
        found = classic_rules(data, criterion, max_size, containing)
    else:
        found = coherent.complete(data, min_count, max_size or DEFAULT_SIZE, containing)
    return found, []
