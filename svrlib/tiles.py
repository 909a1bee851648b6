"""Kernel values for dense rows, computed a cache-sized tile at a time in float32 or float64.

Each result is summed by one thread in a fixed order, whatever the number of threads.
"""

import math

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from svrlib.compiled import compiled
from svrlib.inputs import Array, Indices
from svrlib.kernels import ABSOLUTE, PRODUCT, SQUARED, Formula
from svrlib.packs import BYTES, copies, load, split_power, store
from svrlib.threads import piece, share

# A tile of K has this many rows of X, and this many centres.
WIDTH, HEIGHT = 256, 8
# ‖x‖² + ‖z‖² − 2⟨x, z⟩ is quicker than a sum of squared differences, but it cancels. So it is used
# only for centres with gamma ‖z‖² below this, and data with offsets loses no accuracy.
NEAR_ORIGIN = 4.0


def _powers_of_two(degree: int) -> Array:
    """Return a polynomial for 2ˣ on [−½, ½], highest term first. It is exact at 0."""
    taylor = Polynomial([math.log(2) ** k / math.factorial(k) for k in range(1, 20)])
    short = taylor.convert(kind=Chebyshev, domain=[-0.5, 0.5]).cutdeg(degree - 1)
    return np.append(short.convert(kind=Polynomial).coef[::-1], 1.0)


# For each precision, the series, and the exponent below which 2ᵗ is taken as 0 to avoid subnormals.
POWERS = {
    4: (tuple(_powers_of_two(5).astype(np.float32)), -64.0),
    8: (tuple(_powers_of_two(10)), -900.0),
}


def cost(X: Array) -> int:
    """Return the cost of one kernel value, in multiplications."""
    return X.shape[1] + 12


def block(formula: Formula, A: Array, centres: Array) -> Array:
    """Return the matrix K(aᵢ, centreⱼ)."""
    values = np.empty((len(A), len(centres)), A.dtype)
    fill(formula, centres, np.arange(len(centres)), A, values, np.arange(len(A)))
    return values


def fill(formula: Formula, X: Array, rows: Indices, Z: Array, out: Array, lines: Indices) -> None:
    """Write K(Z, X[rows]) to ``out[lines]``."""
    _run(formula, X, rows, Z, np.empty(0, X.dtype), out, lines)


def expand(formula: Formula, X: Array, rows: Indices, centres: Array, coef: Array) -> Array:
    """Return Σⱼ coefⱼ K(xᵢ, centreⱼ) for these rows of X."""
    sums = np.zeros((1, len(rows)), X.dtype)
    _run(formula, X, rows, centres, coef.astype(X.dtype), sums, rows)
    return sums[0]


def expand_among(formula: Formula, Z: Array, coef: Array) -> Array:
    """Return K(Z, Z) @ coef. K is symmetric, so each value below its diagonal is used twice."""
    rows, count = np.arange(len(Z)), -(-len(Z) // WIDTH)
    # Line 0 gathers the sums along rows. Each tile has its own line for the sums down columns.
    sums = np.zeros((1 + count, len(Z)), Z.dtype)
    _run(formula, Z, rows, Z, coef.astype(Z.dtype), sums, rows, mirrored=True)
    return sums.sum(axis=0)


def _run(
    formula: Formula,
    X: Array,
    rows: Indices,
    Z: Array,
    coef: Array,
    out: Array,
    lines: Indices,
    mirrored: bool = False,
) -> None:
    X, Z = np.ascontiguousarray(X), np.ascontiguousarray(Z)
    norms, powers = np.einsum("ij,ij->i", Z, Z), POWERS[Z.itemsize]

    def task(start: int, stop: int) -> None:
        centres = Z[:stop] if mirrored else Z
        _tiles(X, rows, centres, norms, coef, out, lines, start, stop, *formula, *powers)

    if len(Z):
        share(task, len(rows), WIDTH if mirrored else piece(len(Z) * cost(X), WIDTH))


@compiled
def _tiles(
    X: Array,
    rows: Indices,
    Z: Array,
    norms: Array,
    coef: Array,
    out: Array,
    lines: Indices,
    start: int,
    stop: int,
    term: int,
    gamma: float,
    coef0: float,
    degree: int,
    series: tuple[float, ...],
    least: float,
) -> None:
    """Do the work of :func:`fill`, or with a coef of either expansion, for rows[start:stop]."""
    d, lanes = X.shape[1], BYTES // X.itemsize
    points = np.zeros((WIDTH // lanes, d + 1, lanes), X.dtype)
    values = np.zeros((HEIGHT, WIDTH), X.dtype)
    for first in range(start, stop, WIDTH):
        count = min(WIDTH, stop - first)
        packed = _pack(X, rows[first : first + count], points)
        for top in range(0, len(Z), HEIGHT):
            centres = Z[top : top + HEIGHT]
            _sums(packed, centres, norms[top:], term, gamma, values)
            for i in range(len(centres)):
                for place in range(i * WIDTH, i * WIDTH + count, lanes):
                    s = load(values, place)
                    if term == PRODUCT:
                        value = copies(X.dtype.type(1))
                        for _ in range(degree):
                            value = value * (s * gamma + coef0)
                    else:  # Unlike a call to exp, this vectorises.
                        power, x = split_power(s * (-gamma / math.log(2)), least)
                        value = copies(series[0])
                        for k in range(1, len(series)):
                            value = value * x + series[k]
                        value = value * power
                    store(values, place, value)
                if len(coef):
                    weight = coef[top + i]
                    for j in range(count):
                        out[0, np.uint64(first + j)] += weight * values[i, j]
                    if len(out) > 1 and top < first:
                        mirrored = 0.0
                        for j in range(count):
                            mirrored += coef[np.uint64(first + j)] * values[i, j]
                        out[1 + first // WIDTH, top + i] = mirrored
                else:
                    line = lines[top + i]
                    for j in range(count):
                        out[line, np.uint64(first + j)] = values[i, j]


@compiled
def _pack(X: Array, rows: Indices, points: Array) -> Array:
    """Lay out X[rows] in packs, a column at a time, with −½‖x‖² as a last column."""
    d, lanes = X.shape[1], BYTES // X.itemsize
    for j in range(len(rows)):
        pack, lane, row = np.uint64(j // lanes), np.uint64(j % lanes), np.uint64(rows[j])
        norm = 0.0
        for k in range(d):
            points[pack, k, lane] = X[row, k]
            norm += X[row, k] * X[row, k]
        points[pack, d, lane] = -norm / 2
    return points[: -(-len(rows) // lanes)]


@compiled
def _sums(points: Array, Z: Array, norms: Array, term: int, gamma: float, out: Array) -> None:
    """Sum a term for each column. The registers hold the sums for one pack and two centres."""
    d, lanes = Z.shape[1], BYTES // Z.itemsize
    for pack in range(len(points)):
        base = pack * (d + 1) * lanes
        for i in range(0, len(Z), 2):
            u, v = np.uint64(i), np.uint64(min(i + 1, len(Z) - 1))
            s = t = copies(Z.dtype.type(0))
            if term == ABSOLUTE:
                for k in range(d):
                    x = load(points, base + k * lanes)
                    s, t = s + abs(x - Z[u, k]), t + abs(x - Z[v, k])
            elif term == SQUARED and gamma * max(norms[u], norms[v]) > NEAR_ORIGIN:
                for k in range(d):
                    x = load(points, base + k * lanes)
                    a, b = x - Z[u, k], x - Z[v, k]
                    s, t = s + a * a, t + b * b
            else:
                if term == SQUARED:
                    s = t = load(points, base + d * lanes)
                for k in range(d):
                    x = load(points, base + k * lanes)
                    s, t = s + x * Z[u, k], t + x * Z[v, k]
                if term == SQUARED:
                    s, t = s * -2 + norms[u], t * -2 + norms[v]
            store(out, i * WIDTH + pack * lanes, s)
            store(out, (i + 1) * WIDTH + pack * lanes, t)
