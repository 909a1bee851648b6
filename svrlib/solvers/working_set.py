"""The dual, solved a working set at a time.

A *round* starts from float64 residuals. It solves one small subproblem after another, updates the
residuals with the quick float32 kernel, and sets aside variables that look settled. Then every
residual is brought up to date in float64, which exposes whatever the short cuts got wrong. Only
those residuals can end the run. Each round starts closer, so its rounding errors are smaller.
"""

from time import monotonic
from typing import NamedTuple

import numpy as np

from svrlib.certificate import feasible_dual, kkt_tolerance
from svrlib.inputs import Array, Indices
from svrlib.problem import Problem
from svrlib.solution import Solution, annotated
from svrlib.solvers.face import newton
from svrlib.solvers.frame import report
from svrlib.solvers.gram import grams
from svrlib.solvers.hard_tube import require_feasible_near
from svrlib.solvers.selection import Dual, Survey, choose, survey
from svrlib.solvers.smo import MAX_VARIABLES, smo
from svrlib.threads import occupied

# A working set has at least SIZE places, and GROWTH places for each free variable.
SIZE, GROWTH = 640, 1.3
# A set that leaves out variables in play is solved until its violation is this share of theirs.
PROGRESS = 0.15
# SMO takes at most this many steps for each variable, and then Newton's method helps it.
PATIENCE = 50
# A variable is set aside when a gradient of this many violations holds it at a bound.
MARGIN = 0.75
# The most SMO steps and Newton variables in one call, so that Ctrl-C is seen in time.
MAX_STEPS, MAX_NEWTON = 80_000, 2_000
# The solver gives up after this many rounds in a row without progress.
MAX_STALLS = 6


class Start(NamedTuple):
    """A dual point to start from, which need not be feasible, and Kβ if that is known."""

    beta: Array
    fit: Array | None


def solve_kernel(
    problem: Problem, tol: float, max_iter: int | None, start: Start | None, verbose: bool
) -> Solution:
    """Solve a centred problem, from the dual point ``start`` if there is one."""
    descent = Descent(problem, start, max_iter, verbose)
    target, best, stalls = kkt_tolerance(problem, tol), np.inf, 0
    with occupied():
        if start is not None:
            descent.confirm(target)
        while True:
            descent.round(0.9 * target, tol, margin=MARGIN * 2.0**stalls)
            violation = descent.confirm(target)
            stalls = 0 if violation < 0.9 * best else stalls + 1
            best = min(best, violation)
            stuck = descent.exhausted or stalls > MAX_STALLS
            if problem.is_hard and violation > target:
                require_feasible_near(problem, descent.beta)
            if violation > target and not stuck:
                continue
            solution = Solution.from_dual(
                problem, descent.beta, kernel_part=descent.fit, n_iter=descent.steps
            )
            converged = solution.meets(tol) if problem.is_convex else bool(violation <= target)
            if converged or stuck:
                return annotated(solution, converged=converged)
            target = _aim(violation, solution.certificate.gap, tol)


def _aim(violation: float, gap: float, wanted: float) -> float:
    """Return a violation that should bring the gap to ``wanted``: the two shrink in proportion."""
    return 0.75 * violation * max(wanted / max(gap, wanted), 0.01)


class Descent:
    """The dual point, and the work of improving it.

    Attributes:
        beta, fit: β when the residuals were last confirmed, and Kβ then.
        effort: The work done, in units of about one SMO step. Its limit bounds the run time.
        rounding: The size of the rounding errors in ``fit``.
    """

    steps = most_steps = effort = 0
    rounding = 0.0

    def __init__(
        self, problem: Problem, start: Start | None, max_iter: int | None, verbose: bool
    ) -> None:
        self.problem, self.verbose, self.reported = problem, verbose, -np.inf
        self.dual, self.age = _starting_point(problem, start), np.ones(2 * problem.n, np.intp)
        self.beta, self.fit = np.zeros(problem.n), np.zeros(problem.n)
        if start is not None and start.fit is not None:
            self.beta, self.fit = start.beta, start.fit
        self.exact, self.quick = grams(problem)
        if not problem.kernel_size * problem.bounds.max() < 1e6 * problem.spread:
            self.quick = self.exact
        self.max_steps, self.max_effort = max_iter or np.inf, 10**7 + 2000 * problem.n
        self.violation, self.rows = float(np.ptp(problem.y)), np.arange(0)

    @property
    def exhausted(self) -> bool:
        """Whether a limit on the work has been reached."""
        return self.steps >= self.max_steps or self.effort >= self.max_effort

    def confirm(self, target: float) -> float:
        """Bring every residual up to date in float64, and return the worst violation."""
        n, dual = self.problem.n, self.dual
        sizes, ends = np.abs(dual.a), dual.lower + dual.upper
        # Rounding must not make a support vector, or free one that is at its bound.
        dual.a[sizes < 1e-12 * np.minimum(sizes.max(), np.abs(ends))] = 0.0
        np.copyto(dual.a, ends, where=sizes > (1 - 1e-12) * np.abs(ends))
        beta = dual.a[:n] + dual.a[n:]
        terms = self.problem.kernel_size * np.sqrt(np.sum(beta**2))
        self.rounding = 1e-15 * (self.problem.spread + terms)
        change = beta - self.beta
        if target < 1e3 * self.rounding or np.count_nonzero(change) >= np.count_nonzero(beta):
            change, self.fit = beta, np.zeros(n)
        moved = np.flatnonzero(change)
        self.beta = beta
        self.fit = self.fit + self.exact.combine(change[moved], moved, np.arange(n))
        residuals = self.problem.y - self.fit
        if self.quick is not self.exact:
            drift = np.abs(residuals - dual.residuals)[self.rows].max(initial=0.0)
            if not drift < 0.1 * self.violation:
                self.quick = self.exact
        dual.residuals[:] = residuals
        self.violation = survey(dual, np.arange(2 * n), 0.0).violation
        if self.verbose:
            self._report(self.violation, "confirmed in float64")
        return self.violation

    def round(self, target: float, tol: float, margin: float) -> None:
        """Work until the variables in play meet ``target``, and the gap seems within ``tol``."""
        n, dual = self.problem.n, self.dual
        floor = max(self.rounding, self.violation * (1e-9 if self.quick is self.exact else 1e-5))
        # A hard tube may be infeasible, so its rounds pause for that to be tested.
        pause = 2 * self.effort + 30_000 if self.problem.is_hard else np.inf
        active = np.arange(2 * n)
        while not self.exhausted and self.effort < pause:
            seen = survey(dual, active, margin)
            if seen.violation <= target:
                wanted = tol * self._objective()
                if 0 < wanted < seen.gap < np.inf:
                    target = _aim(seen.violation, seen.gap, wanted)
            if seen.violation <= max(target, floor):
                break
            if self.verbose and monotonic() > self.reported + 1:
                self._report(seen.violation, f"on the {len(seen.rows):,} rows in play")
            active, self.rows = seen.active, seen.rows
            chosen, a = self._subproblem(seen, 0.9 * max(target, floor))
            change = a - dual.a[chosen]
            moved = np.flatnonzero(change)
            if not len(moved):
                break
            dual.a[chosen] = a
            shift = self.quick.combine(change[moved], chosen[moved] % n, self.rows)
            dual.residuals[self.rows] -= shift

    def _subproblem(self, seen: Survey, target: float) -> tuple[Indices, Array]:
        """Choose a working set, and return it with better values for its variables."""
        n, dual = self.problem.n, self.dual
        # A step moves two variables, so while subproblems take few steps, a large set is wasted.
        size = int(max(SIZE, min(GROWTH * seen.free, 2 * self.most_steps, MAX_VARIABLES)))
        chosen, g, tol = seen.active, seen.g, target
        if len(chosen) > size:
            places = choose(dual, seen, self.age, size)
            chosen, g, tol = chosen[places], g[places], max(target, PROGRESS * seen.violation)
        a, lower, upper, rows = dual.a[chosen], dual.lower[chosen], dual.upper[chosen], chosen % n
        splits = [chosen.searchsorted(n)] * (dual.groups - 1)
        edges = np.array([0, *splits, len(chosen)])
        limit = int(min(PATIENCE * len(chosen), MAX_STEPS, self.max_steps - self.steps))
        steps = smo(self.quick.among(rows), g, a, lower, upper, edges, tol, limit)
        self.most_steps = max(self.most_steps, steps)
        self.steps, self.effort = self.steps + steps, self.effort + steps + 1000
        if steps == limit and not self.exhausted:
            free = np.flatnonzero((lower < a) & (a < upper))
            if 0 < len(free) <= MAX_NEWTON:
                K, group = self.exact.among(rows[free]), chosen[free] // n * (dual.groups - 1)
                a[free] = newton(K, g[free], a[free], lower[free], upper[free], group)
                self.effort += 100 * len(free)
        return chosen, a

    def _objective(self) -> float:
        """Estimate the dual objective, ½ βᵀ(y + r) − ε Σ|βᵢ|."""
        n, dual = self.problem.n, self.dual
        products = (dual.a[:n] + dual.a[n:]) * (self.problem.y + dual.residuals)
        return products.sum() / 2 - dual.epsilon * np.abs(dual.a).sum()

    def _report(self, violation: float, state: str) -> None:
        # With the best b, each residual is within half the violation of where it should be.
        report(self.steps, violation / 2, state)
        self.reported = monotonic()


def _starting_point(problem: Problem, start: Start | None) -> Dual:
    C, zero = problem.bounds, np.zeros(problem.n)
    beta = zero if start is None else feasible_dual(problem, start.beta)
    lower, upper = np.concatenate([zero, -C]), np.concatenate([C, zero])
    a = np.concatenate([np.maximum(beta, 0), np.minimum(beta, 0)])
    if problem.nu is None:
        return Dual(a, lower, upper, problem.y.copy(), problem.epsilon, 1)
    # What β leaves of the budget goes to α and α* alike, where it cancels.
    # It is counted in units of C, in which a long sum of unweighted rows is exact.
    room = (C - np.abs(beta)) / problem.C
    unspent = (problem.budget - np.abs(beta).sum()) / problem.C
    overlap = problem.C * np.clip(unspent / 2 - (np.cumsum(room) - room), 0, room)
    a = np.clip(a + np.concatenate([overlap, -overlap]), lower, upper)
    return Dual(a, lower, upper, problem.y.copy(), 0.0, 2)
