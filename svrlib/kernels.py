"""Immutable kernels. ``kernel(A, B)`` is the block of values between the rows of A and of B."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from svrlib.inputs import Array, Indices, Matrix, as_matrix, as_number, as_positive, as_whole

# The largest matrix that a kernel returns takes 3.2 GB.
MAX_ENTRIES = 20_000**2
TILE_ENTRIES = 2**17
# From this many kernel values on, compiled code repays the time that it takes to load.
COMPILED_ENTRIES = 2**18
# Sparse rows with no more columns than this are treated as dense.
FEW_COLUMNS = 64
SQUARED, ABSOLUTE, PRODUCT = range(3)


class Formula(NamedTuple):
    """A kernel as :mod:`svrlib.tiles` computes it, from a sum s of one term for each column.

    It is exp(−gamma s) for SQUARED or ABSOLUTE differences, and (gamma s + coef0) ^ degree for
    the PRODUCT.
    """

    term: int
    gamma: float
    coef0: float = 0.0
    degree: int = 1


class Kernel:
    """What every kernel offers. A subclass defines :meth:`block`."""

    def __call__(self, A: Any, B: Any = None) -> Array:
        """Return the matrix K(aᵢ, bⱼ). Without B, return the kernel matrix of A.

        A matrix with more entries than 20,000 × 20,000 is refused.
        """
        A = as_matrix(A, "A")
        B = self.centres(A, np.arange(A.shape[0])) if B is None else as_matrix(B, "B")
        n, m = A.shape[0], B.shape[0]
        if n * m > MAX_ENTRIES:
            raise ValueError(
                f"A kernel matrix of {n:,} × {m:,} would take {8e-9 * n * m:,.1f} GB, and the "
                f"limit is {MAX_ENTRIES:,} entries. Ask for fewer rows at a time, or give the "
                "kernel itself to Problem or SVR, which fit without the whole matrix."
            )
        return self.block(A, B)

    def block(self, A: Matrix, centres: Matrix) -> Array:
        """Return the matrix K(aᵢ, centreⱼ) for inputs that are already validated."""
        raise NotImplementedError

    def centres(self, X: Matrix, rows: Indices) -> Matrix:
        """Return what :meth:`block` needs to know of these training rows."""
        return X[rows]

    def diagonal(self, X: Matrix) -> Array:
        """Return K(xᵢ, xᵢ) for each training row."""
        groups = np.array_split(np.arange(X.shape[0]), X.shape[0] // 128 + 1)
        return np.concatenate([self.among(X, rows).diagonal() for rows in groups])

    def among(self, X: Matrix, rows: Indices) -> Array:
        """Return the kernel matrix of these training rows."""
        return self.block(X[rows], self.centres(X, rows))

    def expand(self, A: Matrix, X: Matrix, coef: Array) -> Array:
        """Return Σⱼ coefⱼ K(aᵢ, xⱼ) for each row of A, without holding the whole block."""
        rows = np.flatnonzero(coef)
        if len(rows) == 0:
            return np.zeros(A.shape[0])
        centres, coef = self.centres(X, rows), coef[rows]
        if formula := self._compiled_for(A, centres):
            from svrlib import tiles

            return tiles.expand(formula, dense(A), np.arange(A.shape[0]), dense(centres), coef)
        height = max(TILE_ENTRIES // len(rows), 256)
        parts = (A[start : start + height] for start in range(0, A.shape[0], height))
        return np.concatenate([self.block(part, centres) @ coef for part in parts])

    def formula(self, X: Matrix) -> Formula | None:
        """Return the form in which compiled code can evaluate this kernel on X, if there is one."""
        return None

    def _compiled_for(self, A: Matrix, centres: Matrix) -> Formula | None:
        large = A.shape[0] >= 8 and A.shape[0] * centres.shape[0] >= COMPILED_ENTRIES
        return self.formula(centres) and self.formula(A) if large else None

    @property
    def semidefinite(self) -> bool | None:
        """Whether the kernel is positive semidefinite, or None if only the data can tell."""
        return True


@dataclass(frozen=True)
class Linear(Kernel):
    """K(x, z) = ⟨x, z⟩."""

    def block(self, A: Matrix, centres: Matrix) -> Array:
        return _inner_products(A, centres)


class _Tiled(Kernel):
    """A kernel with a formula. Its large blocks go to compiled code, and the rest to NumPy."""

    def block(self, A: Matrix, centres: Matrix) -> Array:
        if formula := self._compiled_for(A, centres):
            from svrlib import tiles

            return tiles.block(formula, dense(A), dense(centres))
        return self._plain_block(A, centres)

    def _plain_block(self, A: Matrix, centres: Matrix) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class Polynomial(_Tiled):
    """K(x, z) = (gamma ⟨x, z⟩ + coef0) ^ degree."""

    degree: int = 3
    gamma: float = 1.0
    coef0: float = 1.0

    def __post_init__(self) -> None:
        as_whole(self.degree, "degree", least=0)
        as_positive(self.gamma, "gamma")
        as_number(self.coef0, "coef0", "a finite number", np.isfinite)

    def _plain_block(self, A: Matrix, centres: Matrix) -> Array:
        values = _inner_products(A, centres)
        values *= self.gamma
        values += self.coef0
        values **= int(self.degree)
        return values

    def formula(self, X: Matrix) -> Formula | None:
        formula = Formula(PRODUCT, float(self.gamma), float(self.coef0), int(self.degree))
        # With many columns, BLAS is the quicker way to inner products.
        return formula if X.shape[1] <= FEW_COLUMNS else None

    def diagonal(self, X: Matrix) -> Array:
        return (self.gamma * (X * X).sum(axis=1) + self.coef0) ** int(self.degree)

    @property
    def semidefinite(self) -> bool | None:
        return True if self.coef0 >= 0 else None


@dataclass(frozen=True)
class _Radial(_Tiled):
    """K(x, z) = exp(−gamma · distance(x, z))."""

    gamma: float = 1.0
    term: ClassVar[int]

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")

    def _plain_block(self, A: Matrix, centres: Matrix) -> Array:
        if _is_dense(A) and _is_dense(centres):
            metric = "sqeuclidean" if self.term == SQUARED else "cityblock"
            distances = cdist(dense(A), dense(centres), metric)
        else:
            distances = self._sparse_distances(A, centres)
        distances *= -self.gamma
        return np.exp(distances, out=distances)

    def _sparse_distances(self, A: Matrix, centres: Matrix) -> Array:
        raise NotImplementedError

    def formula(self, X: Matrix) -> Formula | None:
        return Formula(self.term, float(self.gamma)) if _is_dense(X) else None

    def diagonal(self, X: Matrix) -> Array:
        return np.ones(X.shape[0])


@dataclass(frozen=True)
class RBF(_Radial):
    """K(x, z) = exp(−gamma ‖x − z‖²)."""

    term = SQUARED

    def _sparse_distances(self, A: Matrix, centres: Matrix) -> Array:
        # ‖x‖² + ‖z‖² − 2⟨x, z⟩ cancels in columns with large values, so those use differences.
        A, centres = sparse.csr_array(A), sparse.csr_array(centres)
        large = np.zeros(A.shape[1], dtype=bool)
        for table in (A, centres):
            large[table.indices[self.gamma * table.data**2 > 1e3]] = True
        direct = 0.0
        if large.any():
            direct = cdist(dense(A[:, large]), dense(centres[:, large]), "sqeuclidean")
            A, centres = A[:, ~large], centres[:, ~large]
        distances = _inner_products(-2 * A, centres)
        distances += (A * A).sum(axis=1)[:, None]
        distances += (centres * centres).sum(axis=1) + direct
        return np.maximum(distances, 0, out=distances)


@dataclass(frozen=True)
class Laplacian(_Radial):
    """K(x, z) = exp(−gamma ‖x − z‖₁)."""

    term = ABSOLUTE

    def _sparse_distances(self, A: Matrix, centres: Matrix) -> Array:
        from sklearn.metrics.pairwise import manhattan_distances

        # It takes 32-bit indices only, to which csr_matrix narrows the parts that it is given.
        tables = (sparse.csr_array(table) for table in (A, centres))
        return manhattan_distances(
            *(sparse.csr_matrix((t.data, t.indices, t.indptr), shape=t.shape) for t in tables)
        )


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """tanh(gamma ⟨x, z⟩ + coef0). It is not positive semidefinite, so no fit is certified."""

    gamma: float = 1.0
    coef0: float = 0.0

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")
        as_number(self.coef0, "coef0", "a finite number", np.isfinite)

    def block(self, A: Matrix, centres: Matrix) -> Array:
        values = _inner_products(A, centres)
        values *= self.gamma
        values += self.coef0
        return np.tanh(values, out=values)

    @property
    def semidefinite(self) -> bool | None:
        return False


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the kernel matrix. To predict, pass K(new rows, training rows)."""

    def block(self, A: Matrix, centres: Matrix) -> Array:
        return dense(A[:, centres])

    def centres(self, X: Matrix, rows: Indices) -> Matrix:
        return rows

    def among(self, X: Matrix, rows: Indices) -> Array:
        return dense(X[np.ix_(rows, rows)])

    def diagonal(self, X: Matrix) -> Array:
        return np.array(X.diagonal())

    def expand(self, A: Matrix, X: Matrix, coef: Array) -> Array:
        rows = np.flatnonzero(coef)
        return A[:, rows] @ coef[rows] if 16 * len(rows) < len(coef) else A @ coef

    @property
    def semidefinite(self) -> bool | None:
        return None


@dataclass(frozen=True)
class Custom(Kernel):
    """A function ``function(A, B)`` that returns the block. Problem wraps a callable in this."""

    function: Callable[[Any, Any], Any]

    def block(self, A: Matrix, centres: Matrix) -> Array:
        values = as_matrix(dense(self.function(A, centres)), "The kernel function's result")
        shape = (A.shape[0], centres.shape[0])
        if values.shape != shape:
            raise ValueError(
                f"The kernel function returned shape {values.shape}, not {shape}. It receives "
                "two tables and must return one value for each pair of their rows."
            )
        return values

    @property
    def semidefinite(self) -> bool | None:
        return None


def dense(matrix: Matrix) -> Array:
    """Return the matrix as an ordinary array."""
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _is_dense(X: Matrix) -> bool:
    return isinstance(X, np.ndarray) or X.shape[1] <= FEW_COLUMNS


def _inner_products(A: Matrix, B: Matrix) -> Array:
    if not (sparse.issparse(A) and sparse.issparse(B)):
        return A @ B.T
    from sklearn.utils.extmath import safe_sparse_dot

    return safe_sparse_dot(A, B.T, dense_output=True)
