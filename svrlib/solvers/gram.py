"""The solver's access to the kernel matrix K, which is seldom held whole."""

from functools import cached_property

import numpy as np

from svrlib import tiles
from svrlib.compiled import compiled
from svrlib.inputs import Array, Indices, Matrix
from svrlib.kernels import PRODUCT, Formula, Kernel, Linear, Precomputed, dense
from svrlib.problem import Problem
from svrlib.solvers.smo import MAX_VARIABLES
from svrlib.threads import piece, share

CACHE_BYTES = 400_000_000
# A kernel is asked for this many values at a time, to bound memory and the wait for Ctrl-C.
BATCH_ENTRIES = 1_000_000
# To read an entry costs as much as this many multiplications, in order or picked from a long row.
READ, PICK = 8, 16
# With no more columns than NARROW, a kernel value is computed as quickly as it is stored and read.
# With more than WIDE, it is too dear to compute in both precisions.
NARROW, WIDE = 24, 100
# With no more rows than these, all of K is computed at once, in float64 or in float32.
FEW_ROWS, FEW_ROWS_32 = 300, 2_500
# The linear kernel of wide data is formed in one product, if that takes under about a second.
MAX_PRODUCT = 2e10
# The symmetric product needs memory that grows as the square of its rows: 50 MB for this many.
MAX_MIRRORED = 40_000


class Held(Precomputed):
    """A positive semidefinite K that many fits share, with its copy in float32."""

    semidefinite = True

    def __init__(self, K: Array) -> None:
        self.rounded: Matrix = K.astype(np.float32) if _is_moderate(K.diagonal().max()) else K

    def diagonal(self, X: Array) -> Array:
        return X.diagonal()


class Gram:
    """What the solver asks of K."""

    X: Matrix

    @cached_property
    def scratch(self) -> Array:
        """Room for the largest block. Memory costs nothing until it is touched."""
        return np.empty(min(2 * self.X.shape[0], MAX_VARIABLES) ** 2, self.X.dtype)

    def among(self, rows: Indices) -> Array:
        """Return K[rows, rows] for a working set, in memory that the next call overwrites."""
        block = self.scratch[: len(rows) ** 2].reshape(len(rows), len(rows))
        self.fill(rows, rows, block, np.arange(len(rows)))
        return block

    def fill(self, rows: Indices, columns: Indices, out: Array, lines: Indices) -> None:
        """Write K[rows, columns] to ``out[lines]``."""
        raise NotImplementedError

    def combine(self, coef: Array, rows: Indices, columns: Indices) -> Array:
        """Return coef @ K[rows, columns]."""
        raise NotImplementedError


class KernelGram(Gram):
    """K from any kernel's blocks. It is only used through a cache."""

    def __init__(self, kernel: Kernel, X: Matrix) -> None:
        self.kernel, self.X = kernel, X

    def fill(self, rows: Indices, columns: Indices, out: Array, lines: Indices) -> None:
        centres = self.kernel.centres(self.X, columns)
        height = max(BATCH_ENTRIES // len(columns), 32)
        for start in range(0, len(rows), height):
            part = slice(start, start + height)
            out[lines[part]] = self.kernel.block(self.X[rows[part]], centres)


class TiledGram(Gram):
    """K from its formula, in the precision of X."""

    def __init__(self, formula: Formula, X: Array) -> None:
        self.formula, self.X = formula, X

    def fill(self, rows: Indices, columns: Indices, out: Array, lines: Indices) -> None:
        tiles.fill(self.formula, self.X, columns, self.X[rows], out, lines)

    def combine(self, coef: Array, rows: Indices, columns: Indices) -> Array:
        formula, X, centres = self.formula, self.X, self.X[rows]
        if len(columns) < len(X) or len(rows) > MAX_MIRRORED:
            return tiles.expand(formula, X, columns, centres, coef)
        # The rows are among the columns, so that part of the block is symmetric.
        total, others = np.empty(len(X), X.dtype), np.delete(columns, rows)
        total[others] = tiles.expand(formula, X, others, centres, coef)
        total[rows] = tiles.expand_among(formula, centres, coef)
        return total


class HeldGram(Gram):
    """A dense K, held whole."""

    def __init__(self, K: Array) -> None:
        self.X = K

    def fill(self, rows: Indices, columns: Indices, out: Array, lines: Indices) -> None:
        _copy(self.X, rows, columns, out, lines)

    def combine(self, coef: Array, rows: Indices, columns: Indices) -> Array:
        return _combine(coef, self.X, rows)[columns]


class CachedGram(Gram):
    """Another Gram, with its most recently used rows kept.

    If the source is ``cheap``, small blocks bypass the cache.
    """

    def __init__(self, source: Gram, cheap: bool) -> None:
        self.source, self.X, self.cheap = source, source.X, cheap
        n, dtype = self.X.shape[0], self.X.dtype
        count = min(n, CACHE_BYTES // (n * dtype.itemsize) + 1)
        self.store, self.slots = np.empty((count, n), dtype), np.full(n, -1)
        self.last_use = np.zeros(count, np.intp)

    def fill(self, rows: Indices, columns: Indices, out: Array, lines: Indices) -> None:
        if self._bypassed(columns) or len(rows) > len(self.store):
            self.source.fill(rows, columns, out, lines)
        else:
            _copy(self.store, self._fetch(rows), columns, out, lines)

    def combine(self, coef: Array, rows: Indices, columns: Indices) -> Array:
        if self._bypassed(columns):
            return self.source.combine(coef, rows, columns)
        total = np.zeros(len(self.slots))
        for start in range(0, len(rows), len(self.store)):
            part = slice(start, start + len(self.store))
            total += _combine(coef[part], self.store, self._fetch(rows[part]))
        return total[columns]

    def _bypassed(self, columns: Indices) -> bool:
        """Whether it is quicker to compute these few columns than to read whole rows."""
        return self.cheap and tiles.cost(self.X) * len(columns) < READ * len(self.slots)

    def _fetch(self, rows: Indices) -> Indices:
        """Return the slots that hold these rows, computing any that are missing."""
        slots, now = self.slots[rows], self.last_use.max() + 1
        self.last_use[slots[slots >= 0]] = now
        missing = np.unique(rows[slots < 0])
        if len(missing):
            stalest = np.argsort(self.last_use, kind="stable")[: len(missing)]
            self.slots[np.isin(self.slots, stalest, kind="table")] = -1
            self.slots[missing], self.last_use[stalest] = stalest, now
            self.source.fill(missing, np.arange(len(self.slots)), self.store, stalest)
        return self.slots[rows]


def grams(problem: Problem) -> tuple[Gram, Gram]:
    """Return K in float64, and a quicker K in float32, which is the same if there is none."""
    kernel, X, formula = problem.kernel, problem.X, problem.kernel.formula(problem.X)
    if isinstance(kernel, Held) and len(kernel.rounded) == problem.n:
        return HeldGram(X), HeldGram(kernel.rounded)
    if isinstance(kernel, Precomputed) and isinstance(X, np.ndarray):
        return (HeldGram(X),) * 2
    if isinstance(kernel, Linear) and problem.n * X.size <= MAX_PRODUCT:
        return (HeldGram(kernel.block(X, X)),) * 2
    if formula is None:
        return (CachedGram(KernelGram(kernel, X), cheap=False),) * 2
    X = dense(X)
    exact = TiledGram(formula, X)
    if problem.n <= FEW_ROWS:
        return (HeldGram(tiles.block(formula, X, X)),) * 2
    if X.shape[1] > WIDE and 8 * problem.n**2 < 4 * CACHE_BYTES:
        return (CachedGram(exact, cheap=False),) * 2
    points = X if formula.term == PRODUCT else X - X.mean(axis=0)
    size = np.abs(points).max()
    if not all(map(_is_moderate, (size, 1 + formula.gamma * size, problem.kernel_size))):
        return exact, exact
    single: Matrix = points.astype(np.float32)
    if problem.n <= FEW_ROWS_32:
        return exact, HeldGram(tiles.block(formula, single, single))
    quick = TiledGram(formula, single)
    return exact, (quick if X.shape[1] <= NARROW else CachedGram(quick, cheap=True))


def _is_moderate(size: float) -> bool:
    """Whether float32 holds numbers of this size, and the products of a few of them."""
    return 1e-9 < size < 1e9


def _combine(coef: Array, store: Array, slots: Indices) -> Array:
    total = np.zeros(store.shape[1], store.dtype)
    step = piece(READ * len(slots), multiple=1024)
    share(lambda start, stop: _add_rows(total, coef, store, slots, start, stop), len(total), step)
    return total


@compiled
def _add_rows(
    total: Array, coef: Array, store: Array, slots: Indices, start: int, stop: int
) -> None:
    """Add coef @ store[slots] to the total, between two columns. Four rows are read at a time."""
    real, whole = store.dtype.type, len(slots) // 4 * 4
    for i in range(0, whole, 4):
        p, q, r, s = slots[i], slots[i + 1], slots[i + 2], slots[i + 3]
        a, b, c, d = real(coef[i]), real(coef[i + 1]), real(coef[i + 2]), real(coef[i + 3])
        for j in range(np.uint64(start), np.uint64(stop)):
            total[j] += a * store[p, j] + b * store[q, j] + c * store[r, j] + d * store[s, j]
    for i in range(whole, len(slots)):
        p, a = slots[i], real(coef[i])
        for j in range(np.uint64(start), np.uint64(stop)):
            total[j] += a * store[p, j]


def _copy(store: Array, slots: Indices, columns: Indices, out: Array, lines: Indices) -> None:
    def task(start: int, stop: int) -> None:
        _copy_rows(store, slots[start:stop], columns, out, lines[start:stop])

    share(task, len(slots), piece(PICK * len(columns)))


@compiled
def _copy_rows(store: Array, slots: Indices, columns: Indices, out: Array, lines: Indices) -> None:
    for i in range(len(slots)):
        source, target = store[slots[i]], out[lines[i]]
        for j in range(len(columns)):
            target[j] = source[np.uint64(columns[j])]
