"""Newton steps on the free variables, against the KKT system solved afresh at each bound."""

import numpy as np
import pytest

from svrlib.kernels import RBF, Polynomial
from svrlib.solvers import face
from svrlib.solvers.face import newton

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def plain_newton(K, g, start, lower, upper, group, pins=np.inf):
    a, moving = start.copy(), np.ones(len(g), dtype=bool)
    while moving.sum() > len(set(group)) and np.sum(~moving) < pins:
        sums = (group[moving] == np.unique(group[moving])[:, None]).astype(float)
        system = np.block([[K[moving][:, moving], sums.T], [sums, np.zeros((len(sums),) * 2)]])
        slopes = np.append((g - K @ (a - start))[moving], np.zeros(len(sums)))
        step = np.zeros(len(g))
        step[moving] = np.linalg.solve(system, slopes)[: moving.sum()]
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = np.where(step != 0, (np.where(step > 0, upper, lower) - a) / step, np.inf)
        a += min(reach.min(), 1) * step
        if reach.min() >= 1:
            break
        moving[reach.argmin()] = False
    return a


def example(seed, groups, kernel, count=12):
    rng = np.random.default_rng(seed)
    K, bound = kernel(rng.normal(size=(count, 2))), rng.uniform(1, 2, count)
    a, group = rng.uniform(-0.9, 0.9, count), np.arange(count) % groups
    return K, rng.normal(size=count), a, -bound, bound, group


@pytest.mark.parametrize("pull", [0.01, 1, 100])
@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_it_follows_the_optimum_of_the_variables_that_are_still_free(seed, groups, pull):
    K, g, *rest = example(seed, groups, RBF(2.0))
    scale = 1e20 ** (seed % 3 - 1)
    found = newton(K * scale, pull * g * scale, *rest)
    np.testing.assert_allclose(found, plain_newton(K, pull * g, *rest), atol=1e-8)


@pytest.mark.parametrize("seed", range(10))
def test_a_singular_kernel_still_gains_and_keeps_each_group_sum(seed):
    K, g, start, lower, upper, group = example(seed, 2, Polynomial(1), count=40)
    K[0] = K[:, 0] = 0
    a = newton(K, g, start, lower, upper, group)
    change = a - start
    assert g @ change - change @ K @ change / 2 > 1
    np.testing.assert_allclose(np.bincount(group, change), 0, atol=1e-12)
    assert np.sum((lower < a) & (a < upper)) <= np.linalg.matrix_rank(K) + 2


@pytest.mark.parametrize("count, groups", [(1, 1), (2, 2)])
def test_a_variable_that_is_alone_in_its_group_stays(count, groups):
    K, g, a, *rest = example(0, groups, RBF(), count)
    np.testing.assert_array_equal(newton(K, g, a, *rest), a)


def test_a_vector_nearly_in_the_span_is_left_truly_orthogonal():
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(rng.normal(size=(9, 9))).Q
    rest = face._orthogonal(basis[:8].sum(axis=0) + 1e-12 * basis[8], basis[:8])
    np.testing.assert_allclose(basis @ rest / 1e-12, np.eye(9)[8], rtol=1e-3, atol=1e-12)


def test_a_limit_on_the_work_stops_it_after_a_few_bounds(monkeypatch):
    monkeypatch.setattr(face, "MAX_WORK", 2 * 12**2)
    K, g, *rest = example(0, 1, RBF(2.0))
    np.testing.assert_allclose(newton(K, 100 * g, *rest), plain_newton(K, 100 * g, *rest, pins=5))


def test_an_indefinite_kernel_leaves_the_point_alone():
    K, g, a, *rest = example(0, 1, RBF())
    np.testing.assert_array_equal(newton(K - 0.5 * np.eye(12), g, a, *rest), a)


@pytest.mark.parametrize("deficit", [0, 1e-13, 1e-10, 1e-7])
def test_the_ridge_is_little_more_than_each_row_needs(deficit):
    lengths = np.array([1, 1, 1e4])
    K = np.array([[1, 1 + deficit, 0], [1 + deficit, 1, 0], [0, 0, 1]]) * np.outer(lengths, lengths)
    factor = np.linalg.inv(face._inverse_factor(K))
    np.testing.assert_allclose(factor @ factor.T, K, rtol=1e-13 + 20 * deficit)
