"""What surrounds a cvxpy model: its units, the retry, and the verdict on its answer."""

from unittest.mock import Mock

import cvxpy as cp
import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from svrlib import InfeasibleTubeError, Problem, solve_dual, solve_primal
from svrlib.datasets import load_sine
from svrlib.kernels import RBF, Linear, Precomputed
from svrlib.solvers import conic
from svrlib.solvers.conic import Estimate, run_clarabel, solve_conic

# With K = I and ε = 0, the optimum is β = y, clipped to ±C.
PAIR = Problem(np.eye(2), [-1, 1], Precomputed(), C=4, epsilon=0)


@pytest.fixture(autouse=True)
def unpolished(monkeypatch):
    monkeypatch.setattr(conic, "polish", lambda rough, tolerance: rough)


def answering(*shares):
    """Return a model for PAIR whose answers, in turn, are these shares of the optimum."""
    answers = iter(shares)

    def model(data):
        share = next(answers, None)
        best = data.y / np.sum(data.features**2, axis=1)
        return None if share is None else Estimate(share * best, None)

    return Mock(side_effect=model)


def data_given(problem):
    model = Mock(return_value=None)
    with pytest.raises(ValueError, match="ill-conditioned"):
        solve_conic(problem, model)
    return [call.args[0] for call in model.call_args_list]


@pytest.mark.parametrize("C", [1e-6, 1e6, np.inf])
@pytest.mark.parametrize(("y_unit", "k_unit"), [(1e-6, 1), (1, 1e8)])
def test_the_model_sees_the_same_numbers_in_any_units(C, y_unit, k_unit):
    K = RBF()([0, 1, 2])
    problem = Problem(K, [0, 3, 1], Precomputed(), C=C, epsilon=0.5)
    moved = problem.with_(X=K * k_unit, y=problem.y * y_unit, C=C * y_unit / k_unit)
    first = data_given(problem)[0]
    second = data_given(moved.with_(epsilon=0.5 * y_unit))[0]
    for name, value in first._asdict().items():
        assert value is None or np.allclose(getattr(second, name), value, atol=0)


@pytest.mark.parametrize(("C", "bound", "diagonal"), [(1e-4, 1, 1e-4), (1e4, 100, 100)])
def test_a_large_c_is_shared_between_the_bound_and_k(C, bound, diagonal):
    data = data_given(PAIR.with_(C=C))[0]
    assert np.allclose(data.C, bound)
    assert np.allclose(data.gram, diagonal * np.eye(2))


def test_with_nu_the_model_has_a_budget_and_no_width():
    data = data_given(PAIR.with_(nu=0.25, epsilon=0.5))[0]
    assert (data.epsilon, data.budget) == (0, pytest.approx(0.25 * data.C.sum()))


def test_retries_use_the_factor_with_a_larger_unit_or_more_regularisation():
    first, second, third = data_given(PAIR)
    assert first.gram is not None and second.gram is None and third.gram is None
    assert np.all(10 * second.C < first.C)
    assert third.regularisation > 10 * second.regularisation


@pytest.mark.parametrize("attempt", conic.ATTEMPTS)
@pytest.mark.parametrize("solver", [solve_primal, solve_dual])
def test_any_one_attempt_solves_an_ordinary_problem(solver, attempt, monkeypatch):
    monkeypatch.setattr(conic, "ATTEMPTS", [attempt])
    assert solver(Problem(*load_sine(), RBF(), C=100)).certificate.gap <= 1e-7


def test_a_kernel_of_zeros_has_finite_units():
    assert np.isfinite(data_given(Problem([0, 0], [0, 1], Linear()))[0].C).all()


@pytest.mark.parametrize("shares", [[1], [None, 1], [1 - 1e-6, 1]])
def test_the_first_certified_answer_is_returned(shares):
    model = answering(*shares)
    solution = solve_conic(PAIR, model)
    assert solution.converged
    assert solution.dual == pytest.approx([-1, 1], rel=1e-12)
    assert model.call_count == len(shares)


@pytest.mark.parametrize("shares", [[0.9, 0.5], [0.5, 0.9], [0.9, None], [None, 0.9]])
def test_the_best_shortfall_is_returned_with_a_warning(shares):
    with pytest.warns(ConvergenceWarning, match="Clarabel stopped"):
        solution = solve_conic(PAIR, answering(*shares))
    assert not solution.converged
    assert solution.dual == pytest.approx([-0.9, 0.9])


def test_a_fit_that_leaves_a_hard_tube_is_never_returned():
    with pytest.raises(ValueError, match="ill-conditioned"):
        solve_conic(PAIR.with_(C=np.inf), answering(0.9, 0.5))


def test_an_infeasible_tube_is_not_retried():
    model = Mock(return_value=None)
    with pytest.raises(InfeasibleTubeError):
        solve_conic(Problem([0, 0], [0, 1], C=np.inf), model)
    assert model.call_count == 1


def test_only_a_program_with_a_point_counts_as_solved():
    x = cp.Variable()
    assert run_clarabel(cp.Problem(cp.Minimize(x), [x >= 2]), 1e-8)
    assert x.value == pytest.approx(2, abs=1e-10)
    assert not run_clarabel(cp.Problem(cp.Minimize(x), [x >= 2, x <= 1]), 1e-8)
    assert not run_clarabel(Mock(**{"solve.side_effect": cp.SolverError}), 1e-8)
