"""The fewest rows that meet the known conditions, bare of any item that those do not name."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.hide import tuning
from coherent_sql.hide.bitmaps import NOTHING, Basket, Bitmaps
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.insert.candidates import Block, Candidates
from coherent_sql.hide.insert.program import BlockRows, Result, RowProgram
from coherent_sql.hide.solver import whole_bound


class BareRows(NamedTuple):
    rows: list[Basket]
    least: int  # no plan under the same terms is smaller
    rationed: bool  # quotas may have cost rows


@dataclass(frozen=True)
class Sizing:
    candidates: Candidates  # its conditions must all be met
    bystanders: Sequence[Condition]  # to be spared, where that costs no rows
    any_combination: bool
    max_rows: int | None

    def fewest(self) -> BareRows | None:
        """None when none were found. Rows over `max_rows` are returned, to say what is needed."""
        rules, rows, found = self.candidates.rules, Bitmaps(0, {}), BareRows([], 0, False)
        active = [rule for rule in rules if rule.should_hold]
        while failing := {rule for rule in rules if rule.gap(rows)}:
            if not failing.isdisjoint(active):  # the solver's tolerance let a rule through
                return None
            active += _strongest(rules, active, rows, max(tuning.RULES_AT_ONCE, 3 * len(active)))
            if not (solved := self._solve(replace(self.candidates, rules=active), found.least)):
                return None
            found, rows = solved, Bitmaps.of(solved.rows)
        return found

    def revised(self, last: BareRows) -> BareRows | None:
        """After more conditions came to light. Many rows that had no proof are topped up, not solved again."""
        rules, rows = self.candidates.rules, Bitmaps.of(last.rows)
        if not any(rule.gap(rows) for rule in rules):
            return last
        unproven = len(rules) > tuning.RULES_AT_ONCE and len(last.rows) > last.least
        if unproven or (len(rules) > tuning.RULES_TO_SOLVE_AGAIN and last.rows and not self.any_combination):
            unseen = self.any_combination or self._unseen(last)
            more = Sizing(
                replace(self.candidates, rules=[rule.plus(rows) for rule in rules]), (), unseen, None
            ).fewest()
            fits = more and rows.size + len(more.rows) <= (self.max_rows or math.inf)
            if more and fits and (unseen or not self._unseen(more)):
                return last._replace(rows=last.rows + more.rows)
        return self.fewest()

    def conflicting_terms(self) -> list[Condition | int]:
        """Drop each kept rule and protected item that the conflict survives without, which leaves its causes."""
        hidden = [rule for rule in self.candidates.rules if not rule.should_hold]
        terms: list[Condition | int] = [rule for rule in self.candidates.rules if rule.should_hold]
        terms += sorted(self.candidates.protect)
        for term in list(terms):
            rest = [other for other in terms if other != term]
            protect = frozenset(other for other in rest if isinstance(other, int))
            rules = [*hidden, *(other for other in rest if not isinstance(other, int))]
            if not Sizing(replace(self.candidates, rules=rules, protect=protect), (), True, None).fewest():
                terms = rest
        return terms

    def _unseen(self, bare: BareRows) -> bool:
        return any(row & self.candidates.sensitive not in self.candidates.seen for row in bare.rows)

    def _solve(self, candidates: Candidates, least: int) -> BareRows | None:
        """Try the most believable row types first, and others only if those give no rows or too many."""
        needs = [max(0, r.lead + r.margin) for r in candidates.rules if not r.should_hold and r.n_both >= r.floor]
        plain = max(1, *needs)
        least = max(least, plain)
        # Finite, because a choice of ways needs a bound on the rows.
        ceiling = 50 + 4 * min(sum(needs), 2 * len(candidates.secrets) * least)
        tiers = [candidates.rationed, candidates.real, candidates.real_first]
        tried, rows, rationed = None, None, False
        for tier in [candidates.anything] if self.any_combination else tiers:
            offer, last_resort = tier(), tier == candidates.real_first
            if offer.blocks == tried or (rows and last_resort):
                continue
            tried, least = offer.blocks, plain if last_resort else least  # the bound was for real combinations
            found, bound = _smallest(offer.blocks, least, ceiling)
            if found:
                blocks, rows = offer.blocks, found
                rationed = any(row_type.quota is not None for row_type in blocks[0].types)
                if offer.complete:
                    least = bound
                elif len(rows[0]) > least and not last_resort:
                    relaxed = (candidates.anything if self.any_combination else candidates.real)(relaxed=True)
                    least = _search(relaxed.blocks, least, len(rows[0]) - 1)[1] if relaxed.complete else least
                if self.max_rows is None or len(rows[0]) <= self.max_rows:
                    break
        return BareRows(self._joined(self._gentlest(blocks, rows)), least, rationed) if rows else None

    def _gentlest(self, blocks: list[Block], rows: BlockRows) -> BlockRows:
        """Filler can mend most harm later, but not harm to a rule of sensitive items alone."""
        if _terms(blocks) > tuning.MOST_ROW_TERMS // 4:
            return rows
        size, bystanders = len(rows[0]), []
        for block in blocks:
            items = self.candidates.sensitive
            if len(blocks) > 1:
                items &= {item for rule in block.rules for item in rule.items}
            at_risk = [rule for rule in self.bystanders if rule.lead <= size and items.issuperset(rule.items)]
            bystanders.append(at_risk[: tuning.RULES_AT_ONCE])
        program = RowProgram(blocks, size, size)
        nodes = _nodes(program) // tuning.GENTLE_SHARE
        return (program.gentlest(bystanders, nodes) if nodes >= tuning.GUESS_NODES else None) or rows

    def _joined(self, block_rows: BlockRows) -> list[Basket]:
        """Each block starts where the last one ended, so that secrets share as few rows as they can."""
        size, start, sensitive = len(block_rows[0]), 0, self.candidates.sensitive
        joined = [NOTHING] * size
        for rows in block_rows:
            for place, items in enumerate(sorted(rows, key=sensitive.isdisjoint), start):
                joined[place % size] |= items
            start += sum(not sensitive.isdisjoint(items) for items in rows)
        self.candidates.random.shuffle(joined)
        return joined


def _strongest(rules: Sequence[Condition], taken: Sequence[Condition], rows: Bitmaps, count: int) -> list[Condition]:
    """Of the other rules to hide, those that the rows leave strongest."""
    known = set(taken)
    others = [rule for rule in rules if rule not in known]
    return sorted(others, key=lambda rule: (-rule.gap(rows), -rule.plus(rows).lead))[:count]


def _smallest(blocks: list[Block], least: int, ceiling: int) -> tuple[BlockRows | None, int]:
    """A guess at each rule's way gives first rows; the full program then beats them or proves them."""
    guess = _guess(blocks, least)
    if guess.cost == least:
        return guess.rows, least
    most = int(min(max(ceiling, len(guess.rows[0]) if guess.rows else 0), guess.cost - 1))
    full, bound = _search(blocks, least, most)
    return (full if full.cost < guess.cost else guess).rows, bound


def _search(blocks: list[Block], least: int, most: int) -> tuple[Result, int]:
    """The best of `least` to `most` rows, and a lower bound."""
    result = Result(None, math.inf, least, [])
    if (
        _terms(blocks) <= tuning.MOST_ROW_TERMS
        and (program := RowProgram(blocks, least, most)).weight <= tuning.MOST_WEIGHT
    ):
        result = program.smallest(_nodes(program))
    return result, whole_bound(max(least, min(result.bound, most + 1)))


def _guess(blocks: list[Block], least: int) -> Result:
    """Take the rules in growing batches, so that each follows the way that the stronger ones have paved."""
    blank = draft = [Bitmaps(0, {})] * len(blocks)
    batch = [block._replace(rules=[rule for rule in block.rules if rule.should_hold]) for block in blocks]
    while any(len(part.rules) < len(block.rules) for part, block in zip(batch, blocks, strict=True)):
        for part, block, rows in zip(batch, blocks, draft, strict=True):
            part.rules.extend(_strongest(block.rules, part.rules, rows, 1 + len(part.rules)))
        if not (found := RowProgram(batch, least, math.inf, draft).smallest(0, fractions=True).rows):
            break
        draft = list(map(Bitmaps.of, found))
    trials = [(RowProgram(blocks, least, math.inf, d).smallest(0, fractions=True), d) for d in (blank, draft)]
    rough, draft = min(trials, key=lambda trial: trial[0].cost)
    if not rough.rows:
        return rough
    # Whole numbers are quick to find among the few row types that the fractions use.
    few = [Block(used, block.rules) for used, block in zip(rough.used, blocks, strict=True)]
    whole = RowProgram(few, least, math.inf, draft).smallest(tuning.GUESS_NODES)
    return whole if whole.rows else RowProgram(blocks, least, math.inf, draft).smallest(tuning.GUESS_NODES)


def _terms(blocks: list[Block]) -> int:
    return sum(len(block.types) * len(block.rules) for block in blocks)


def _nodes(program: RowProgram) -> int:
    return min(tuning.MOST_NODES, tuning.SIZING_WORK // (1 + program.weight**2))
