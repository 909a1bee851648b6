"""Sequential minimal optimisation on a small dense problem.

    maximise    gᵀδ − ½ δᵀKδ,   where δ is the change in a,
    subject to  lower ≤ a ≤ upper,  and Σ δᵢ = 0 within each group.

Group k is the variables from ``edges[k]`` up to ``edges[k + 1]``. The point is optimal when, in
each group, no variable that can rise has a larger gradient than one that can fall.

On an ill-conditioned K, steps of pairs zigzag along a valley. So after each burst of them, the free
variables *glide* on in the direction in which they have been drifting. That needs no product with
K, because the fall in the gradient over the same time is that product.
"""

from typing import NamedTuple

import numpy as np

from svrlib.compiled import compiled
from svrlib.inputs import Array, Indices

# A search for the largest score vectorises only on integers. So a score's bits serve as its key,
# with the variable's index written over the lowest of them.
MAX_VARIABLES = 2**12
INDEX = MAX_VARIABLES - 1
# A burst has one step for every so many variables, and never fewer steps than that.
BURST = 8
# A glide multiplies the drift, and its rounding errors, by at most FURTHEST. Once the glides have
# multiplied it by FORGET in all, the drift is measured afresh.
FURTHEST, FORGET = 4.0, 100.0


class State(NamedTuple):
    """The problem and the point. g is in units of ``tol``. A barrier is ∞ if it forbids a move."""

    K: Array
    g: Array
    a: Array
    lower: Array
    upper: Array
    edges: Indices
    no_rise: Array
    no_fall: Array
    diagonal: Array
    size: float
    tol: float


@compiled
def smo(
    K: Array,
    gradient: Array,
    a: Array,
    lower: Array,
    upper: Array,
    edges: Indices,
    tol: float,
    limit: int,
) -> int:
    """Step until no pair violates optimality by ``tol``, and return the number of steps.

    ``a`` and ``gradient`` are updated. A constant may be taken from each group's gradients, and
    should leave them near zero at the free variables: the search has only the precision of K.
    """
    real, count, groups = K.dtype.type, len(a), len(edges) - 1
    g, diagonal = np.empty(count, K.dtype), np.empty(count, K.dtype)
    no_rise, no_fall = np.empty(count, K.dtype), np.empty(count, K.dtype)
    size = float(np.finfo(K.dtype).tiny)  # Its reciprocal must be finite, even if K is zero.
    for k in range(count):
        g[k], diagonal[k], size = gradient[k] / tol, K[k, k], max(size, abs(K[k, k]))
        no_rise[k], no_fall[k] = _barrier(upper[k] - a[k]), _barrier(a[k] - lower[k])
    state = State(K, g, a, lower, upper, edges, no_rise, no_fall, diagonal, size, tol)
    moves, last_g, growth = np.zeros(count), g.copy(), 1.0
    # Keys are coarse, so they measure each gradient from that of the last variable to rise.
    level, steepest = np.zeros(groups, K.dtype), np.empty(groups, np.uint64)
    _advance(K, np.uint64(0), np.uint64(0), real(0), g, no_rise, level, edges, steepest)
    steps = settled = group = 0
    while steps < limit and settled < groups:
        group = group + 1 if group + 1 < groups else 0
        start, stop = np.uint64(edges[group]), np.uint64(edges[group + 1])
        i = steepest[group]
        j, violation = _partner(K, g, diagonal, no_fall, i, real(1 / size), start, stop)
        if no_rise[i] or violation <= 1:
            settled += 1
            continue
        curvature = max(diagonal[i] - 2.0 * K[i, j] + diagonal[j], 1e-15 * size)
        rise, fall = upper[i] - a[i], a[j] - lower[j]
        step = min(tol * (g[i] - g[j]) / curvature, rise, fall)
        a[i] = upper[i] if step == rise else a[i] + step
        a[j] = lower[j] if step == fall else a[j] - step
        moves[i], moves[j] = moves[i] + step, moves[j] - step
        for m in (i, j):
            no_rise[m], no_fall[m] = _barrier(upper[m] - a[m]), _barrier(a[m] - lower[m])
        level[group], steps, settled = g[i], steps + 1, 0
        _advance(K, i, j, real(step / tol), g, no_rise, level, edges, steepest)
        if steps % max(count // BURST, BURST) == 0:
            growth = max(growth * _glide(state, moves, last_g), 1.0)
            if growth > FORGET:
                moves, last_g, growth = np.zeros(count), g.copy(), 1.0
            _advance(K, i, j, real(0), g, no_rise, level, edges, steepest)
    for k in range(count):
        gradient[k] = g[k] * tol
    return steps


@compiled
def _advance(
    K: Array,
    i: int,
    j: int,
    step: float,
    g: Array,
    no_rise: Array,
    levels: Array,
    edges: Indices,
    steepest: Indices,
) -> None:
    """Update g for a step of i and j. In the same pass, find each group's steepest riser."""
    for group in range(len(levels)):
        best, level = np.int32(-(2**31)), levels[group]
        for k in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
            g[k] = moved = g[k] - step * (K[i, k] - K[j, k])
            bits = _bits(moved - no_rise[k] - level)
            ordered = np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))  # negative floats sort backwards
            best = max(best, np.int32(ordered & ~INDEX | np.int32(k)))
        steepest[group] = best & INDEX


@compiled
def _partner(
    K: Array, g: Array, diagonal: Array, no_fall: Array, i: int, unit: float, start: int, stop: int
) -> tuple[np.uint64, np.float32]:
    """Return the variable whose fall gains most as i rises, and the largest violation with i."""
    best = worst = np.int32(0)
    top, own = g[i], diagonal[i]
    for k in range(start, stop):
        slope = np.float32(top - g[k] - no_fall[k])
        curvature = np.float32((own + diagonal[k] - K[i, k] - K[i, k]) * unit)
        gain = slope * abs(slope) / (abs(curvature) + np.float32(1e-15))
        best = max(best, np.int32(_bits(gain) & ~INDEX | np.int32(k)))
        worst = max(worst, _bits(slope))
    return np.uint64(best & INDEX), np.int32(worst).view(np.float32)


@compiled
def _glide(state: State, moves: Array, last_g: Array) -> float:
    """Repeat the moves made since g was ``last_g``, while that gains. Return the multiple taken.

    Both records start again, so the glide itself is part of the next drift.
    """
    K, g, a, lower, upper, _, no_rise, no_fall, _, _, _ = state
    count, taken = len(a), 0.0
    drift, fall = np.empty(count), np.empty(count, K.dtype)
    for k in range(count):
        drift[k], fall[k] = moves[k], last_g[k] - g[k]
        moves[k], last_g[k] = 0.0, g[k]
    for i in range(count):
        if (drift[i] != 0) & (no_rise[i] + no_fall[i] > 0) and not _pin(state, i, drift, fall):
            return taken
    for _pass in range(count):  # Each pass puts one more variable on a bound.
        slope, curvature, soonest = 0.0, 0.0, 0
        for k in range(count):
            slope, curvature = slope + g[k] * drift[k], curvature + fall[k] * drift[k]
            above, below = upper[k] - a[k], a[k] - lower[k]
            haste = np.float64(abs(drift[k]) / ((above if drift[k] > 0 else below) + 1e-300))
            soonest = max(soonest, int(haste.view(np.int64)) & ~INDEX | k)
        if not slope > 0:
            break
        i = soonest & INDEX
        end = upper[i] if drift[i] > 0 else lower[i]
        reach = (end - a[i]) / drift[i] if drift[i] else np.inf
        step = min(slope / curvature if curvature > 0 else np.inf, FURTHEST - taken, reach)
        for k in range(count):
            a[k] = min(max(a[k] + step * drift[k], lower[k]), upper[k])
            g[k] -= K.dtype.type(step) * fall[k]
            moves[k] += step * drift[k]
        taken += step
        if step < reach:
            break
        a[i] = end
        no_rise[i], no_fall[i] = _barrier(upper[i] - a[i]), _barrier(a[i] - lower[i])
        if not _pin(state, i, drift, fall):
            break
    return taken


@compiled
def _pin(state: State, i: int, drift: Array, fall: Array) -> bool:
    """Hand the drift of i to the nearest free variable in its group. False if there is none."""
    K, _, _, _, _, edges, no_rise, no_fall, diagonal, size, tol = state
    group, unit, none = int(i >= edges[1]), K.dtype.type(1 / size), _bits(np.inf)
    nearest = none
    for k in range(np.uint64(edges[group]), np.uint64(edges[group + 1])):
        distance = abs(diagonal[i] + diagonal[k] - K[i, k] - K[i, k]) * unit
        key = _bits(distance + no_rise[k] + no_fall[k])
        nearest = min(nearest, np.int32(key & ~INDEX | np.int32(k)))
    if nearest == none:
        return False
    j, amount = nearest & INDEX, K.dtype.type(drift[i] / tol)
    drift[i], drift[j] = 0.0, drift[j] + drift[i]
    for k in range(len(fall)):
        fall[k] += amount * (K[j, k] - K[i, k])
    return True


@compiled
def _barrier(room: float) -> float:
    return 0.0 if room > 0 else np.inf


@compiled
def _bits(value: float) -> np.int32:
    return np.float32(value).view(np.int32)
