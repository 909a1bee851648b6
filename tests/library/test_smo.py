"""SMO on a small dense problem, against plain statements of its steps."""

import numpy as np
import pytest

from svrlib.kernels import RBF, Polynomial
from svrlib.solvers import smo as module
from svrlib.solvers.smo import State, smo

PRECISIONS = [np.float32, np.float64]


def quadratic(seed, count=40, groups=1, kernel=RBF(0.5), C=3.0):  # noqa: B008
    """Return K, a gradient, a start with some variables at each bound, the bounds and the edges."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 2))
    upper = C * rng.uniform(0.5, 1.5, count)
    lower = -C * rng.uniform(0.5, 1.5, count)
    a = np.clip(rng.normal(scale=C, size=count), lower, upper)
    edges = np.array([0, count] if groups == 1 else [0, count // 3, count])
    return kernel(X), rng.normal(size=count), a, lower, upper, edges


def spans(edges):
    return [slice(start, stop) for start, stop in zip(edges[:-1], edges[1:], strict=True)]


def violation(g, a, lower, upper, edges):
    rise, fall = np.where(a < upper, g, -np.inf), np.where(a > lower, g, np.inf)
    return max(rise[span].max() - fall[span].min() for span in spans(edges))


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize("seed", range(4))
def test_ends_feasible_and_optimal_with_the_true_gradient(seed, scale, groups, dtype):
    K, g, start, lower, upper, edges = quadratic(
        seed, 100, groups, [RBF(), Polynomial(2)][seed % 2]
    )
    K, g = (K * scale).astype(dtype), g * scale
    a, kept, tol = start.copy(), g.copy(), scale * (1e-2 if dtype == np.float32 else 1e-9)
    assert smo(K, kept, a, lower, upper, edges, tol, 50_000) < 50_000
    assert (lower <= a).all() and (a <= upper).all()
    assert [a[span].sum() for span in spans(edges)] == pytest.approx(
        [start[span].sum() for span in spans(edges)], abs=1e-11
    )
    np.testing.assert_allclose(kept, g - K @ (a - start), rtol=0, atol=tol / 2)
    assert violation(kept, a, lower, upper, edges) <= 1.001 * tol


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize("seed", range(12))
def test_each_step_is_the_best_for_the_steepest_variable(seed, scale):
    K, g, a, lower, upper, edges = quadratic(seed, kernel=Polynomial(2))
    K, g = K * scale, (g + 5) * scale
    found = a.copy()
    assert smo(K, g.copy(), found, lower, upper, edges, 1e-3 * scale, 5) == 5
    for _ in range(5):
        i = np.where(a < upper, g, -np.inf).argmax()
        curvature = K[i, i] + K.diagonal() - 2 * K[i] + 1e-300
        j = np.where((a > lower) & (g < g[i]), (g[i] - g) ** 2 / curvature, 0).argmax()
        step = min((g[i] - g[j]) / curvature[j], upper[i] - a[i], a[j] - lower[j])
        a[i], a[j], g = a[i] + step, a[j] - step, g - step * (K[i] - K[j])
        a = np.select([np.isclose(a, upper), np.isclose(a, lower)], [upper, lower], a)
    np.testing.assert_allclose(found, a, atol=1e-9)


@pytest.mark.parametrize("gap, steps", [(0.99, 0), (1.01, 1)])
@pytest.mark.parametrize("first", [0, 1, 2, 3])
def test_a_pair_moves_only_if_it_violates_by_more_than_tol(first, gap, steps):
    g, bound = np.where(np.arange(4) == first, -100 + gap, -100.0), np.ones(4)
    assert smo(np.eye(4), g, np.zeros(4), -bound, bound, np.array([0, 2, 4]), 1.0, 9) == steps


def test_a_group_that_cannot_rise_is_left_alone():
    a, bound = np.ones(2), np.ones(2)
    assert smo(np.eye(2), np.array([5.0, 0]), a, -bound, bound, np.array([0, 2]), 1.0, 9) == 0


def test_identical_rows_step_straight_to_a_bound():
    a, bound = np.zeros(2), np.array([1e9, 2e9])
    assert smo(np.ones((2, 2)), np.array([1.0, 0]), a, -bound, bound, np.array([0, 2]), 0.1, 1) == 1
    assert list(a) == [1e9, -1e9]


@pytest.mark.parametrize("dtype", PRECISIONS)
def test_a_kernel_of_zeros_sends_every_variable_to_a_bound(dtype):
    g, a, bound = np.array([3.0, -1, 2, -4]), np.zeros(4), np.ones(4)
    assert smo(np.zeros((4, 4), dtype), g, a, -bound, bound, np.array([0, 4]), 0.1, 20) < 20
    assert list(a) == [1, -1, 1, -1]


def test_the_last_of_the_documented_4096_variables_can_be_chosen():
    count = 4096
    g, a, bound = np.zeros(count), np.zeros(count), np.ones(count)
    g[-2:] = -1, 1
    smo(np.eye(count, dtype=np.float32), g, a, -bound, bound, np.array([0, count]), 0.5, 1)
    assert list(a[-2:]) == [-1, 1]


def test_gliding_saves_most_steps_in_a_narrow_valley():
    # With no glides, these three take over 150,000 steps.
    steps = 0
    for seed in range(3):
        K, g, a, lower, upper, edges = quadratic(seed, 200, kernel=RBF(3.0), C=1e3)
        steps += smo(K, g, 0 * a, lower, upper, edges, 1e-2, 10**7)
    assert steps < 35_000


def state_of(K, g, a, lower, upper, edges, tol=0.5):
    barriers = (np.where(room > 0, 0, np.inf) for room in (upper - a, a - lower))
    return State(K, g / tol, a, lower, upper, edges, *barriers, K.diagonal().copy(), K.max(), tol)


def plain_glide(K, g, a, lower, upper, edges, drift):
    """Return the end of a glide and its multiple, with every product taken afresh."""
    start, a, taken = a, a.copy(), 0.0
    while True:
        free = (lower < a) & (a < upper)
        for i in np.flatnonzero(~free & (drift != 0)):
            peers = free & ((np.arange(len(a)) >= edges[1]) == (i >= edges[1]))
            j = np.where(peers, K.diagonal() - 2 * K[i], np.inf).argmin()
            drift[i], drift[j] = 0, drift[i] + drift[j]
        best = (g - K @ (a - start)) @ drift / (drift @ K @ drift)
        ends, moving = np.where(drift > 0, upper, lower), np.flatnonzero(drift)
        reach = (ends - a)[moving] / drift[moving]
        step = max(min(best, module.FURTHEST - taken, reach.min()), 0)
        a, taken = a + step * drift, taken + step
        if step < reach.min():
            return a, taken
        a[moving[reach.argmin()]] = ends[moving[reach.argmin()]]


@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("pull", [-1, 0.2, 2, 50])
@pytest.mark.parametrize("seed", range(6))
def test_a_glide_is_an_exact_search_that_bends_at_bounds(seed, pull, groups):
    K, _, a, lower, upper, edges = quadratic(seed, groups=groups, kernel=Polynomial(3, 0.3), C=0.3)
    K = K * 1e40 ** (seed % 3 - 1)
    moves = np.random.default_rng(seed).normal(scale=0.03, size=len(a))
    g = pull * K @ moves
    expected, multiple = plain_glide(K, g, a, lower, upper, edges, moves.copy())
    state = state_of(K, g, a.copy(), lower, upper, edges)
    last_g = (g + K @ moves) / state.tol
    assert module._glide(state, moves, last_g) == pytest.approx(multiple)
    np.testing.assert_allclose(state.a, expected, atol=1e-12)
    np.testing.assert_allclose(moves, expected - a, atol=1e-12)
    np.testing.assert_allclose(last_g * state.tol, g, rtol=1e-12)
    np.testing.assert_allclose(state.g * state.tol, g - K @ moves, atol=1e-10 * K.max())
    np.testing.assert_array_equal(state.no_rise == 0, state.a < upper)
    np.testing.assert_array_equal(state.no_fall == 0, state.a > lower)


@pytest.mark.parametrize("a, end", [([1.0, -1.0], 0), ([0.5, -0.5], 2)])
def test_a_glide_stops_when_no_variable_is_free(a, end):
    g, bound = np.array([1.0, -1.0]), np.ones(2)
    state = state_of(np.ones((2, 2)), g, np.array(a), -bound, bound, np.array([0, 2]))
    assert module._glide(state, np.array([0.25, -0.25]), state.g.copy()) == end
    assert list(state.a) == [1, -1]


def test_a_drift_that_no_free_variable_can_take_over_ends_the_glide():
    g, a, bound = np.array([-1.0, 1]), np.array([1.0, -1]), np.ones(2)
    state = state_of(np.eye(2), g, a, -bound, bound, np.array([0, 2]))
    assert module._glide(state, g / 4, 1.25 * state.g) == 0
    assert list(a) == [1, -1]


def test_a_group_that_is_held_at_its_bounds_does_not_stop_the_glide_of_another():
    g, a, bound = np.array([0, 0, 0.5, -0.5]), np.array([1.0, -1, 0, 0]), np.ones(4)
    state = state_of(np.eye(4), g, a, -bound, bound, np.array([0, 2, 4]))
    moves = g / 2
    assert module._glide(state, moves, (g + moves) / state.tol) == 2
    assert list(a) == [1, -1, 0.5, -0.5]


def test_glides_at_the_limit_of_precision_do_not_amplify_rounding():
    for seed in range(8):
        K, g, start, lower, upper, edges = quadratic(seed, 30, kernel=Polynomial(1))
        g, a = K @ g / 30, start.copy()
        smo(K, g.copy(), a, lower, upper, edges, 1e-17, 20_000)
        assert a.sum() == pytest.approx(start.sum(), abs=1e-10)
        assert violation(g - K @ (a - start), a, lower, upper, edges) < 1e-10
