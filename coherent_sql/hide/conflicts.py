"""Why a policy cannot be met, in terms of the options that the user can change."""

from collections.abc import Iterable

from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide.request import Request


def nothing_to_keep(kept: str, fault: str) -> OptionError:
    return OptionError(f"--keep {kept} {fault} now, so it cannot be kept. Leave it out; `explain` shows its cells.")


def keeps_a_secret(kept: str, secret: str) -> CannotHideError:
    return CannotHideError(f"--keep {kept} conflicts with hiding {secret}. Drop one of the two.")


def all_protected(secret: str) -> CannotHideError:
    return CannotHideError(f"Cannot hide {secret}: --protect covers all that could change. Leave an item unprotected.")


def no_plan(request: Request, terms: Iterable[str], *, proven: bool = False) -> CannotHideError:
    """`terms` are those that stand in the way, such as "--keep a,b"."""
    under = " and ".join(terms)
    cause = "No plan can hide" if proven else "No plan was found that hides"
    return CannotHideError(f"{cause} every secret{f' under {under}' if under else ''}. {_ways_out(request)}")


def over_budget(request: Request, least: int | None, found: int | None = None) -> CannotHideError:
    """No plan is smaller than `least`, and the best one `found` is over the budget."""
    policy, unit = request.policy, request.policy.aim.unit
    budget = (policy.max_rows if unit == "rows" else policy.max_edits) or 0
    if least is not None and least > budget:
        cause = f"Hiding takes at least {least:,} {unit}, over --max-{unit} {budget:,}"
    else:
        cause = f"No plan was found within --max-{unit} {budget:,}"
    best = f"; the best plan found has {found:,}" if found and found != least else ""
    return CannotHideError(f"{cause}{best}. {_ways_out(request)}")


def _ways_out(request: Request) -> str:
    policy = request.policy
    tuned = not (policy.means.baseline or policy.fewest_rows)
    ways = {
        f"raise --max-{policy.aim.unit}": policy.max_rows is not None or policy.max_edits is not None,
        "drop a --keep": policy.keep,
        "drop a --protect": policy.protect,
        "lower --margin": tuned if policy.margin is None else policy.margin,
        "give --fewest-rows": tuned and "fewest_rows" in policy.aim.options,
        "release more new baskets at once, since those in the ledger cannot change": request.frozen,
    }
    return (", or ".join(way for way, open_ in ways.items() if open_) or "hide fewer secrets").capitalize() + "."
