"""Turn what a user passes into float64 arrays, or say what is wrong with it."""

from collections.abc import Callable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Matrix: TypeAlias = Any  # a float64 array or a CSR matrix, one row for each observation


def as_matrix(values: Any, name: str) -> Matrix:
    """Return a table of features. A one-dimensional input is a single feature."""
    if sparse.issparse(values):
        matrix = sparse.csr_array(values, copy=True)
        matrix.sum_duplicates()
        matrix.data = _as_finite(matrix.data, name)
    else:
        matrix = _as_finite(values, name)
    if matrix.ndim < 2:
        matrix = matrix.reshape(-1, 1)
    if matrix.ndim > 2:
        raise ValueError(f"{name} must have rows and columns only, but has shape {matrix.shape}.")
    if 0 in matrix.shape:
        raise ValueError(f"{name} is empty: it has shape {matrix.shape}.")
    return matrix


def as_vector(values: Any, name: str, length: int) -> Array:
    """Return one number for each of ``length`` rows. A single column is accepted."""
    vector = _as_finite(values, name)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1:
        raise ValueError(f"{name} must hold one number for each row, but has shape {vector.shape}.")
    if len(vector) != length:
        raise ValueError(f"{name} has {len(vector)} values, but X has {length} rows.")
    return vector


def as_weights(values: Any, length: int) -> Array:
    """Return sample weights, which are all one when ``values`` is None."""
    if values is None:
        return np.ones(length)
    weights = as_vector(values, "sample_weight", length)
    if weights.min() < 0:
        raise ValueError(f"sample_weight is negative in row {weights.argmin()}.")
    if not weights.any():
        raise ValueError("sample_weight is zero in every row: at least one must be non-zero.")
    return weights


def as_number(value: Any, name: str, wanted: str, holds: Callable[[float], bool]) -> float:
    """Return a scalar parameter that passes the test ``holds``, described by ``wanted``."""
    if not isinstance(value, Real) or not holds(float(value)):
        raise ValueError(f"{name} must be {wanted}, not {value!r}.")
    return float(value)


def as_positive(value: Any, name: str) -> float:
    """Return a scalar parameter that is positive and finite."""
    return as_number(value, name, "a positive, finite number", lambda v: 0 < v < np.inf)


def as_whole(value: Any, name: str, least: int) -> int:
    """Return a scalar parameter that is a whole number, and at least ``least``."""
    wanted = f"a whole number ≥ {least}"
    return int(as_number(value, name, wanted, lambda v: v >= least and v % 1 == 0))


def _as_finite(values: Any, name: str) -> Array:
    """Return a float64 copy, so that later changes to the caller's data change nothing."""
    if hasattr(values, "columns"):
        unusable = [column for column, dtype in values.dtypes.items() if dtype.kind not in "biuf"]
        for column in unusable:
            _as_finite(values[column], f"Column {column!r} of {name}")
        values = values.to_numpy(dtype=np.float64, na_value=np.nan)
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values. Drop or impute them first.")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        array = np.array(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers only: {error}.") from None
    if not np.isfinite(array).all():
        cause = "NaN (missing values)" if np.isnan(array).any() else "infinity"
        raise ValueError(f"{name} contains {cause}. Drop or impute those rows first.")
    return array
