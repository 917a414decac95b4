"""Drop the rules that a shorter rule already states."""

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lattice import closure
from coherent_sql.mine.found import Criterion, Found, as_lists, rules_in


def minimal(data: Encoded, found: Found, criterion: Criterion, max_size: int | None, *, complete: bool) -> Found:
    """Each rule looks up its own sub-rules, so the work is linear in the rules.

    A search that is not `complete` may lack the shorter rule, which is then sought in the data.
    """
    runner = data.runner
    found = Found(found.sides, runner.store(found.splits))
    shorter = found if complete else rules_in(closure(data, as_lists(data, found), max_size), criterion)
    within = runner.table("mine/found.within", sides=found.sides, parts=shorter.sides)
    tables = {"splits": found.splits, "sides": found.sides, "shorter": shorter.splits, "within": within}
    return Found(found.sides, runner.table("mine/found.minimal", criterion=criterion, **tables))
