"""The fast exact solver: it checks the request, and picks the algorithm that suits it."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from svrlib.inputs import as_positive, as_whole
from svrlib.problem import Problem
from svrlib.solution import Solution, annotated
from svrlib.solvers.frame import solve_centred, warn_unconverged
from svrlib.solvers.linear import solve_linear, suits
from svrlib.solvers.polish import polish
from svrlib.solvers.working_set import Start, solve_kernel

MAX_RESCUED_ROWS = 2_000


def solve(
    problem: Problem,
    *,
    tol: float = 1e-3,
    max_iter: int | None = None,
    warm_start: Solution | None = None,
    verbose: bool = False,
) -> Solution:
    """Solve an ε- or ν-SVR problem with any kernel.

    Args:
        problem: The problem.
        tol: Stop when the relative duality gap is within ``tol``, and the KKT violation is
            within ``tol`` times the standard deviation of y. Both are confirmed in float64.
        max_iter: The most steps to take. By default, a bound that grows with the rows.
        warm_start: A solution on the same rows, such as one for another C or ε, to start from.
        verbose: Whether to print progress.

    Warns:
        ConvergenceWarning: If ``tol`` was not met. It gives the accuracy that was reached.
        UserWarning: If the kernel matrix is indefinite, so that the fit cannot be certified.

    Raises:
        InfeasibleTubeError: If C is infinite and no function holds the data in its tube.
    """
    tol = as_positive(tol, "tol")
    if max_iter is not None:
        max_iter = as_whole(max_iter, "max_iter", least=1)
    start = None if warm_start is None else _carry_over(warm_start, problem)
    if problem.is_hard:
        problem.require_convex()
    if not problem.is_convex:
        warnings.warn(
            "The kernel matrix is not positive semidefinite, so the problem is not convex. "
            "The fit may be far from the best, and has no certificate.",
            stacklevel=2,
        )

    def algorithm(centred: Problem) -> Solution:
        if suits(centred):
            found = solve_linear(centred, tol, max_iter, verbose)
        else:
            found = solve_kernel(centred, tol, max_iter, start, verbose)
        return found if found.converged or max_iter else _rescue(found, tol)

    solution = solve_centred(problem, algorithm)
    if not solution.converged:
        _explain(solution, limited=max_iter is not None and solution.n_iter >= max_iter)
    return solution


def _carry_over(old: Solution, problem: Problem) -> Start:
    """Return the old β as a start for this problem, stretched so that bounds stay bounds."""
    if not isinstance(old, Solution) or old.problem.n != problem.n:
        raise ValueError(f"warm_start must be a Solution on {problem.n} rows, not {old!r}.")
    stretch = 1.0
    if not (problem.is_hard or old.problem.is_hard):
        mostly_bound = 2 * len(old.free) < len(old.support)
        stretch = problem.C / old.problem.C if mostly_bound else 1.0
    same_gram = old.problem.X is problem.X and old.problem.kernel == problem.kernel
    beta = old.dual[problem.active] * stretch
    if same_gram and old.w is None and np.array_equal(old.coef * stretch, beta):
        return Start(beta, old.kernel_part * stretch)
    return Start(beta, None)


def _rescue(solution: Solution, tol: float) -> Solution:
    """Finish a small fit that rounding stalled, by solving for its free multipliers directly."""
    problem = solution.problem
    if problem.n > MAX_RESCUED_ROWS or problem.is_hard or not problem.is_convex:
        return solution
    polished = polish(solution, tol)
    return annotated(polished, n_iter=solution.n_iter, converged=polished.meets(tol))


def _explain(solution: Solution, limited: bool) -> None:
    """Say why the solver stopped short, and how far it got."""
    problem = solution.problem
    advice = "Raise max_iter." if limited else "Standardise X, lower C or raise tol."
    if not problem.is_convex:
        message = f"The solver stopped before it met the KKT conditions. {advice}"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return
    certificate = solution.certificate
    if certificate.gap == np.inf and not limited:
        raise ValueError(
            "No hard tube (C=inf) that holds every point was found: it is infeasible, or too "
            "ill-conditioned for float64. Raise epsilon, or use a finite C."
        )
    warn_unconverged("The solver", certificate, advice)
