"""Small integer programs, solved by HiGHS with a bound on work rather than on time."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

Terms = Mapping[int, float]  # variable -> coefficient

Amounts = Sequence[Sequence[int]]  # each amount is a sum of variables, and never negative

POLL_SECONDS = 0.1
TOLERANCE = 1e-4  # a bound this close to a whole number is that number


class Inequality(NamedTuple):
    """A weighted sum of amounts is `least` or more. Weights stay within 1, or tolerances would decide."""

    weights: Mapping[int, int | Fraction]  # by the amount's place
    least: int | Fraction

    def counted_from(self, start: Sequence[int]) -> "Inequality":
        return self._replace(least=self.least - sum(weight * start[k] for k, weight in self.weights.items()))

    def negated(self) -> "Inequality":
        step = Fraction(1, math.lcm(*(weight.denominator for weight in self.weights.values())))
        return Inequality({k: -weight for k, weight in self.weights.items()}, step - self.least)

    def terms(self, amounts: Amounts) -> dict[int, float]:
        return {variable: float(weight) for k, weight in self.weights.items() for variable in amounts[k]}


def whole_bound(bound: float) -> int:
    return math.ceil(bound - TOLERANCE)


class Solution(NamedTuple):
    values: list[float] | None  # None when no solution was found
    bound: float  # no solution costs less; infinite when there is provably none


@dataclass
class Program:
    _ranges: list[tuple[float, float, bool]] = field(default_factory=list)
    _rows: list[tuple[float, Terms, float]] = field(default_factory=list)

    def variable(self, upper: float = math.inf, *, lower: float = 0, whole: bool = True) -> int:
        self._ranges.append((lower, upper, whole))
        return len(self._ranges) - 1

    def require(self, terms: Terms, *, least: float = -math.inf, most: float = math.inf) -> None:
        self._rows.append((least, terms, most))

    def require_equal(self, left: Sequence[int], right: Sequence[int]) -> None:
        self.require(dict.fromkeys(left, 1) | dict.fromkeys(right, -1), least=0, most=0)

    def require_all(self, all_of: Sequence[Inequality], amounts: Amounts, most: float, unless: int | None) -> None:
        """Every inequality holds, or the binary `unless` is 1. The amounts add up to `most` or less."""
        for one in all_of:
            lowest = min((most * float(weight) for weight in one.weights.values() if weight < 0), default=0)
            if one.least > lowest:
                excuse = {} if unless is None else {unless: float(one.least) - lowest}
                self.require(one.terms(amounts) | excuse, least=float(one.least))

    def require_any(self, one_of: Sequence[Inequality], amounts: Amounts, most: float, unless: int | None) -> None:
        """The same for at least one, as their convex hull: the chosen one alone gets a share of the amounts."""
        if len(one_of) == 1:
            self.require_all(one_of, amounts, most, unless)
            return
        choices = [(one, self.variable(1)) for one in one_of]
        choices += [] if unless is None else [(Inequality({}, 0), unless)]
        self.require({choice: 1 for _, choice in choices}, least=1, most=1)
        used = sorted({k for one in one_of for k in one.weights})
        shares = [{k: self.variable(whole=False) for k in used} for _ in choices]
        for k in used:
            self.require_equal(amounts[k], [share[k] for share in shares])
        for (one, choice), share in zip(choices, shares, strict=True):
            self.require({share[k]: float(w) for k, w in one.weights.items()} | {choice: -float(one.least)}, least=0)
            self.require(dict.fromkeys(share.values(), 1.0) | {choice: -most}, most=0)

    def minimise(self, cost: Terms, *, nodes: int, relaxed: bool = False) -> Solution:
        """Search at most `nodes` branches. `relaxed` allows fractions."""
        import highspy  # late: it takes longer to import than a small run takes

        if not self._ranges:
            return Solution([], 0) if all(low <= 0 <= high for low, _, high in self._rows) else Solution(None, math.inf)
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(self._ranges), len(self._rows)
        model.col_cost_ = [cost.get(variable, 0) for variable in range(len(self._ranges))]
        model.col_lower_ = [lower for lower, _, _ in self._ranges]
        model.col_upper_ = [upper for _, upper, _ in self._ranges]
        model.row_lower_ = [least for least, _, _ in self._rows]
        model.row_upper_ = [most for _, _, most in self._rows]
        integral = not relaxed and any(whole for _, _, whole in self._ranges)
        if integral:
            kinds = highspy.HighsVarType
            model.integrality_ = [kinds.kInteger if whole else kinds.kContinuous for _, _, whole in self._ranges]
        model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
        model.a_matrix_.start_ = [0, *accumulate(len(terms) for _, terms, _ in self._rows)]
        model.a_matrix_.index_ = [variable for _, terms, _ in self._rows for variable in terms]
        model.a_matrix_.value_ = [value for _, terms, _ in self._rows for value in terms.values()]

        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 1)  # the same path on every machine
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.setOptionValue("mip_max_nodes", nodes)
        highs.passModel(model)
        _run_interruptibly(highs.run)

        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return Solution(None, math.inf)
        info = highs.getInfo()
        solved = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
        values = list(highs.getSolution().col_value) if solved else None
        return Solution(
            values,
            info.mip_dual_bound if integral else info.objective_function_value if solved else -math.inf,
        )


def _run_interruptibly(work: Callable[[], object]) -> None:
    """Python sees Ctrl-C only between its own steps, so wait here while a thread does the solving."""
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(POLL_SECONDS)
