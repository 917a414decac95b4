"""The distortion paper's method: lower the right sides, raise the left sides, then hide what that made."""

from dataclasses import replace

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.goal import Goal, Sides
from coherent_sql.hide.remove.groups import group, in_rounds
from coherent_sql.hide.remove.secrets import Claim, Pattern, fewest_edits, secret_patterns

NOTE = "The paper's method invents purchases and stops on the thresholds, so a recipient can spot its edits."
RULES_PER_ROUND = 10_000


def hide(data: Encoded, goal: Goal) -> Changes:
    policy = goal.policy
    if policy.keep or policy.protect or policy.margin:
        raise OptionError("--method paper takes no --keep, --protect or --margin.")
    first = _exposed(data, goal)
    # Only the first rules are hidden by adding, each once. Removals do the rest, so the rounds must end.
    addable = {rule.key for rule in first if rule.right and not _right_victims(rule, goal)}

    def edit(current: Encoded) -> Table | None:
        exposed = first if current is data else _exposed(current, goal)
        return _round(current, goal, exposed[:RULES_PER_ROUND], addable) if exposed else None

    changes = in_rounds(data, edit)
    least = fewest_edits((Claim(rule, False, goal.criterion.floor.count) for rule in first), goal)
    return replace(changes, least_size=least, notes=(NOTE,))


def _exposed(data: Encoded, goal: Goal) -> list[Pattern]:
    """In the paper's order: rules with a secret on the right, then the others; short ones first."""
    holding = [pattern for pattern in secret_patterns(data, goal) if pattern.holds(goal)]
    return sorted(holding, key=lambda rule: (not _right_victims(rule, goal), len(rule.whole), rule.key))


def _right_victims(rule: Pattern, goal: Goal) -> list[int]:
    """The secret items on the right. A rule that is itself named counts as secret there."""
    named = (rule.left, rule.right) in goal.rules
    return [item for item in rule.right if named or item in goal.items]


def _round(data: Encoded, goal: Goal, exposed: list[Pattern], addable: set[Sides]) -> Table:
    from coherent_sql.hide.remove.sheet import Sheet  # late: it brings NumPy

    groups = group(data, exposed[0].whole, (item for rule in exposed for item in rule.whole))
    sheet = Sheet(groups, goal, len(exposed))
    for found in exposed:
        if not groups.items.issuperset(found.whole):
            continue
        rule = sheet.recounted(found)
        if rule.holds(goal) and not (rule.key in addable and sheet.add(rule)):
            secret = [item for item in rule.whole if item in goal.items]
            sheet.remove(rule, (_right_victims(rule, goal) or secret or rule.whole)[-1])
        addable.discard(rule.key)
    return groups.edits(sheet.runs())
