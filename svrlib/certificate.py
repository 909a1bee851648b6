"""How far a solution can be from the optimum, judged from the data alone.

For a function with coefficients c and a feasible dual point β, the duality gap is

    P − D = ½ (c − β)ᵀK(c − β) + Σ [C L_ε(rᵢ) + ε|βᵢ| − βᵢrᵢ],

to which ν-SVR adds ε (Cνn − Σ|βᵢ|). No term is negative, so nothing cancels in the sum.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from svrlib.inputs import Array
from svrlib.kernels import Linear
from svrlib.problem import Problem, epsilon_loss

if TYPE_CHECKING:
    from svrlib.solution import Solution

# A multiplier within this fraction of its bound counts as being at the bound.
BOUND_ROUNDING = 1e-9
# A hard tube may be widened by this fraction of the spread of y to take in every point.
HARD_TUBE_ROUNDING = 1e-7


@dataclass(frozen=True)
class Certificate:
    """Bounds on the optimal objective: ``dual`` ≤ optimum ≤ ``primal``.

    Attributes:
        primal: The objective P of the solution's function.
        dual: The objective D of its dual variables, after they are made feasible.
        gap: The relative duality gap (P − D)/P. It is infinite if a hard tube misses a point.
        kkt: The worst violation of the KKT conditions, in the units of y.
    """

    primal: float
    dual: float
    gap: float
    kkt: float


def certify(problem: Problem, solution: Solution) -> Certificate:
    """Bound the error of a solution from any solver, in float64.

    Raises:
        ValueError: If the kernel matrix is indefinite, so that a gap would prove nothing.
    """
    if solution.problem.kernel != problem.kernel:
        raise ValueError("The solution belongs to a problem with another kernel.")
    # The copy has no cached values, so every residual is computed again from the data.
    return replace(solution, problem=problem).certificate


def kkt_tolerance(problem: Problem, tol: float) -> float:
    """Return the KKT violation, in the units of y, that a solver's ``tol`` allows."""
    return (min(tol, HARD_TUBE_ROUNDING) if problem.is_hard else tol) * problem.spread


def measure(solution: Solution) -> Certificate:
    """Return the certificate of a solution, from the fitted values that it holds."""
    problem = solution.problem
    problem.require_convex()
    beta = feasible_dual(problem, solution.dual)
    rows = problem.active
    residuals = solution.residuals
    epsilon = problem.epsilon if problem.nu is None else max(solution.epsilon, 0.0)
    primal = problem.objective(solution.squared_norm, residuals, epsilon)

    distance, drift = _stationarity(problem, solution, beta)
    kkt = max(drift, _slackness(problem.bounds[rows], beta[rows], residuals[rows], epsilon))
    losses = epsilon_loss(residuals[rows], epsilon)
    # A hard tube has no price for slack. It is widened to hold points that rounding left out.
    slack_cost = (
        losses.max() * np.abs(beta).sum() if problem.is_hard else problem.bounds[rows] @ losses
    )
    gap = distance / 2 + slack_cost + np.sum(epsilon * np.abs(beta) - beta * residuals)
    if problem.nu is not None:
        unspent = problem.budget - np.abs(beta).sum()
        gap += epsilon * unspent
        if unspent > BOUND_ROUNDING * problem.budget:
            kkt = max(kkt, epsilon)

    dual = float(primal - gap)
    if problem.is_hard and losses.max() > _widening(problem):
        return Certificate(np.inf, dual + float(slack_cost), np.inf, kkt)
    # No objective is negative, so a function that costs nothing is optimal.
    return Certificate(primal, dual, float(max(gap, 0) / abs(primal)) if primal else 0.0, kkt)


def _widening(problem: Problem) -> float:
    """Return how far a hard tube may be widened. It includes the rounding of y and of b."""
    last_digit = np.spacing(np.abs(problem.y[problem.active]).max())
    return HARD_TUBE_ROUNDING * problem.spread + 2 * last_digit


def feasible_dual(problem: Problem, dual: Array) -> Array:
    """Return a point near ``dual`` with |βᵢ| ≤ C and Σβᵢ = 0, and within ν-SVR's budget."""
    beta = np.clip(dual, -problem.bounds, problem.bounds)
    alpha, alpha_star = np.maximum(beta, 0), np.maximum(-beta, 0)
    total = min(alpha.sum(), alpha_star.sum(), problem.budget / 2)
    return _trim(alpha, total, problem) - _trim(alpha_star, total, problem)


def _trim(multipliers: Array, total: float, problem: Problem) -> Array:
    """Lower the multipliers until they sum to ``total``, those furthest from the bound first.

    Of those at the bound the heaviest goes first, because rounding could wipe out a light one.
    """
    rows = np.flatnonzero(multipliers)
    weights = problem.sample_weight[rows]
    heights = np.minimum(multipliers[rows] / weights, problem.C * (1 - BOUND_ROUNDING))
    rows = rows[np.lexsort((-weights, heights))]
    trimmed = multipliers.copy()
    excess = multipliers.sum() - total
    trimmed[rows] = np.clip(np.cumsum(multipliers[rows]) - excess, 0, multipliers[rows])
    return trimmed


def _stationarity(problem: Problem, solution: Solution, beta: Array) -> tuple[float, float]:
    """Compare w with Σβᵢφ(xᵢ): return the squared distance, and its largest effect on a fit."""
    X = problem.X
    if isinstance(problem.kernel, Linear):
        difference = solution.w - X.T @ beta
        distance = difference @ difference
        rounding = 16 * np.finfo(float).eps * (abs(X).T @ np.abs(beta))
        change = X @ (difference - np.clip(difference, -rounding, rounding))
    else:
        difference = solution.coef - beta
        change = problem.kernel.expand(X, X, difference)
        distance = abs(difference @ change)
    return float(distance), float(np.ptp(change[problem.active]) / 2)


def _slackness(bounds: Array, beta: Array, residuals: Array, epsilon: float) -> float:
    """Return how far any residual lies from the interval that its multiplier demands."""
    limit = bounds * (1 - BOUND_ROUNDING)
    lowest = np.where(beta > 0, epsilon, np.where(beta > -limit, -epsilon, -np.inf))
    highest = np.where(beta < 0, -epsilon, np.where(beta < limit, epsilon, np.inf))
    return float(max((lowest - residuals).max(), (residuals - highest).max(), 0.0))
