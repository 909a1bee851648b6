from itertools import chain, repeat

import numpy as np
import pytest
from scipy import sparse

from svrlib import InfeasibleTubeError, Problem, certify, least_feasible_epsilon, solve_primal
from svrlib.certificate import Certificate
from svrlib.datasets import load_sine
from svrlib.kernels import RBF, Linear
from svrlib.solvers import fast, linear
from svrlib.solvers.frame import solve_centred
from svrlib.solvers.linear import solve_linear, suits
from tests.library.random_problems import random_problem


def solve(problem, tol=1e-9, **options):
    return solve_centred(problem, lambda centred: solve_linear(centred, tol, **options))


def certified(problem, tol=1e-9):
    solution = solve(problem, tol)
    certificate = certify(problem, solution)
    assert solution.converged
    assert certificate.gap <= tol
    assert certificate.kkt <= tol * problem.spread
    return solution


def plane(n=100):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3))
    return X, X @ [1, -2, 0.5] + 0.3 * rng.normal(size=n)


def words(n, d):
    rng = np.random.default_rng(1)
    X = sparse.random_array((n, d), density=10 / d, random_state=rng, format="csr")
    return X, X @ rng.normal(size=d) + 0.3 * rng.normal(size=n)


@pytest.mark.filterwarnings("ignore:The fit is a constant")
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_random_problems_are_certified(layout):
    problems = [p for p in map(random_problem, range(400)) if p.kernel == Linear()]
    assert len(problems) > 40
    for problem in problems:
        certified(problem.with_(X=layout(problem.X)))


@pytest.mark.parametrize("options", [{}, {"nu": 0.3}, {"epsilon": 0}, {"C": np.inf, "epsilon": 1}])
def test_agrees_with_the_cvxpy_primal(options):
    problem = Problem(*plane(), sample_weight=np.arange(100) % 3, **options)
    ours, theirs = certified(problem), solve_primal(problem)
    np.testing.assert_allclose(ours.fitted, theirs.fitted, atol=1e-6)
    np.testing.assert_array_equal(ours.support, theirs.support)


@pytest.mark.parametrize(("C", "support", "free"), [(10, 19, 2), (0.001, 42, 0)])
def test_multipliers_are_exactly_at_their_bounds(C, support, free):
    solution = certified(Problem(*load_sine(), C=C, epsilon=0.5))
    assert (len(solution.support), len(solution.free)) == (support, free)


@pytest.mark.parametrize("scales", [[1e4, 1, 1], [1e6, 1, 1e-6]])
@pytest.mark.parametrize("nu", [None, 0.05])
def test_badly_scaled_columns_take_no_more_steps(scales, nu):
    X, y = plane()
    plain = certified(Problem(X, y, nu=nu))
    assert certified(Problem(X * scales, y, nu=nu), 1e-6).n_iter <= 2 * plain.n_iter


@pytest.mark.parametrize("d", [3, 120])
def test_even_a_rough_fit_is_the_expansion_of_a_feasible_dual_point(d):
    X, y = words(300, max(d, 10))
    X = X.toarray()[:, :d] * np.logspace(0, 3, d)
    solution = certified(Problem(X, y), 1e-2)
    np.testing.assert_allclose(X.T @ solution.dual, solution.w, atol=1e-9)
    assert abs(solution.dual.sum()) < 1e-12


def test_a_point_is_certified_only_at_the_minimum_of_its_round(monkeypatch):
    slopes, dual = [], linear.RoundedLoss.dual
    monkeypatch.setattr(
        linear.RoundedLoss, "dual", lambda s: slopes.extend(s.downhill()[0]) or dual(s)
    )
    X, y = words(200, 40)
    for C in (1, 10, 100):
        solve(Problem(X.toarray(), y, C=C), tol=0.5)
    np.testing.assert_allclose(slopes, 0, atol=1e-11)


def test_collinear_columns_at_a_large_c():
    X, y = plane(2000)
    X = np.hstack([X, X[:, :1], X[:, :1] + 1e-7 * X[::-1, 1:2], X.sum(axis=1, keepdims=True)])
    assert certified(Problem(X, y, C=1e3)).n_iter < 100


@pytest.mark.parametrize("options", [{}, {"nu": 0.4}, {"C": np.inf}])
def test_sparse_data_too_wide_to_densify(options):
    solution = certified(Problem(*words(300, 200_000), **options), 1e-7)
    assert solution.w.shape == (200_000,)


def test_empty_columns_change_nothing(monkeypatch):
    X, y = words(100, 150)
    hashed = sparse.csr_array((X.data, 7 * X.indices + 3 * 10**3, X.indptr), shape=(100, 10**4))
    widths, descend = [], linear.descend
    monkeypatch.setattr(
        linear, "descend", lambda p, *point: widths.append(p.X.shape[1]) or descend(p, *point)
    )
    plain, padded = certified(Problem(X, y)), certified(Problem(hashed, y))
    np.testing.assert_allclose(padded.w[3000:4050:7], plain.w, atol=1e-7)
    assert max(widths) == 150


@pytest.mark.parametrize("entries", [0, 1])
def test_a_sparse_table_with_next_to_nothing_in_it(entries):
    X = sparse.csr_array(([1.0] * entries, ([0] * entries, [7] * entries)), shape=(3, 200))
    assert certified(Problem(X, [5, 1, 2])).w[7] == pytest.approx(entries)


def test_wide_sparse_data_needs_no_newton_step(monkeypatch):
    monkeypatch.delattr(linear.RoundedLoss, "minimise")
    problem = Problem(*words(100, 500))
    assert certified(problem, 1e-3).n_iter < certified(problem, 1e-9).n_iter < 25


@pytest.mark.parametrize(("tol", "most"), [(1e-3, 18), (1e-9, 30)])
@pytest.mark.parametrize("scale", [1e-6, 1.0, 1e6])
def test_few_steps_are_taken_in_any_units(scale, tol, most):
    X, y = plane(500)
    assert certified(Problem(X, scale * y, C=scale, epsilon=scale / 10), tol).n_iter <= most


@pytest.mark.parametrize("data", [plane(), words(100, 500)])
def test_only_promising_points_are_certified(monkeypatch, data):
    tried, meets = [], linear.Solution.meets
    monkeypatch.setattr(linear.Solution, "meets", lambda s, tol: tried.append(s) or meets(s, tol))
    solve(Problem(*data))
    assert len(tried) <= 4


@pytest.mark.parametrize("d", [150, 1500])
def test_one_large_column_among_sparse_ones(d):
    X, y = words(200, d)
    heavy = 1e4 * np.random.default_rng(2).normal(3, size=(200, 1))
    certified(Problem(sparse.hstack([X, heavy]), y), 1e-5)


def test_an_infeasible_hard_tube_names_the_least_epsilon():
    problem = Problem(*plane(), C=np.inf, epsilon=0.1)
    with pytest.raises(InfeasibleTubeError) as caught:
        solve(problem)
    assert caught.value.least_epsilon == pytest.approx(least_feasible_epsilon(problem))


@pytest.mark.parametrize("data", [plane(), words(100, 500)])
def test_max_iter_stops_it(data):
    solution = solve(Problem(*data), max_iter=2)
    assert (solution.n_iter, solution.converged) == (2, False)


def test_an_impossible_tolerance_ends_with_the_best_point():
    problem = Problem(*plane())
    solution = solve(problem, tol=1e-30)
    assert not solution.converged
    assert certify(problem, solution).gap < 1e-12
    assert solution.n_iter < solve(problem).n_iter + 25


@pytest.mark.parametrize(("gap", "kkt"), [(0.2, 0.1), (0.1, 0.2)])
def test_the_best_point_is_the_nearest_to_both_tolerances(monkeypatch, gap, kkt):
    X, y = plane()
    problem = Problem(X, 1e3 * y)
    verdicts = chain([(0.3, 0.01), (gap, kkt)], repeat((0.01, 0.3)))

    def measure(_):
        gap, kkt = next(verdicts)
        return Certificate(1.0, 1.0, gap, kkt * problem.spread)

    monkeypatch.setattr("svrlib.solution.measure", measure)
    tried, meets = [], linear.Solution.meets
    monkeypatch.setattr(linear.Solution, "meets", lambda s, tol: tried.append(s) or meets(s, tol))
    assert solve_linear(problem, 1e-3).w is tried[1].w


@pytest.fixture
def rounds(monkeypatch):
    """Collect each round's σ."""
    seen, start = [], linear.RoundedLoss.next_round
    monkeypatch.setattr(
        linear.RoundedLoss, "next_round", lambda s: seen.append(s.sigma) or start(s)
    )
    return seen


def test_it_gives_up_when_only_rounding_is_left(monkeypatch, rounds):
    monkeypatch.setattr(linear.RoundedLoss, "violation", lambda loss: 0.0)
    monkeypatch.setattr(linear.Solution, "meets", lambda solution, tol: False)
    assert not solve(Problem(*plane())).converged
    assert len(rounds) == linear.MAX_STALLS


def test_the_rounds_can_run_out(monkeypatch, rounds):
    monkeypatch.setattr(linear, "MAX_ROUNDS", 2)
    assert not solve(Problem(*plane())).converged
    assert len(rounds) == 2 and rounds[1] > rounds[0]


def test_without_max_iter_it_takes_the_documented_2000_steps_at_most(monkeypatch):
    monkeypatch.setattr(
        linear.RoundedLoss, "minimise", lambda s, most, _: setattr(s, "steps", most)
    )
    solution = solve(Problem(*plane()))
    assert (solution.n_iter, solution.converged) == (2_000, False)


def test_many_columns_take_few_steps():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 10)) @ rng.normal(size=(10, 150)) + 3 * rng.normal(size=(600, 150))
    assert certified(Problem(X, X[:, 0] + rng.standard_t(3, 600)), 1e-6).n_iter < 150


def test_overflow_is_refused():
    X, y = plane()
    with pytest.raises(ValueError, match="too large"):
        solve(Problem(X * 1e200, y))


def test_verbose_reports_progress(capsys):
    solve(Problem(*plane()))
    assert not capsys.readouterr().out
    solve(Problem(*words(100, 500)), verbose=True)
    assert capsys.readouterr().out.startswith("step 1: KKT")


def test_suits_all_but_wide_dense_data():
    X, y = words(20, 500)
    assert suits(Problem(*plane()))
    assert suits(Problem(X, y))
    assert not suits(Problem(X.toarray(), y))
    assert suits(Problem(X.toarray()[:, :100], y))  # the limit in docs/estimators.md
    assert not suits(Problem(X.toarray()[:, :101], y))
    assert not suits(Problem(*plane(), RBF()))


@pytest.mark.parametrize(
    "n, d, largest, primal", [(200, 130, 1, False), (200, 110, 1, True), (200, 130, 1e3, True)]
)
def test_nearly_square_data_goes_through_k_unless_a_column_dominates(n, d, largest, primal):
    X = np.random.default_rng(0).normal(size=(n, d))
    X[:, 0] *= largest
    problem = Problem(X, X[:, 1] + np.sin(X[:, 2]))
    assert suits(problem) == primal
    assert fast.solve(problem, tol=1e-8).meets(1e-8)


def test_the_route_through_k_ignores_units_and_empty_columns_but_not_sparsity():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 130))
    assert linear.is_wide_and_even(1e-3 * X) and linear.is_wide_and_even(1e3 * X)
    assert not linear.is_wide_and_even(X * (np.arange(130) < 110))
    assert not linear.is_wide_and_even(sparse.csr_array(X * (rng.random(X.shape) < 0.03)))
