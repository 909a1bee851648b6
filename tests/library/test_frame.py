"""What every solver's algorithm is given, and what becomes of its answer."""

import io
import linecache
import warnings
from contextlib import redirect_stdout
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svrlib import Problem, Solution, certify, solve_subgradient
from svrlib.certificate import Certificate
from svrlib.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid
from svrlib.solvers.frame import report, solve_centred, warn_unconverged

X = np.array([[1.0, 5], [2, 3], [4, 4], [9, 0]])
y = np.array([10.0, 13, 11, 18])


def guessing():
    """Return an algorithm with an arbitrary answer, which it keeps as `found`."""

    def guess(problem):
        algorithm.found = Solution.from_dual(problem, np.linspace(-0.5, 0.5, problem.n), n_iter=7)
        return algorithm.found

    algorithm = Mock(side_effect=guess)
    return algorithm


@pytest.mark.parametrize("weights", [[1, 1, 1, 1], [1, 0, 2, 1]])
@pytest.mark.parametrize(
    ("layout", "kernel", "is_centred"),
    [(np.array, Linear(), True), (sparse.csr_array, Linear(), False), (np.array, RBF(0.1), False)],
)
def test_centring_and_dropping_rows_leave_the_residuals_alone(layout, kernel, is_centred, weights):
    problem, algorithm = Problem(layout(X), y, kernel, sample_weight=weights), guessing()
    solution, rows = solve_centred(problem, algorithm), np.flatnonzero(weights)
    inner = algorithm.found.problem
    assert inner.y == pytest.approx(y[rows] - np.median(y[rows]))
    assert inner.X @ np.eye(2) == pytest.approx(X[rows] - is_centred * X[rows].mean(axis=0))
    assert (solution.problem, solution.n_iter) == (problem, 7)
    assert solution.residuals[rows] == pytest.approx(algorithm.found.residuals)
    assert solution.fitted == pytest.approx(solution.predict(X))
    assert np.array_equal(solution.dual[rows], algorithm.found.dual)
    assert set(solution.support) <= set(rows)
    assert vars(solution.certificate) == pytest.approx(vars(certify(problem, solution)))


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize(("shift", "is_reused"), [(0, True), (1e6, False), (-1e6, False)])
def test_the_certificate_is_reused_unless_the_shift_of_y_rounds(shift, is_reused, scale):
    algorithm = guessing()
    problem = Problem(X, (y + shift) * scale, RBF(), epsilon=0)
    solution = solve_centred(problem, algorithm)
    assert solution.kernel_part is algorithm.found.kernel_part
    assert (solution.certificate is algorithm.found.certificate) == is_reused


def test_an_indefinite_kernel_is_not_certified():
    assert "certificate" not in vars(solve_centred(Problem(X, y, Sigmoid()), guessing()))


@pytest.mark.parametrize(
    ("y", "epsilon"), [([1, 2, 5, 100], 2), ([1, 2, 5, 100], 3), ([0.7, 0.8, 0.9, 100], 0.1)]
)
def test_a_tube_that_holds_every_y_gives_their_midpoint(y, epsilon):
    problem, algorithm = Problem(X, y, epsilon=epsilon, sample_weight=[1, 5, 1, 0]), guessing()

    def solver():
        return solve_centred(problem, algorithm)

    with pytest.warns(UserWarning, match=f"half their range is {(y[2] - y[0]) / 2:g}") as caught:
        solution = solver()
    assert solution.fitted == pytest.approx([(y[0] + y[2]) / 2] * 4)
    assert not algorithm.called
    assert "= solver()" in linecache.getline(caught[0].filename, caught[0].lineno)


@pytest.mark.parametrize("nu", [None, 0.5])
def test_a_constant_y_is_fitted_in_silence(nu):
    algorithm = guessing()
    with warnings.catch_warnings(action="error"):
        assert solve_centred(Problem(X, [3] * 4, nu=nu), algorithm).fitted.tolist() == [3] * 4
    assert not algorithm.called


@pytest.mark.parametrize("settings", [{"epsilon": 4 - 1e-9}, {"epsilon": 100, "nu": 0.5}])
def test_a_narrower_tube_or_nu_needs_the_algorithm(settings):
    assert solve_centred(Problem(X, y, **settings), guessing()).n_iter == 7


@pytest.mark.parametrize("C", [1e-3, 1e3])
def test_kernel_values_whose_rounding_exceeds_the_spread_are_refused(C):
    limit = y.std() / (C * np.finfo(float).eps)
    problem = Problem(0.9 * limit * np.eye(4), y, Precomputed(), C=C)
    assert solve_centred(problem, guessing()).n_iter == 7
    with pytest.raises(ValueError, match="too large for float64"):
        solve_centred(problem.with_(X=np.diag([1, 1, 1.1 * limit, 1])), guessing())


def test_a_hard_tube_is_refused_only_when_the_kernel_overflows():
    problem = Problem(X, y, Polynomial(20), C=np.inf)
    assert solve_centred(problem, guessing()).n_iter == 7
    with warnings.catch_warnings(action="error"), pytest.raises(ValueError, match="reach inf"):
        solve_centred(problem.with_(kernel=Polynomial(500)), guessing())


def test_the_warning_gives_the_accuracy_reached():
    words = "Mine stopped at a relative duality gap of 2.5e-01 and a KKT violation of 3.0e-02. Go"
    with pytest.warns(ConvergenceWarning, match=words):
        warn_unconverged("Mine", Certificate(primal=4, dual=3, gap=0.25, kkt=0.03), "Go on.")


def test_a_shortfall_is_reported_at_the_callers_line():
    with pytest.warns(ConvergenceWarning) as caught:
        solve_subgradient(Problem([0, 1, 2, 4], [0, 3, 1, 5]), max_iter=1)
    assert caught[0].filename == __file__


def test_progress_reaches_a_buffered_stream_at_once():
    log = io.TextIOWrapper(io.BytesIO())
    with redirect_stdout(log):
        report(1200, 0.25, "so far")
    assert log.buffer.getvalue().strip() == b"step 1,200: KKT violation 2.5e-01 so far"


@pytest.mark.parametrize("heavy, refused", [(5, False), (6, True)])
def test_weights_too_large_to_resolve_are_refused_only_if_most_rows_have_them(heavy, refused):
    weights = np.where(np.arange(10) < heavy, 1e20, 1.0)
    problem = Problem(np.arange(10), np.arange(10), RBF(), sample_weight=weights)
    with pytest.raises(ValueError if refused else InterruptedError):
        solve_centred(problem, Mock(side_effect=InterruptedError))


def test_the_algorithm_sees_a_hard_tube_without_its_weights():
    algorithm = Mock(side_effect=InterruptedError)
    with pytest.raises(InterruptedError):
        solve_centred(
            Problem([0, 1, 2], [0, 1, 2], C=np.inf, sample_weight=[9, 0, 1e-30]), algorithm
        )
    assert list(algorithm.call_args.args[0].sample_weight) == [1, 1]
