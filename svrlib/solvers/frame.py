"""What every solver does before and after its own algorithm."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svrlib.certificate import Certificate
from svrlib.inputs import Array
from svrlib.kernels import Linear
from svrlib.problem import Problem
from svrlib.solution import Solution, annotated


def solve_centred(problem: Problem, algorithm: Callable[[Problem], Solution]) -> Solution:
    """Run the algorithm on the rows that have weight, with y (and a linear kernel's X) centred.

    Neither change alters the fit, and large offsets would otherwise swamp it in rounding.
    """
    y = problem.y[problem.active]
    half_range = np.ptp(y) / 2
    holds_all = problem.epsilon >= half_range - np.spacing(np.abs(y).max())
    if half_range == 0 or (problem.nu is None and holds_all):
        if half_range > 0:
            warnings.warn(
                f"The fit is a constant, because a tube with epsilon={problem.epsilon:g} holds "
                f"every y (half their range is {half_range:g}). Lower epsilon or rescale y.",
                stacklevel=3,
            )
        return Solution.from_dual(problem, np.zeros(problem.n), intercept=y.min() + half_range)

    inner = problem if len(y) == problem.n else problem.subset(problem.active)
    if problem.is_hard:  # A weight is a factor on C, so it has no effect.
        inner = inner.with_(sample_weight=None)
    y_centre = float(np.median(y))
    inner, x_centre = inner.with_(y=y - y_centre), np.zeros(inner.X.shape[1])
    if not isinstance(problem.kernel, Linear):
        _require_resolvable(inner)
    elif not sparse.issparse(inner.X):
        x_centre = inner.X.mean(axis=0)
        inner = inner.with_(X=inner.X - x_centre)
    found = algorithm(inner)

    def on_all_rows(values: Array) -> Array:
        return np.bincount(problem.active, values, problem.n).astype(float)

    shift = y_centre if found.w is None else y_centre - x_centre @ found.w
    solution = replace(
        found,
        problem=problem,
        coef=on_all_rows(found.coef),
        dual=on_all_rows(found.dual),
        intercept=float(found.intercept + shift),
    )
    if found.w is not None or len(y) < problem.n:
        return solution
    known: dict[str, object] = {"kernel_part": found.kernel_part}
    # A modest shift of y adds no rounding that would alter the certificate.
    if found.problem.is_convex and abs(y_centre) < 100 * found.problem.spread:
        known["certificate"] = found.certificate
    return annotated(solution, **known)


def report(steps: int, violation: float, state: str) -> None:
    """Print a line of progress for ``verbose``. It reaches a pipe or a log at once."""
    print(f"step {steps:,}: KKT violation {violation:.1e} {state}", flush=True)


def warn_unconverged(solver: str, certificate: Certificate, advice: str) -> None:
    """Tell the user what accuracy a solver reached when it fell short of its tolerance."""
    warnings.warn(
        f"{solver} stopped at a relative duality gap of {certificate.gap:.1e} and a KKT "
        f"violation of {certificate.kkt:.1e}. {advice}",
        ConvergenceWarning,
        stacklevel=4,  # The user's line called a solver, whose helper called this.
    )


def _require_resolvable(problem: Problem) -> None:
    """Refuse kernel values so large that rounding in the sum Kβ would exceed the spread of y."""
    with np.errstate(over="ignore", invalid="ignore"):
        largest = problem.kernel_size
        coarse = largest * np.finfo(float).eps * problem.bounds > problem.spread
    if not np.isfinite(largest) or (not problem.is_hard and 2 * coarse.sum() > problem.n):
        raise ValueError(
            f"Kernel values reach {largest:.1e}, which with C={problem.C:g} is too large for "
            "float64 to resolve y. Standardise X, or lower gamma, degree or C."
        )
