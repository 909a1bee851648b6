"""The outer loop of the kernel solver: its start, its float64 checks, and the work that it does."""

import re

import numpy as np
import pytest

from svrlib import Problem, Solution, certify, solve
from svrlib.kernels import RBF, Polynomial, Precomputed, Sigmoid
from svrlib.solvers import fast, gram, working_set
from svrlib.solvers.working_set import Descent, Start, solve_kernel
from tests.library.test_fast import assert_meets, surface


def descent_of(problem, start=None):
    return Descent(problem, start, None, False)


def net(descent):
    return descent.dual.a.reshape(2, -1).sum(axis=0)


@pytest.fixture
def work(monkeypatch):
    """Count the subproblems, their sizes, the confirmations and the kernel values of each kind."""
    counts = {"sizes": [], "confirmations": 0, "newton": 0, 4: 0, 8: 0}

    def watch(owner, name, note):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: (note(*args), original(*args))[1])

    def add(key, amount=1):
        counts[key] += amount

    watch(working_set, "smo", lambda K, *_: counts["sizes"].append(len(K)))
    watch(working_set, "newton", lambda *_: add("newton"))
    watch(Descent, "confirm", lambda *_: add("confirmations"))
    for kind in (gram.TiledGram, gram.HeldGram):
        watch(kind, "combine", lambda own, _, r, c: add(own.X.itemsize, len(r) * len(c)))
    return counts


@pytest.mark.parametrize("nu", [None, 0.1, 0.9])
def test_a_start_is_made_feasible_and_keeps_its_beta(nu):
    X, y = surface(30)
    problem = Problem(X, y, RBF(), C=2, nu=nu, sample_weight=1 + np.arange(30) % 3)
    beta = np.append([2, 0.5, -1, -1.5], np.zeros(26))
    descent = descent_of(problem, Start(beta, None))
    dual = descent.dual
    np.testing.assert_allclose(net(descent), beta)
    assert (dual.lower <= dual.a).all() and (dual.a <= dual.upper).all()
    np.testing.assert_array_equal(dual.upper - dual.lower, np.tile(problem.bounds, 2))
    assert np.abs(dual.a).sum() == pytest.approx(5 if nu is None else problem.budget)
    assert dual.epsilon == (0.1 if nu is None else 0)


def test_a_budget_of_whole_rows_leaves_no_multiplier_free():
    descent = descent_of(Problem(*surface(3000), RBF(), C=0.1, nu=0.5))
    assert set(descent.dual.a) == {-0.1, 0, 0.1}


def test_the_estimated_objective_is_the_dual_objective():
    problem = Problem(*surface(30), RBF())
    beta = np.tile([0.5, -0.5, 0], 10)
    descent = descent_of(problem, Start(beta, None))
    descent.confirm(1e-3)
    expected = certify(problem, Solution.from_dual(problem, beta)).dual
    assert descent._objective() == pytest.approx(expected)


@pytest.mark.parametrize("C", [1e-8, 1, 1e8])
def test_confirming_removes_only_rounding_from_the_multipliers(C):
    descent = descent_of(Problem(*surface(4), RBF(), C=C))
    descent.dual.a[:] = C * np.array([1e-14, 1e-10, 1 - 1e-14, 0, 0, 0, 0, -1 + 1e-10])
    descent.confirm(1e-3)
    assert list(descent.beta) == [0, C * 1e-10, C, C * (-1 + 1e-10)]


def test_confirming_keeps_the_multipliers_of_very_light_rows():
    descent = descent_of(Problem(*surface(3), RBF(), sample_weight=[1, 1e-20, 1e-20]))
    descent.dual.a[:] = 0, 1e-20, 1e-34, -0.5, 0, 0
    descent.confirm(1e-3)
    assert list(descent.beta) == [-0.5, 1e-20, 0]


@pytest.mark.parametrize("target, rows", [(1e-3, 2), (1e-13, 30)])
def test_confirming_adds_only_the_change_unless_rounding_matters(target, rows, work):
    problem = Problem(*surface(30), RBF())
    K, beta = RBF()(problem.X), np.tile([0.5, -0.5], 15)
    descent = descent_of(problem, Start(beta, K @ beta))
    descent.dual.a[[0, 2]] = 0.75, 0.25
    descent.confirm(target)
    np.testing.assert_allclose(descent.dual.residuals, problem.y - K @ net(descent), atol=1e-14)
    assert work[8] == rows * 30


@pytest.mark.parametrize("error, epsilon, trusted", [(1e-7, 0.7, True), (0.1, 0.1, False)])
def test_a_quick_kernel_that_drifts_is_given_up(error, epsilon, trusted):
    descent = descent_of(Problem(*surface(400), RBF(0.3), C=10, epsilon=epsilon))
    descent.quick.X += np.float32(error) * np.eye(400, dtype=np.float32)
    descent.round(1e-3, 1e-3, 1.0)
    descent.confirm(1e-3)
    assert (descent.quick is not descent.exact) == trusted


@pytest.mark.parametrize("scale", [1e-3, 1e3])
@pytest.mark.parametrize("C, single", [(1, True), (1e4, False)])
def test_float32_is_not_used_where_it_cannot_resolve_y(C, single, scale):
    X, y = surface(400)
    descent = descent_of(Problem(X, scale * y, Polynomial(), C=scale * C))
    assert (descent.quick is not descent.exact) == single


# Each bound is about half as much again as the work that is needed.
@pytest.mark.parametrize("scale", [1e-4, 1e4])
@pytest.mark.parametrize(
    "settings, steps, subproblems, quick_values",
    [
        ({"C": 1}, 7_500, 50, 15e6),
        ({"C": 1, "nu": 0.5}, 7_500, 50, 15e6),
        ({"C": 30}, 65_000, 40, 33e6),
    ],
)
def test_the_work_of_an_ordinary_fit(settings, steps, subproblems, quick_values, scale, work):
    X, y = surface(2600)
    settings = settings | {"C": scale * settings["C"], "epsilon": 0.1 * scale}
    solution = solve(Problem(X, scale * y, RBF(0.3), **settings))
    assert solution.converged and solution.certificate.kkt > 1e-5 * scale
    assert solution.n_iter < steps and len(work["sizes"]) < subproblems
    assert work[4] < quick_values and work[8] < 2 * 2600 * len(solution.support)
    assert work["confirmations"] <= 3 and work["newton"] == 0


def test_working_sets_grow_to_hold_the_free_variables(work):
    solution = solve(Problem(*surface(1500, 8), RBF(0.1), C=1000))
    assert len(solution.free) > 1000
    assert np.sum(np.array(work["sizes"]) >= len(solution.free)) > 2
    assert max(work["sizes"]) < 2 * len(solution.free)


def test_working_sets_stay_small_while_their_subproblems_take_few_steps(work):
    # K is nearly diagonal, so almost every variable is free, and one step settles two of them.
    solution = solve(Problem(*surface(4000, 8), RBF(3.0), C=10))
    assert len(solution.free) > 3000
    assert max(work["sizes"]) == working_set.SIZE


def test_a_small_problem_is_one_subproblem(work):
    solve(Problem(*surface(200), RBF(0.3)))
    assert work["sizes"] == [400] and work["confirmations"] == 1


@pytest.mark.parametrize("nu", [None, 0.5])
def test_newton_rescues_a_crawling_smo(nu, work, monkeypatch):
    monkeypatch.setattr(working_set, "PATIENCE", 1)
    problem = Problem(*surface(150, 2), RBF(0.5), C=1e4, nu=nu)
    solution = solve_kernel(problem, 1e-9, None, None, False)
    assert_meets(solution, 1e-9)
    assert solution.n_iter < 6_000 and work["newton"] > 0


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_a_gap_that_lags_behind_the_violation_is_met_in_few_rounds(scale, work):
    X, y = surface(250, 8)
    problem = Problem(X, scale * y, RBF(), C=1e3 * scale, epsilon=0.1 * scale)
    solution = solve_kernel(problem, 1e-3, None, None, False)
    assert_meets(solution, 1e-3)
    assert solution.certificate.gap > 1e-5 and solution.certificate.kkt < 1e-5 * scale
    assert work["confirmations"] <= 2


@pytest.mark.parametrize(
    "gap, least, most", [(0, 0.5, 0.9), (8e-3, 0.1, 0.24), (np.inf, 1e-3, 0.1)]
)
def test_the_next_target_is_a_little_under_the_proportionate_one(gap, least, most):
    assert least < working_set._aim(5.0, gap, 2e-3) / 5 < most


@pytest.mark.parametrize("size", [1e-9, 1e-3, 1e3])
def test_the_estimate_of_rounding_is_of_the_right_size(size):
    X, y = surface(200)
    problem = Problem(3 * X, y, Polynomial(), C=size)
    descent = descent_of(problem, Start(size * np.tile([0.5, -0.5], 100), None))
    descent.confirm(1e-3)
    terms = Polynomial()(problem.X) * descent.beta
    floor = np.finfo(float).eps * max(np.abs(terms).max(), problem.spread)
    assert floor < descent.rounding < 200 * floor


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_a_round_goes_on_until_the_gap_seems_met(scale):
    X, y = surface(400, 8)
    problem = Problem(X, scale * y, RBF(), C=1e2 * scale, epsilon=0.1 * scale)
    descent = descent_of(problem)
    descent.round(0.1 * scale, 1e-2, 1.0)
    assert 1e-5 < Solution.from_dual(problem, net(descent)).certificate.gap < 1e-2


@pytest.mark.parametrize("rows, least, most", [(200, 1e-11, 1e-8), (400, 1e-7, 1e-4)])
def test_a_round_asks_no_more_than_its_precision_can_give(rows, least, most):
    descent = descent_of(Problem(*surface(rows), RBF(0.3)))
    first = descent.violation
    descent.round(1e-300, 1.0, 10.0)
    assert least < descent.confirm(1e-3) / first < most


def test_a_round_ends_when_nothing_moves(work, monkeypatch):
    descent = descent_of(Problem(*surface(50), RBF()))
    monkeypatch.setattr(working_set, "smo", lambda *_: 700)
    descent.round(1e-3, 1e-3, 1.0)
    assert descent.steps == 700 and 700 < descent.effort < 2_000


def test_newton_is_not_called_when_smo_runs_out_with_nothing_free(work, monkeypatch):
    monkeypatch.setattr(working_set, "smo", lambda *arguments: arguments[-1])
    descent_of(Problem(*surface(50), RBF())).round(1e-3, 1e-3, 1.0)
    assert work["newton"] == 0


def test_the_confirmed_violation_is_the_width_that_the_tube_lacks():
    problem = Problem(*surface(50), RBF(), epsilon=0.25)
    assert descent_of(problem).confirm(1e-3) == pytest.approx(np.ptp(problem.y) - 0.5)


def test_every_step_counts_as_effort(work, monkeypatch):
    monkeypatch.setattr(working_set, "PATIENCE", 10)
    descent = descent_of(Problem(*surface(150, 2), RBF(0.5), C=1e4))
    descent.round(1e-9, 1e-9, 1.0)
    assert work["newton"] > 1
    assert descent.effort > descent.steps + 1000 * (len(work["sizes"]) + work["newton"])


def test_stalled_rounds_set_ever_fewer_variables_aside_until_the_solver_gives_up(monkeypatch):
    violations, margins = iter([8, 7.9, 4, 5, 3.9, *[4] * 20]), []
    monkeypatch.setattr(Descent, "round", lambda *_, margin: margins.append(margin))
    monkeypatch.setattr(Descent, "confirm", lambda *_: next(violations))
    assert not solve_kernel(Problem(*surface(9), RBF()), 1e-3, None, None, False).converged
    stalls = [0, 0, 1, *range(working_set.MAX_STALLS + 1)]
    np.testing.assert_allclose(margins, working_set.MARGIN * 2.0 ** np.array(stalls))


def test_a_hard_tube_pauses_ever_less_often(monkeypatch):
    descent, efforts = descent_of(Problem(*surface(400, 1), RBF(), C=np.inf)), []
    monkeypatch.setattr(working_set, "smo", lambda K, g, a, *_: a.__iadd__(1e-9).size)
    for _ in range(3):
        descent.round(1e-9, 1e-9, 1.0)
        efforts.append(descent.effort)
    assert 2 < efforts[2] / efforts[1] < 3


def test_a_run_that_stalls_ends_soon(work):
    assert not solve_kernel(Problem(*surface(60), RBF()), 1e-30, None, None, False).converged
    assert work["confirmations"] < 30


def test_a_limit_on_the_effort_ends_a_round():
    descent = descent_of(Problem(*surface(), RBF(0.3), C=30))
    assert descent.max_effort == 10**7 + 2000 * 900  # as docs/performance.md says
    descent.max_effort = 3_000
    descent.round(1e-9, 1e-9, 1.0)
    assert descent.exhausted and 0 < descent.steps < 3_000


def test_an_indefinite_kernel_converges_to_a_kkt_point():
    problem = Problem(*surface(100), Sigmoid(0.5))
    solution = solve_kernel(problem, 1e-6, None, None, False)
    assert solution.converged
    np.testing.assert_allclose(np.abs(solution.residuals[solution.free]), 0.1, atol=1e-5)
    assert not solve_kernel(problem, 1e-6, 3, None, False).converged


def test_progress_comes_once_a_second(monkeypatch, work):
    # Each subproblem takes 0.6 seconds, so every second one is reported.
    times = []
    monkeypatch.setattr(working_set, "monotonic", lambda: 0.6 * len(work["sizes"]))
    monkeypatch.setattr(working_set, "report", lambda *_: times.append(len(work["sizes"])))
    solve(Problem(*surface(), RBF(0.3), C=3), verbose=True)
    assert times[:3] == [0, 2, 4]


def test_progress_shows_the_violation(capsys):
    solution = solve(Problem(*surface(), RBF(0.3), C=3), verbose=True)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("step 0:") and "900 rows in play" in lines[0]
    assert lines[0].split()[4] == f"{np.ptp(solution.problem.y) / 2 - 0.1:.1e}"
    shown = float(re.search(r"violation (\S+) confirmed", lines[-1])[1])
    assert solution.certificate.kkt / 2.1 < shown < 1.05 * solution.certificate.kkt


@pytest.mark.parametrize("C, stretch", [(0.01, 3), (0.5, 3), (1, 1)])
def test_a_warm_start_is_stretched_only_if_most_multipliers_are_at_bounds(C, stretch):
    old = solve(Problem(*surface(80), RBF(), C=C))
    start = fast._carry_over(old, old.problem.with_(C=3 * C))
    np.testing.assert_allclose(start.beta, stretch * old.dual)
    np.testing.assert_allclose(start.fit, RBF()(old.problem.X) @ start.beta, atol=1e-12)


@pytest.mark.parametrize(
    "change", [{"kernel": RBF(2.0)}, {"X": surface(80, 5)[0]}, {"sample_weight": np.arange(80) % 2}]
)
def test_a_warm_start_forgets_fitted_values_that_no_longer_hold(change):
    old = solve(Problem(*surface(80), RBF()))
    problem = old.problem.with_(**change)
    assert fast._carry_over(old, problem).fit is None
    assert_meets(solve(problem, warm_start=old), 1e-3)


@pytest.mark.parametrize("first, second", [(np.inf, 0.01), (0.01, np.inf)])
def test_a_warm_start_to_or_from_a_hard_tube(first, second):
    old = solve(Problem(*surface(40), RBF(), C=first))
    problem = old.problem.with_(C=second)
    np.testing.assert_array_equal(fast._carry_over(old, problem).beta, old.dual)
    assert_meets(solve(problem, warm_start=old), 1e-3)


def test_an_exact_warm_start_takes_no_step():
    old = solve(Problem(RBF()(surface(80)[0]), surface(80)[1], Precomputed()), tol=1e-9)
    assert solve(old.problem, warm_start=old).n_iter == 0


def test_2000_rows_are_still_finished_directly(monkeypatch):
    stalled = Solution.from_dual(Problem(*surface(2000), RBF()), np.zeros(2000))
    polished = Solution.from_dual(stalled.problem, np.tile([0.5, -0.5], 1000))
    monkeypatch.setattr(fast, "polish", lambda *_: polished)
    assert fast._rescue(stalled, 1e-3).dual is polished.dual


def test_a_small_fit_that_stalls_is_finished_directly(monkeypatch):
    problem = Problem(*surface(60), RBF())
    monkeypatch.setattr(fast, "solve_kernel", lambda p, *_: solve_kernel(p, 1e-9, 150, None, False))
    solution = solve(problem, tol=1e-12)
    assert_meets(solution, 1e-12)
    assert solution.n_iter == 150


@pytest.mark.parametrize(
    "rows, kernel, C", [(2001, RBF(), 1), (20, RBF(), np.inf), (20, Sigmoid(), 1)]
)
def test_large_hard_and_indefinite_fits_are_not_finished_directly(rows, kernel, C):
    stalled = Solution.from_dual(Problem(*surface(rows), kernel, C=C), np.zeros(rows))
    assert fast._rescue(stalled, 1e-3) is stalled
