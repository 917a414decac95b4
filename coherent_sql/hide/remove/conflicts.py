"""Why a policy cannot be met, in the user's own terms."""

from collections.abc import Sequence

from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide.remove.secrets import Pattern
from coherent_sql.hide.request import Items, Request


def check(request: Request, exposed: Sequence[Pattern], kept: Sequence[Pattern]) -> None:
    """Refuse what needs no search to rule out."""
    for pattern in kept:
        if not pattern.holds(request):
            raise OptionError(f"--keep {_show(request, pattern)} does not hold now, so it cannot be kept.")
        whole = set(pattern.whole)
        secrets = [f"the itemset {_names(request, items)}" for items in request.itemsets if whole.issuperset(items)]
        secrets += [f"the item {request.show([item])}" for item in request.items if pattern.right and item in whole]
        secrets += ["that very rule"] * ((pattern.left, pattern.right) in request.rules)
        if secrets:
            raise CannotHideError(
                f"--keep {_show(request, pattern)} conflicts with hiding {secrets[0]}. Drop one of the two."
            )
    for pattern in exposed:
        if request.protect.issuperset(pattern.whole):
            raise CannotHideError(
                f"Cannot hide {_show(request, pattern)}: --protect covers all its items. Leave one unprotected."
            )


def unkept(request: Request, lost: Sequence[Pattern], *, proven: bool) -> CannotHideError:
    kept = " and ".join(f"--keep {_show(request, pattern)}" for pattern in lost)
    plan = "No plan can hide" if proven else "No plan was found that hides"
    return CannotHideError(f"{plan} the secrets and meet{'' if proven else 's'} {kept}. {_ways_out(request)}")


def overspent(request: Request, least: int) -> CannotHideError:
    budget = request.policy.max_edits or 0
    cause = f"Hiding takes at least {least:,} edits, over --max-edits {budget:,}."
    if least <= budget:
        cause = f"No plan was found within --max-edits {budget:,}; the lower bound is {least:,}."
    return CannotHideError(f"{cause} {_ways_out(request)}")


def _ways_out(request: Request) -> str:
    policy = request.policy
    ways = {
        "raise --max-edits": policy.max_edits is not None,
        "drop a --keep": policy.keep,
        "drop a --protect": policy.protect,
        "lower --margin": policy.margin != 0,
    }
    return ", or ".join(way for way, open_ in ways.items() if open_).capitalize() + "."


def _names(request: Request, items: Items) -> str:
    return request.show(sorted(items, key=request.names.__getitem__))


def _show(request: Request, pattern: Pattern) -> str:
    return " => ".join(_names(request, side) for side in (pattern.left, pattern.right) if side)
