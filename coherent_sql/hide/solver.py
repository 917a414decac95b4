"""Small integer programs, solved by HiGHS with a bound on work rather than on time."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

Terms = Mapping[int, float]  # variable -> coefficient

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Solution:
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

    def minimise(self, cost: Terms, *, nodes: int, start: list[float] | None = None, relaxed: bool = False) -> Solution:
        """Search at most `nodes` branches, from a known solution if given. `relaxed` allows fractions."""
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
        if start is not None:
            known = highspy.HighsSolution()
            known.col_value = start
            highs.setSolution(known)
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
