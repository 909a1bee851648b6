"""The SVR problem: its data, its parameters and its primal objective.

    minimise    ½‖w‖² + C Σ sᵢ L_ε(yᵢ − ⟨w, φ(xᵢ)⟩ − b)    over w and b,

where sᵢ are the sample weights. In ν-SVR, ε is a variable too, and C ν ε Σ sᵢ is added.
"""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import linalg

from svrlib.inputs import (
    Array,
    Indices,
    Matrix,
    as_matrix,
    as_number,
    as_positive,
    as_vector,
    as_weights,
)
from svrlib.kernels import Custom, Kernel, Linear, Precomputed

# A kernel matrix with more rows than this is tested for definiteness in blocks of this size.
DEFINITENESS_BLOCK = 2000


def epsilon_loss(residuals: Any, epsilon: float) -> Array:
    """Return the loss ``max(0, |r| − ε)`` for each residual."""
    return np.maximum(np.abs(residuals) - epsilon, 0.0)


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """An SVR problem. It keeps its own copy of the data.

    Args:
        X: Features, of shape (n, d): an array, list, DataFrame or sparse matrix.
        y: Targets, of shape (n,).
        kernel: A kernel from :mod:`svrlib.kernels`, or a function of two tables.
        C: The price of a unit of slack. ``np.inf`` gives the hard tube.
        epsilon: The half-width of the tube, in the units of y.
        sample_weight: A factor on C for each row. A weight of 2 acts as a repeated row.
        nu: If given, the problem is ν-SVR, which chooses ε itself and ignores ``epsilon``.
    """

    X: Matrix
    y: Array
    kernel: Kernel = Linear()
    _: KW_ONLY
    C: float = 1.0
    epsilon: float = 0.1
    sample_weight: Any = None
    nu: float | None = None
    columns: tuple[str, ...] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._validate({"X"})

    def _validate(self, names: Collection[str]) -> None:
        """Check these arguments, and replace each by its float64 copy."""
        if "X" in names:
            vars(self).update(columns=_column_names(self.X), X=as_matrix(self.X, "X"))
        X = self.X
        if "X" in names or "y" in names:
            vars(self)["y"] = as_vector(self.y, "y", X.shape[0])
        if "X" in names or "sample_weight" in names:
            vars(self)["sample_weight"] = as_weights(self.sample_weight, X.shape[0])
        vars(self).update(
            kernel=_as_kernel(self.kernel),
            C=as_number(self.C, "C", "a positive number", lambda v: v > 0),
            epsilon=as_number(
                self.epsilon, "epsilon", "a finite number ≥ 0", lambda v: 0 <= v < np.inf
            ),
        )
        if self.nu is not None:
            as_number(self.nu, "nu", "a number in (0, 1]", lambda v: 0 < v <= 1)
            as_positive(self.C, "With nu, C")
        if isinstance(self.kernel, Precomputed) and X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed kernel matrix must be square, but X is {X.shape}.")

    @classmethod
    def penalised(
        cls,
        X: Any,
        y: Any,
        kernel: Kernel = Linear(),  # noqa: B008 (kernels are immutable)
        *,
        lam: float,
        epsilon: float = 0.1,
        sample_weight: Any = None,
    ) -> Self:
        """Minimise the mean loss plus λ‖w‖², which is the problem with C = 1/(2nλ).

        With sample weights the mean is weighted, and n is the sum of the weights.
        """
        problem = cls(X, y, kernel, epsilon=epsilon, sample_weight=sample_weight)
        return problem.with_(C=1 / (2 * problem.total_weight * as_positive(lam, "lam")))

    def with_(self, **changes: Any) -> Self:
        """Return the same problem with some arguments changed, as in ``with_(C=10)``.

        The two share the data that is unchanged, and what is known of its kernel matrix.
        """
        arguments = {"X", "y", "kernel", "C", "epsilon", "sample_weight", "nu"}
        if unknown := changes.keys() - arguments:
            raise TypeError(f"A Problem has no argument {min(unknown)!r}.")
        kept = arguments | {"columns"}
        if changes.keys().isdisjoint({"X", "kernel", "sample_weight"}):
            kept |= {"active", "_convexity"}
        changed = object.__new__(type(self))
        vars(changed).update({name: getattr(self, name) for name in kept}, **changes)
        changed._validate(changes)
        return changed

    def subset(self, rows: Indices) -> Self:
        """Return the problem on these rows alone."""
        precomputed = isinstance(self.kernel, Precomputed)
        X = self.kernel.among(self.X, rows) if precomputed else self.X[rows]
        smaller = self.with_(X=X, y=self.y[rows], sample_weight=self.sample_weight[rows])
        vars(smaller)["columns"] = None if precomputed else self.columns
        return smaller

    def __repr__(self) -> str:
        tube = f"epsilon={self.epsilon:g}" if self.nu is None else f"nu={self.nu:g}"
        return f"Problem({self.n} rows, kernel={self.kernel}, C={self.C:g}, {tube})"

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.y)

    @property
    def total_weight(self) -> float:
        """The sum of the sample weights, which is n when there are none."""
        return float(self.sample_weight.sum())

    @property
    def lam(self) -> float:
        """The λ of the penalised form, 1/(2nC)."""
        return 1 / (2 * self.total_weight * self.C)

    @property
    def is_hard(self) -> bool:
        """Whether no slack is allowed."""
        return np.inf == self.C

    @cached_property
    def active(self) -> Indices:
        """The rows with a positive weight."""
        return np.flatnonzero(self.sample_weight)

    @cached_property
    def bounds(self) -> Array:
        """The bound C sᵢ on each ``|βᵢ|``."""
        return np.where(self.sample_weight > 0, self.C, 0.0) * self.sample_weight

    @property
    def budget(self) -> float:
        """The bound on Σ|βᵢ|: C ν n in ν-SVR, and otherwise infinite."""
        return np.inf if self.nu is None else self.C * self.nu * self.total_weight

    @cached_property
    def spread(self) -> float:
        """The standard deviation of y, to which tolerances refer. It is 1 for a constant y."""
        y = self.y[self.active]
        return float(np.std(y - y[0])) or 1.0

    @cached_property
    def kernel_size(self) -> float:
        """The largest ``|K(xᵢ, xᵢ)|``, which bounds every entry of a semidefinite K."""
        return np.abs(self.kernel.diagonal(self.X)).max()

    @cached_property
    def _convexity(self) -> list[bool]:
        """Holds the verdict once there is one. Problems with the same kernel matrix share it."""
        return []

    @property
    def is_convex(self) -> bool:
        """False if the kernel matrix is found to be asymmetric or indefinite."""
        if not self._convexity:
            self._convexity.append(self._test_convexity())
        return self._convexity[0]

    def _test_convexity(self) -> bool:
        if self.kernel.semidefinite is not None:
            return self.kernel.semidefinite
        rows = np.random.default_rng(0).permutation(self.active)
        groups = np.array_split(rows, -(-len(rows) // DEFINITENESS_BLOCK))
        return all(_is_semidefinite(self.kernel.among(self.X, group)) for group in groups)

    def require_convex(self) -> None:
        """Raise a ValueError unless the problem is convex."""
        if not self.is_convex:
            raise ValueError(
                "The kernel matrix is not symmetric and positive semidefinite, so the problem "
                "is not convex and no fit can be certified."
            )

    def as_inputs(self, X: Any) -> Matrix:
        """Validate new rows against the training data."""
        names = _column_names(X)
        if names and self.columns and names != self.columns:
            raise ValueError(f"X has columns {names}, but the training data had {self.columns}.")
        X = as_matrix(X, "X")
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns, but {self.X.shape[1]} are expected.")
        return X

    def objective(self, squared_norm: float, residuals: Array, epsilon: float) -> float:
        """Return the primal objective from ‖w‖² and the residuals.

        For the hard tube this is ½‖w‖², whether or not the tube holds the data.
        """
        if self.is_hard:
            return squared_norm / 2
        width_cost = 0.0 if self.nu is None else self.budget * epsilon
        return float(squared_norm / 2 + self.bounds @ epsilon_loss(residuals, epsilon) + width_cost)

    def best_tube(self, offsets: Array) -> tuple[float, float]:
        """Return the b and ε that minimise the objective, given offsets yᵢ − ⟨w, φ(xᵢ)⟩.

        Where a whole interval is optimal, its midpoint is taken.
        """
        offsets, weights = offsets[self.active], self.sample_weight[self.active]
        if self.is_hard:
            return float(offsets.max() + offsets.min()) / 2, self.epsilon
        if self.nu is None:
            kinks = np.concatenate([offsets - self.epsilon, offsets + self.epsilon])
            return _quantile(kinks, np.concatenate([weights, weights]), 0.5), self.epsilon
        lower = _quantile(offsets, weights, self.nu / 2)
        upper = -_quantile(-offsets, weights, self.nu / 2)
        return (upper + lower) / 2, max(upper - lower, 0.0) / 2


def _quantile(values: Array, weights: Array, level: float) -> float:
    """Return the weighted quantile, midway between two values when both qualify."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    # The margin recognises a tie that rounding in the sums has broken.
    ends = np.searchsorted(below, level * below[-1] * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[ends]].mean())


def _is_semidefinite(K: Array) -> bool:
    """Test K, allowing for as much error as rounding it to float32 could cause."""
    allowance = 1e-7 * np.linalg.norm(K) + np.finfo(float).tiny
    if np.abs(K - K.T).max() > 10 * allowance:
        return False
    return linalg.lapack.dpotrf(K + allowance * np.eye(len(K)))[1] == 0


def _as_kernel(kernel: Any) -> Kernel:
    if isinstance(kernel, Kernel):
        return kernel
    if callable(kernel) and not isinstance(kernel, type):
        return Custom(kernel)
    raise ValueError(
        f"kernel must be one from svrlib.kernels, such as RBF(gamma=1.0), or a function, "
        f"not {kernel!r}."
    )


def _column_names(X: Any) -> tuple[str, ...] | None:
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None
