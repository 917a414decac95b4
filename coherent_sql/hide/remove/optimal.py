"""Hide by removals alone, with the least damage and then the fewest edits.

Damage is itemsets lost when every secret is an itemset, and otherwise rules lost plus rules made.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.remove import conflicts
from coherent_sql.hide.remove.border import border
from coherent_sql.hide.remove.groups import Groups, group, holders, in_rounds
from coherent_sql.hide.remove.secrets import Claim, Pattern, counted, fewest_edits, secret_patterns
from coherent_sql.hide.request import Items, Request, Sides

if TYPE_CHECKING:
    from coherent_sql.hide.remove.planner import Solved
    from coherent_sql.hide.remove.problem import Problem

FEW_SECRETS = 60  # up to here it is cheap to try hiding a secret item by removing its partners


class Attempt(NamedTuple):
    groups: Groups
    problem: "Problem"
    solved: "Solved"
    watched_all: bool  # no itemset or rule at risk was left out, so its damage is the true one


def hide(data: Encoded, request: Request) -> Changes:
    floor = request.criterion.floor.count
    patterns = secret_patterns(data, request)
    exposed = [pattern for pattern in patterns if pattern.holds(request)]
    conflicts.check(request, exposed, counted(data, request.keep_itemsets, request.keep_rules))
    margins = {
        pattern.key: (max(1, floor - request.margin(floor)), request.margin(pattern.confident_count(request)))
        for pattern in exposed
    }
    rounds = Rounds(request, margins)
    changes = in_rounds(
        data, lambda current: rounds.edit(current, patterns if current is data else secret_patterns(current, request))
    )
    return replace(changes, least_size=rounds.least_size, least_damage=rounds.least_damage)


@dataclass
class Rounds:
    """One round is enough unless the secrets tell too many baskets apart to be taken all at once."""

    request: Request
    margins: dict[Sides, tuple[int, int]]  # the `floor` and `margin` of each secret that held at first
    spent: int = 0
    least_size: int = 0
    least_damage: int = 0
    impossible: bool = False  # proven: no plan hides the secrets and spares all that is kept

    def edit(self, data: Encoded, patterns: Sequence[Pattern]) -> Table | None:
        request, floor = self.request, self.request.criterion.floor.count
        secrets = [Claim(pattern, False, *self.margins.get(pattern.key, (floor,))) for pattern in patterns]
        secrets.sort(key=lambda claim: -claim.gap(request))
        kept = [Claim(pattern, True, floor) for pattern in counted(data, request.keep_itemsets, request.keep_rules)]
        if lost := [claim.pattern for claim in kept if claim.gap(request) <= 0]:
            raise conflicts.unkept(request, lost, proven=False)
        if not secrets or secrets[0].gap(request) <= 0:
            return None
        if not self.spent:
            self.least_size = fewest_edits(secrets, request)
        if request.policy.max_edits is not None and self.least_size > request.policy.max_edits:
            raise conflicts.overspent(request, self.least_size)

        best = self._attempt(data, secrets, kept, widely=False)
        stuck = not best.solved.score.allowed
        improvable = best.solved.score.damage or best.solved.score.edits > self.least_size
        if (request.items and improvable and len(secrets) <= FEW_SECRETS) or (
            stuck and (request.items or request.keep_rules)
        ):
            other = self._attempt(data, secrets, kept, widely=True)
            if (stuck or other.watched_all) and other.solved.score <= best.solved.score:
                best = other
        score = best.solved.score
        if self.impossible:
            raise conflicts.unkept(request, [claim.pattern for claim in kept], proven=True)
        if score.unkept:
            slack = best.problem.kept.slack(best.problem.counts_after(best.solved.plan))
            lost = [claim.pattern for claim, spare in zip(kept, slack, strict=True) if spare < 0]
            raise conflicts.unkept(request, lost, proven=False)
        if score.overspent:
            raise conflicts.overspent(request, self.least_size)
        self.spent += score.edits
        return best.groups.edits(best.problem.runs(best.solved.plan), request.random.getrandbits(32))

    def _attempt(self, data: Encoded, secrets: list[Claim], kept: list[Claim], *, widely: bool) -> Attempt:
        """Removing a secret item harms no other rule, so at first its partners are left alone.

        `widely` allows them, and allows propping up a kept rule by thinning out its left side.
        """
        from coherent_sql.hide.remove.planner import solve  # late: these bring NumPy
        from coherent_sql.hide.remove.problem import Brief, pose

        request, policy = self.request, self.request.policy
        targets = _targets(secrets, kept if widely else [])
        most_removed = Counter[int]()
        for items, baskets in targets.items():
            free = [item for item in items if item not in request.protect]
            chosen = [item for item in free if item in request.items and not widely]
            most_removed.update(dict.fromkeys(chosen or free, baskets))
        by_rules = bool(request.rules or request.items)
        near = border(data, request, most_removed, with_rules=policy.min_confidence is not None)
        first, second = (near.by_rules, []) if by_rules else (near.by_itemsets, near.by_rules)

        needed = [item for claim in (secrets[0], *kept) for item in claim.pattern.whole]
        wanted = (item for claim in (*secrets, *first, *second) for item in claim.pattern.whole)
        groups = group(data, needed, wanted, holders(data, targets))
        budget = None if policy.max_edits is None else policy.max_edits - self.spent
        problem, tie_break = pose(groups, request, Brief(secrets, kept, first, second, targets, most_removed, budget))
        solved = solve(problem, request.random, tie_break)
        if problem.complete and not self.spent and (widely or not (request.items or request.keep_rules)):
            self.impossible, self.least_damage = solved.least_edits is None, solved.least_damage
            self.least_size = max(self.least_size, solved.least_edits or 0)
        return Attempt(groups, problem, solved, near.complete and len(problem.border) == len(first))


def _targets(secrets: list[Claim], propped: list[Claim]) -> Counter[Items]:
    """The itemsets worth breaking, each with the most baskets that hiding could need it broken in."""
    targets = Counter({claim.pattern.left: claim.pattern.n_left for claim in propped if claim.pattern.right})
    for claim in secrets:
        whole = claim.pattern.whole
        targets[whole] = max(targets[whole], claim.pattern.n_whole - claim.floor + 1)
    return +targets
