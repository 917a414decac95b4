"""The distortion paper's method: lower the right sides, raise the left sides, then hide what that made."""

from dataclasses import replace

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.remove.groups import group, in_rounds
from coherent_sql.hide.remove.secrets import Claim, Pattern, fewest_edits, secret_patterns
from coherent_sql.hide.request import Request, Sides

NOTE = "The paper's method invents purchases and stops on the thresholds, so a recipient can spot its edits."
RULES_PER_ROUND = 10_000


def hide(data: Encoded, request: Request) -> Changes:
    policy = request.policy
    if policy.keep or policy.protect or policy.margin:
        raise OptionError("--method paper takes no --keep, --protect or --margin.")
    first = _exposed(data, request)
    # Only the first rules are hidden by adding, each once. Removals do the rest, so the rounds must end.
    addable = {rule.key for rule in first if rule.right and not _right_victims(rule, request)}

    def edit(current: Encoded) -> Table | None:
        exposed = first if current is data else _exposed(current, request)
        return _round(current, request, exposed[:RULES_PER_ROUND], addable) if exposed else None

    changes = in_rounds(data, edit)
    least = fewest_edits((Claim(rule, False, request.criterion.floor.count) for rule in first), request)
    return replace(changes, least_size=least, notes=(NOTE,))


def _exposed(data: Encoded, request: Request) -> list[Pattern]:
    """In the paper's order: rules with a secret on the right, then the others; short ones first."""
    holding = [pattern for pattern in secret_patterns(data, request) if pattern.holds(request)]
    return sorted(holding, key=lambda rule: (not _right_victims(rule, request), len(rule.whole), rule.key))


def _right_victims(rule: Pattern, request: Request) -> list[int]:
    """The secret items on the right. A rule that is itself named counts as secret there."""
    named = (rule.left, rule.right) in request.rules
    return [item for item in rule.right if named or item in request.items]


def _round(data: Encoded, request: Request, exposed: list[Pattern], addable: set[Sides]) -> Table:
    from coherent_sql.hide.remove.sheet import Sheet  # late: it brings NumPy

    groups = group(data, exposed[0].whole, (item for rule in exposed for item in rule.whole))
    sheet = Sheet(groups, request, len(exposed))
    for found in exposed:
        if not groups.items.issuperset(found.whole):
            continue
        rule = sheet.recounted(found)
        if rule.holds(request) and not (rule.key in addable and sheet.add(rule)):
            secret = [item for item in rule.whole if item in request.items]
            sheet.remove(rule, (_right_victims(rule, request) or secret or rule.whole)[-1])
        addable.discard(rule.key)
    return groups.edits(sheet.runs())
