"""Find seeded rational points at which given conditions hold."""

import random
import zlib
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from .facts import Evaluator, Fact, Undefined, evaluator, remembered

REPAIRS = 150
# Most points lie on a coarse grid, so that they often fall exactly on a kink or a boundary.
COARSE = [Fraction(k, 2) for k in (*range(-6, 7), *range(-2, 3))]  # Those up to 1 come twice.
FINE = [Fraction(k, 37) for k in range(-150, 151) if k]
WIDE = [
    sign * Fraction(size) for size in ("0.001", "1", "7", "30", "1e3", "1e6") for sign in (1, -1)
]
# None stands for the values at and beside the constants of the facts in hand.
GRIDS = [FINE, COARSE, COARSE, None, FINE, WIDE, COARSE, COARSE]


@remembered
def _beside_constants(facts: tuple[Fact, ...]) -> list[Fraction]:
    sizes = {abs(Fraction(k.p, k.q)) for k in sympy.Tuple(*facts).atoms(sympy.Rational)}
    near = [size + Fraction(k, 2) for size in sorted(sizes - {*COARSE}) for k in (-1, 0, 1)]
    return [Fraction(0), *near, *(-value for value in near)] if near else COARSE


class Point(dict[str, Any]):
    """A seeded point for some facts, which draws the value of a name when it is first asked for."""

    def __init__(
        self, seed: int, facts: tuple[Fact, ...], number: Callable[[Any], Any] = Fraction
    ) -> None:
        self.seed, self.number = seed, number
        self.grid = GRIDS[seed % len(GRIDS)] or _beside_constants(facts)

    def __missing__(self, name: str) -> Any:
        draw = hash((zlib.crc32(name.encode()), self.seed)) >> 20
        return self.setdefault(name, self.number(self.grid[draw % len(self.grid)]))


def holds(fact: Evaluator, point: Point) -> bool:
    """Say whether the fact has a meaning at the point, and is true."""
    try:
        return fact(point)
    except (ArithmeticError, Undefined):
        return False


@remembered
def names_of(fact: Fact) -> frozenset[str]:
    """Return the names of the symbols and the unknown functions."""
    return frozenset(atom.name for atom in fact.free_symbols | fact.atoms(AppliedUndef))


class Region:
    """The points that satisfy some conditions."""

    def __init__(self, conditions: tuple[Fact, ...]) -> None:
        self.conditions = conditions
        self.names = frozenset().union(*map(names_of, conditions))
        self._tests = [evaluator(fact, float) for fact in conditions]  # The search is in floats.
        self._symbols = [sorted(map(str, fact.free_symbols)) for fact in conditions]
        self._samples: dict[int, dict[str, Fraction] | None] = {}
        self.is_empty = all(self.sample(seed) is None for seed in range(6))

    def sample(self, seed: int) -> dict[str, Fraction] | None:
        if seed not in self._samples:
            self._samples[seed] = self._search(seed)
        return self._samples[seed]

    def _search(self, seed: int) -> dict[str, Fraction] | None:
        """Draw a point, then redraw one symbol of a violated condition at a time."""
        point, rng = Point(seed, self.conditions, float), random.Random(seed)
        violated = {k for k, test in enumerate(self._tests) if not holds(test, point)}
        for _ in range(REPAIRS):
            if not violated:
                return {name: _exact(value) for name, value in point.items()}
            if not (candidates := self._symbols[rng.choice(sorted(violated))]):
                break
            name = rng.choice(candidates)
            previous, point[name] = point[name], float(rng.choice(point.grid))
            touched = {k for k, symbols in enumerate(self._symbols) if name in symbols}
            after = (violated - touched) | {k for k in touched if not holds(self._tests[k], point)}
            if len(after) <= len(violated) or rng.random() < 0.1:
                violated = after
            else:
                point[name] = previous
        return None


@remembered
def _exact(value: float) -> Fraction:
    return Fraction(value).limit_denominator()


_region = remembered(Region)


def regions(conditions: Sequence[Fact]) -> list[Region]:
    """Split conditions into groups that share no name, and so can be sampled separately."""
    groups: list[list[Fact]] = []
    for fact in conditions:
        linked = [g for g in groups if any(names_of(fact) & names_of(other) for other in g)]
        groups = [group for group in groups if group not in linked] + [sum(linked, []) + [fact]]
    return [_region(tuple(group)) for group in groups]


def point_in(parts: list[Region], claim: Fact, seed: int) -> Point | None:
    """Return a point for a claim that lies in each of some separate regions, if one is found."""
    point = Point(seed, (claim,))
    for region in parts:
        if (values := region.sample(seed)) is None:
            return None
        point.update(values)
    return point
