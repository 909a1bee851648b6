"""The linear kernel, solved in the primal by an augmented Lagrangian method. K is never formed.

Each round fixes multipliers ᾱ, ᾱ* and a penalty σ, and rounds off the two kinks of the loss, so
that its slope at row i is βᵢ = sᵢ(αᵢ − αᵢ*), with

    αᵢ = clip(ᾱᵢ + σ(rᵢ − ε), 0, C),    αᵢ* = clip(ᾱᵢ* + σ(−rᵢ − ε), 0, C).

Newton's method minimises the rounded objective over θ = (w, b, ε). Its Hessian involves only the
*band*: the rows where a clip is not in force. Then ᾱ becomes α and σ grows, which narrows the band
to the free support vectors. The clips leave every other βᵢ exactly at 0 or at its bound.

On wide, sparse data, coordinate descent goes first, and often leaves nothing to do.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from svrlib.certificate import kkt_tolerance
from svrlib.inputs import Matrix
from svrlib.kernels import Linear, dense
from svrlib.problem import Problem
from svrlib.solution import Solution
from svrlib.solvers.coordinate import descend
from svrlib.solvers.frame import report
from svrlib.solvers.hard_tube import require_feasible_near
from svrlib.solvers.newton import RoundedLoss

# Data with more columns than this counts as wide.
NARROW = 100
MAX_STEPS, MAX_ROUNDS = 2_000, 60
# The solver gives up after this many rounds with a violation so small that it is only rounding.
MAX_STALLS, RESOLUTION = 4, 1e-13
# σ grows by this factor after each round.
GROWTH = 4.0
# Rounds before the last need only a rough minimum.
LOOSENESS = 0.1


def suits(problem: Problem) -> bool:
    """Whether to use this solver. With more dense columns than rows, K is the smaller matrix."""
    n, d = problem.X.shape
    if not isinstance(problem.kernel, Linear):
        return False
    return sparse.issparse(problem.X) or d <= NARROW or (d <= n and not is_wide_and_even(problem.X))


def is_wide_and_even(X: Matrix) -> bool:
    """Whether a linear fit is quicker through K, and no column is so large as to hide the rest."""
    n, sizes = X.shape[0], dense(abs(X).max(axis=0))
    sizes = sizes[sizes > 0]
    wide = len(sizes) > max(0.6 * n, NARROW) and n**2 < 30 * X.size  # size counts stored entries
    return bool(wide and sizes.max() < 100 * np.median(sizes))


def solve_linear(
    problem: Problem, tol: float, max_iter: int | None = None, verbose: bool = False
) -> Solution:
    """Solve a centred problem to a relative gap of ``tol`` and a KKT violation of ``tol`` spreads.

    ``max_iter`` bounds the number of Newton steps and sweeps of coordinate descent. If the
    tolerance is not met, the best point found is returned with ``converged`` false.
    """
    d = problem.X.shape[1]
    if sparse.issparse(problem.X) and d > problem.X.nnz > 0:
        # Hashed features leave most columns empty, and each would cost time in every step.
        used, w = np.unique(problem.X.indices), np.zeros(d)
        found = solve_linear(problem.with_(X=problem.X[:, used]), tol, max_iter, verbose)
        w[used] = found.w
        return replace(found, problem=problem, w=w)

    loss, kkt_tol = RoundedLoss(problem), kkt_tolerance(problem, tol)

    def shortfall(solution: Solution) -> float:
        return max(solution.certificate.gap / tol, solution.certificate.kkt / kkt_tol)

    attempts: list[Solution] = []
    for kkt, promising in _approach(loss, kkt_tol, max_iter or MAX_STEPS):
        if verbose:
            report(loss.steps, kkt, "by estimate")
        if promising:
            found = Solution.from_dual(problem, loss.dual(), w=loss.w.copy(), n_iter=loss.steps)
            if found.meets(tol):
                return found
            attempts = [min([*attempts, found], key=shortfall)]
    if problem.is_hard:
        require_feasible_near(problem, loss.dual())
    return replace(attempts.pop(), converged=False, n_iter=loss.steps)


def _approach(loss: RoundedLoss, wanted: float, max_steps: int) -> Iterator[tuple[float, bool]]:
    """Move towards the optimum. Yield the KKT violation, and whether to certify the point."""
    problem, floor = loss.problem, RESOLUTION * loss.problem.spread
    if sparse.issparse(problem.X) and len(loss.w) > NARROW:
        for kkt in descend(problem, loss.trial, loss.theta):
            loss.steps += 1
            last = loss.steps == max_steps
            yield kkt, kkt <= wanted or last
            if last:
                return

    stalls = 0
    for rounds_left in reversed(range(MAX_ROUNDS)):
        loss.next_round()
        loss.minimise(max_steps, LOOSENESS)
        kkt = loss.violation()
        if promising := kkt <= max(wanted, floor):
            loss.minimise(max_steps, 0.0)
        stalls += kkt <= floor
        last = not rounds_left or stalls == MAX_STALLS or loss.steps == max_steps
        yield kkt, promising or last
        if last:
            return
        loss.sigma *= GROWTH
