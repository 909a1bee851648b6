"""Every way of reaching K gives K, and the cache saves the work that it should."""

import numpy as np
import pytest
from scipy import sparse

from svrlib import Problem, tiles
from svrlib.kernels import RBF, Custom, Linear, Polynomial, Precomputed
from svrlib.solvers import gram
from svrlib.solvers.gram import CachedGram, Held, HeldGram, KernelGram, TiledGram, grams

N = 90
X = np.random.default_rng(0).normal(size=(N, 3))
K = RBF()(X)


def tiled():
    return TiledGram(RBF().formula(X), X)


class Counted(TiledGram):
    """Notes the rows that are computed, whole or in part."""

    def __init__(self):
        super().__init__(RBF().formula(X), X)
        self.whole, self.parts = [], 0

    def fill(self, rows, columns, out, lines):
        self.whole += list(rows) if len(columns) == N else []
        self.parts += len(columns) < N
        super().fill(rows, columns, out, lines)


def cache_of(rows, cheap, monkeypatch):
    monkeypatch.setattr(gram, "CACHE_BYTES", 8 * N * rows - 1)
    return CachedGram(Counted(), cheap)


@pytest.mark.parametrize("batch", [1, gram.BATCH_ENTRIES])
@pytest.mark.parametrize("cached_rows", [1, 20, 1000])
@pytest.mark.parametrize(
    "build",
    [
        tiled,
        lambda: HeldGram(K),
        lambda: CachedGram(tiled(), cheap=True),
        lambda: CachedGram(KernelGram(RBF(), X), cheap=False),
    ],
)
def test_blocks_and_products(build, cached_rows, batch, monkeypatch):
    monkeypatch.setattr(gram, "CACHE_BYTES", 8 * N * cached_rows - 1)
    monkeypatch.setattr(gram, "BATCH_ENTRIES", batch)
    subject, rng = build(), np.random.default_rng(0)
    for count in [1, 7, 2, 16, 19, 70, N, 3, 18, 40, 5]:
        rows, coef = rng.choice(N, count, replace=False), rng.normal(size=count)
        twice = np.tile(rows, 2)
        np.testing.assert_allclose(subject.among(twice), K[np.ix_(twice, twice)], atol=1e-14)
        for columns in (np.arange(N), np.arange(0, N, 2), np.arange(0, N, 9)):
            found = subject.combine(coef, rows, columns)
            np.testing.assert_allclose(found, coef @ K[np.ix_(rows, columns)], atol=1e-13)


def test_a_product_shared_among_threads():
    rng = np.random.default_rng(0)
    wide, coef, rows = rng.normal(size=(50, 3000)), rng.normal(size=2001), rng.choice(50, 2001)
    found = HeldGram(wide).combine(coef, rows, np.arange(3000))
    np.testing.assert_allclose(found, np.bincount(rows, coef) @ wide, atol=1e-10)


def ask(cache, *requests):
    for rows in requests:
        cache.combine(np.ones(len(rows)), np.array(rows), np.arange(N))
    return cache.source.whole


@pytest.mark.parametrize("cheap", [False, True])
def test_the_least_recently_used_row_makes_way(cheap, monkeypatch):
    cache = cache_of(3, cheap, monkeypatch)
    assert len(cache.store) == 3
    assert ask(cache, [0], [1], [2], [0], [3], [0, 2, 3], [1, 2], [2, 1]) == [0, 1, 2, 3, 1]


def test_no_row_is_computed_twice_while_there_is_room(monkeypatch):
    cache = cache_of(40, True, monkeypatch)
    assert ask(cache, *([row] for row in range(40)), range(40)) == list(range(40))


@pytest.mark.parametrize("columns, heights", [(2_000, [500, 100]), (100_000, [32, 32, 1])])
def test_a_kernel_function_is_asked_for_a_million_values_or_32_rows(columns, heights):
    asked, rows = [], np.arange(sum(heights))
    kernel = Custom(lambda A, B: asked.append(len(A)) or A @ B.T)
    out = np.empty((len(rows), columns))
    KernelGram(kernel, np.ones((columns, 1))).fill(rows, np.arange(columns), out, rows)
    assert asked == heights and out.min() == 1


@pytest.mark.parametrize("cheap, count, bypassed", [(True, 45, 1), (True, 51, 0), (False, 2, 0)])
def test_only_small_blocks_of_a_cheap_source_bypass_the_cache(cheap, count, bypassed, monkeypatch):
    cache = cache_of(60, cheap, monkeypatch)
    cache.among(np.arange(count))
    assert cache.source.parts == bypassed
    cache.combine(np.ones(1), np.array([80]), np.arange(count))
    assert (80 not in cache.source.whole) == bypassed


@pytest.mark.parametrize("rows, symmetric", [(20, True), (21, False)])
def test_a_product_uses_symmetry_while_its_memory_is_bounded(rows, symmetric, monkeypatch):
    monkeypatch.setattr(gram, "MAX_MIRRORED", 20)
    calls = []
    monkeypatch.setattr(tiles, "expand_among", lambda _, Z, coef: calls.append(Z) or coef)
    tiled().combine(np.ones(rows), np.arange(rows), np.arange(N))
    assert bool(calls) == symmetric


def table(n, d):
    return np.random.default_rng(0).normal(size=(n, d))


def routes(X, kernel):
    pair = grams(Problem(X, np.zeros(X.shape[0]), kernel))
    return " ".join(f"{type(one).__name__[:-4]}{8 * one.X.dtype.itemsize}" for one in pair)


# The table in docs/performance.md, on each side of each of its limits.
@pytest.mark.parametrize(
    "n, d, expected",
    [
        (300, 2, "Held64 Held64"),
        (301, 2, "Tiled64 Held32"),
        (2500, 2, "Tiled64 Held32"),
        (2501, 24, "Tiled64 Tiled32"),
        (2501, 25, "Tiled64 Cached32"),
        (2501, 100, "Tiled64 Cached32"),
        (2501, 101, "Cached64 Cached64"),
        (14_000, 101, "Cached64 Cached64"),
        (14_300, 101, "Tiled64 Cached32"),
    ],
)
def test_the_route_depends_on_the_shape(n, d, expected):
    assert routes(table(n, d), RBF()) == expected


@pytest.mark.parametrize(
    "scale, gamma, single",
    [(1e-12, 1, 0), (1e12, 1e-24, 0), (1e-3, 1e14, 0), (1e3, 1e8, 0), (1e3, 1e-9, 1), (1e-3, 1, 1)],
)
def test_float32_is_used_only_for_numbers_that_it_can_hold(scale, gamma, single):
    assert ("32" in routes(scale * table(301, 2), RBF(gamma))) == single
    for size in (scale, 1 / scale):
        assert (Held(size * K).rounded.dtype == np.float32) == (1e-4 < size < 1e4)


def test_a_tiny_gamma_needs_no_float64():
    assert routes(table(301, 2), RBF(1e-12)) == "Tiled64 Held32"


def test_matrices_and_functions():
    assert routes(K, Precomputed()) == "Held64 Held64"
    assert routes(K, Held(K)) == "Held64 Held32"
    assert routes(table(20, 200), Linear()) == "Held64 Held64"
    assert routes(np.zeros((2700, 2800)), Linear()) == "Cached64 Cached64"
    assert Held(K).semidefinite
    assert routes(np.ones((301, 2)), RBF()) == "Tiled64 Tiled64"
    assert routes(K[:9, :9], Held(K)) == "Held64 Held64"
    assert routes(sparse.csr_array(K), Precomputed()) == "Cached64 Cached64"
    for rows, kernel in [(X, RBF().block), (table(301, 101), RBF())]:
        assert not grams(Problem(rows, rows[:, 0], kernel))[0].cheap
    assert grams(Problem(table(2501, 25), np.zeros(2501), RBF()))[1].cheap


@pytest.mark.parametrize("kernel, offset", [(RBF(), 1e6), (Polynomial(2), 3)])
def test_the_quick_kernel_is_close_to_the_exact_one(kernel, offset):
    exact, quick = grams(Problem(table(301, 2) + offset, np.zeros(301), kernel))
    rows = np.arange(0, 301, 7)
    np.testing.assert_allclose(quick.among(rows), exact.among(rows), rtol=1e-5, atol=1e-6)
