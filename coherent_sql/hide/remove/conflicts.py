"""Why a policy cannot be met, in the user's own terms."""

from collections.abc import Sequence

from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide.goal import Goal, Items
from coherent_sql.hide.remove.secrets import Pattern


def check(goal: Goal, exposed: Sequence[Pattern], kept: Sequence[Pattern]) -> None:
    """Refuse what needs no search to rule out."""
    for pattern in kept:
        if not pattern.holds(goal):
            raise OptionError(f"--keep {_show(goal, pattern)} does not hold now, so it cannot be kept.")
        whole = set(pattern.whole)
        secrets = [f"the itemset {_names(goal, items)}" for items in goal.itemsets if whole.issuperset(items)]
        secrets += [f"the item {goal.show([item])}" for item in goal.items if pattern.right and item in whole]
        secrets += ["that very rule"] * ((pattern.left, pattern.right) in goal.rules)
        if secrets:
            raise CannotHideError(
                f"--keep {_show(goal, pattern)} conflicts with hiding {secrets[0]}. Drop one of the two."
            )
    for pattern in exposed:
        if goal.protect.issuperset(pattern.whole):
            raise CannotHideError(
                f"Cannot hide {_show(goal, pattern)}: --protect covers all its items. Leave one unprotected."
            )


def unkept(goal: Goal, lost: Sequence[Pattern], *, proven: bool) -> CannotHideError:
    kept = " and ".join(f"--keep {_show(goal, pattern)}" for pattern in lost)
    plan = "No plan can hide" if proven else "No plan was found that hides"
    return CannotHideError(f"{plan} the secrets and meet{'' if proven else 's'} {kept}. {_ways_out(goal)}")


def overspent(goal: Goal, least: int) -> CannotHideError:
    budget = goal.policy.max_edits or 0
    cause = f"Hiding takes at least {least:,} edits, over --max-edits {budget:,}."
    if least <= budget:
        cause = f"No plan was found within --max-edits {budget:,}; the lower bound is {least:,}."
    return CannotHideError(f"{cause} {_ways_out(goal)}")


def _ways_out(goal: Goal) -> str:
    policy = goal.policy
    ways = {
        "raise --max-edits": policy.max_edits is not None,
        "drop a --keep": policy.keep,
        "drop a --protect": policy.protect,
        "lower --margin": policy.margin != 0,
    }
    return ", or ".join(way for way, open_ in ways.items() if open_).capitalize() + "."


def _names(goal: Goal, items: Items) -> str:
    return goal.show(sorted(items, key=goal.names.__getitem__))


def _show(goal: Goal, pattern: Pattern) -> str:
    return " => ".join(_names(goal, side) for side in (pattern.left, pattern.right) if side)
