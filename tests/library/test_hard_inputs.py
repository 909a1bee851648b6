"""Inputs that break other SVR libraries, crossed with every solver."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from svrlib import Problem, certify, solve, solve_dual, solve_primal, solve_subgradient
from svrlib.kernels import RBF, Laplacian, Linear, Polynomial, Precomputed

rng = np.random.default_rng(0)
x = rng.uniform(-3, 3, (200, 1))
WAVE = Problem(x, np.sin(2 * x[:, 0]) + rng.normal(0, 0.2, 200), RBF(1.0))
x = rng.normal(size=(100, 3))
PLANE = Problem(x, x @ [1, -2, 0.5] + rng.normal(0, 0.3, 100))

EXACT = {"primal": solve_primal, "dual": solve_dual, "fast": partial(solve, tol=1e-9)}
exact = pytest.mark.parametrize("solver", EXACT.values(), ids=EXACT)
every = pytest.mark.parametrize(
    "solver", [*EXACT.values(), solve_subgradient], ids=[*EXACT, "subgradient"]
)
both_shapes = pytest.mark.parametrize("problem", [WAVE, PLANE], ids=["wave", "plane"])


def assert_same(solver, actual, expected):
    np.testing.assert_allclose(actual, expected, atol=0.03 if solver is solve_subgradient else 1e-5)


@exact
@pytest.mark.parametrize("factor", [1e-4, 1e4])
def test_one_column_on_another_scale(solver, factor):
    problem = PLANE.with_(X=PLANE.X * [factor, 1, 1])
    assert certify(problem, solver(problem)).gap <= 1e-7


@exact
@both_shapes
@pytest.mark.parametrize("nu", [None, 0.5])
def test_weights_that_decay_to_next_to_nothing(solver, problem, nu):
    weights = np.exp(-np.arange(problem.n) / 2)
    decayed = problem.with_(sample_weight=weights, nu=nu)
    found, recent = solver(decayed), solver(decayed.subset(np.arange(50)))
    assert found.converged
    assert_same(solver, found.fitted, recent.predict(problem.X))


@every
def test_features_far_from_the_origin(solver):
    moved = solver(PLANE.with_(X=PLANE.X + 1e4))
    assert_same(solver, moved.predict(PLANE.X + 1e4), solve_dual(PLANE).fitted)


@every
def test_unix_time(solver):
    seconds = np.round((WAVE.X + 3) * 100)
    problem = WAVE.with_(X=seconds, kernel=RBF(1e-4))
    moved = solver(problem.with_(X=seconds + 1.7e9))
    assert_same(solver, moved.predict(seconds + 1.7e9), solve_dual(problem).fitted)


@every
@both_shapes
@pytest.mark.parametrize("factor", [1e-4, 1e6])
def test_the_fit_scales_with_y_c_and_epsilon(solver, problem, factor):
    scaled = solver(problem.with_(y=problem.y * factor, C=factor, epsilon=0.1 * factor))
    assert_same(solver, scaled.fitted / factor, solve_dual(problem).fitted)


@every
@both_shapes
def test_y_far_from_the_origin(solver, problem):
    moved = solver(problem.with_(y=problem.y + 1e9))
    assert_same(solver, moved.fitted - 1e9, solve_dual(problem).fitted)


@every
def test_a_tube_wider_than_y(solver):
    with pytest.warns(UserWarning, match="constant, because a tube with epsilon=5"):
        solution = solver(WAVE.with_(epsilon=5.0))
    np.testing.assert_allclose(solution.predict([[0], [9]]), (WAVE.y.max() + WAVE.y.min()) / 2)


@exact
@both_shapes
def test_large_c(solver, problem):
    problem = problem.with_(C=1e4)
    assert certify(problem, solver(problem)).gap <= 1e-9


@exact
@pytest.mark.parametrize(
    "problem",
    [
        WAVE,
        PLANE,
        WAVE.with_(X=RBF(1.0)(WAVE.X), kernel=Precomputed()),
        WAVE.with_(kernel=lambda A, B: RBF(1.0)(A, B)),
    ],
    ids=["rbf", "linear", "precomputed", "callable"],
)
def test_zero_weights_keep_the_callers_row_numbers(solver, problem):
    solution = solver(problem.with_(sample_weight=np.arange(problem.n) >= 50))
    rest = solve_dual(problem.subset(np.arange(50, problem.n)))
    assert solution.support.tolist() == (rest.support + 50).tolist()
    assert_same(solver, solution.predict(problem.X)[50:], rest.fitted)


@every
@both_shapes
def test_integer_weights_act_as_repeated_rows(solver, problem):
    counts = np.arange(problem.n) % 3
    repeated = solve_dual(problem.subset(np.repeat(np.arange(problem.n), counts)))
    weighted = solver(problem.with_(sample_weight=counts))
    assert_same(solver, weighted.fitted, repeated.predict(problem.X))


@every
def test_every_row_three_times(solver):
    tripled = solver(PLANE.subset(np.tile(np.arange(100), 3)))
    assert_same(solver, tripled.predict(PLANE.X), solve_dual(PLANE.with_(C=3.0)).fitted)


@every
def test_the_intercept_is_the_midpoint_when_it_is_not_unique(solver):
    solution = solver(Problem([0, 1, 2, 3], [0, 1, 5, 20], C=1e-6))
    assert solution.intercept == pytest.approx(3, abs=1e-4)


@every
def test_enormous_kernel_values_are_refused(solver):
    with pytest.raises(ValueError, match="Standardise X"):
        solver(PLANE.with_(X=PLANE.X * 100, kernel=Polynomial(10)))


@exact
@both_shapes
def test_a_hard_tube_that_cannot_hold_the_data(solver, problem):
    with pytest.raises(ValueError, match="hard tube"):
        solver(problem.with_(C=np.inf))


@every
@pytest.mark.parametrize("targets", [[7.0], [7.0, 7.0, 7.0]])
def test_one_row_or_constant_y(solver, targets):
    problem = Problem(np.arange(len(targets)), targets, RBF(), epsilon=0.0)
    solution = solver(problem)
    assert solution.predict([-1, 4]).tolist() == [7, 7]
    assert certify(problem, solution).gap == 0


@exact
@pytest.mark.parametrize("kernel", [Linear(), RBF(0.01)])
def test_more_columns_than_rows_and_no_tube(solver, kernel):
    wide = np.random.default_rng(1).normal(size=(15, 60))
    problem = Problem(wide, wide[:, 0], kernel, epsilon=0.0)
    assert certify(problem, solver(problem)).gap <= 1e-7


@exact
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 0.1), RBF(0.1), Laplacian(0.1)])
@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(int),
        lambda X: X.astype(np.float32),
        lambda X: np.broadcast_to(X, X.shape),
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        sparse.coo_matrix,
    ],
    ids=["int", "float32", "read-only", "fortran", "list", "DataFrame", "sparse"],
)
def test_other_containers(solver, kernel, convert):
    X, y = np.round(PLANE.X[:30]), PLANE.y[:30]
    solution = solver(Problem(convert(X), y[:, None], kernel))
    expected = solve_dual(Problem(X, y, kernel)).fitted
    assert_same(solver, solution.predict(convert(X)), expected)
    assert_same(solver, solution.predict(X), expected)
