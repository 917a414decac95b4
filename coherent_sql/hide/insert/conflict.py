"""Say why there is no plan, in terms of the options that the user can change."""

from dataclasses import replace

from coherent_sql import syntax
from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import CannotHideError
from coherent_sql.hide.insert.rows import Rule
from coherent_sql.hide.insert.sizing import Sizing, Skeleton
from coherent_sql.hide.request import Request


def no_plan(data: Encoded, request: Request, sizing: Sizing) -> CannotHideError:
    menus = sizing.menus
    hidden = [rule for rule in menus.rules if not rule.held]
    kept = [rule for rule in menus.rules if rule.held]
    for rule in kept:
        if any(rule[:2] == other[:2] for other in hidden):
            return CannotHideError(
                f"--keep names {_show(data, rule)}, which gives a secret away. Leave it out of --keep."
            )
    for rule in hidden:
        if rule.scd + rule.margin > 0 and request.protect & {*rule.x} and request.protect & {*rule.y}:
            barred = sorted(request.protect & {*rule.items}, key=request.names.__getitem__)
            return CannotHideError(
                f"{_show(data, rule)} breaks only if one of its sides is inserted, and --protect "
                f"{request.show(barred)} bars both. Leave one side unprotected."
            )

    def possible(terms: list[Rule | int]) -> bool:
        rules = [*hidden, *(term for term in terms if isinstance(term, Rule))]
        protect = frozenset(term for term in terms if isinstance(term, int))
        fewer = replace(menus, rules=rules, protect=protect)
        return Sizing(fewer, (), any_combination=True, max_rows=None).skeleton() is not None

    # Drop each term that the conflict survives without, which leaves those that cause it.
    terms: list[Rule | int] = [*kept, *sorted(request.protect & {i for r in menus.rules for i in r.items})]
    for term in list(terms):
        if not possible(rest := [other for other in terms if other != term]):
            terms = rest
    named = " and ".join(
        f"--keep {_show(data, term)}" if isinstance(term, Rule) else f"--protect {request.show([term])}"
        for term in terms
    )
    if not named:
        return CannotHideError("No plan was found within the solver's limits. Hide fewer secrets at once.")
    return CannotHideError(f"No plan was found that hides every secret under {named}. Relax one of these.")


def over_budget(request: Request, skeleton: Skeleton) -> CannotHideError:
    policy, size = request.policy, len(skeleton.baskets)
    given = {"--keep": policy.keep, "--protect": policy.protect}
    terms = " and ".join(option for option, value in given.items() if value)
    needed = f"takes {size:,} rows"
    if skeleton.least < size:
        needed = f"takes at least {skeleton.least:,} rows, and the best plan found has {size:,}"
    mends = ["Raise --max-rows"]
    mends += [f"relax {terms}"] if terms else []
    mends += ["lower --margin"] if policy.margin or not (policy.fewest_rows or policy.margin == 0) else []
    mends += [] if policy.fewest_rows else ["give --fewest-rows"]
    return CannotHideError(
        f"Hiding{f' under {terms}' if terms else ''} {needed}, but --max-rows is {policy.max_rows:,}. "
        f"{', or '.join(mends)}."
    )


def _show(data: Encoded, rule: Rule) -> str:
    names: dict[int, str] = dict(data.runner.rows("hide/insert/item_names", data=data, items=rule.items))
    sides = sorted(sorted(names[item] for item in side) for side in (rule.x, rule.y))
    return " <=> ".join(map(syntax.show_itemset, sides))
