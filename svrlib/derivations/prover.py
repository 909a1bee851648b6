"""Decide whether a fact follows from others.

Equations among the hypotheses are solved and substituted, with one branch for each factor of a
product that vanishes. A claim that is then a rational identity is proved by expansion. Any other
is tested in exact arithmetic at points that satisfy the remaining hypotheses.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
import sympy
from scipy.optimize import linprog
from sympy.polys.rings import PolyElement

from .arrays import ZERO
from .errors import DerivationError
from .facts import (
    TRANSCENDENTAL,
    AllOf,
    AtMost,
    Below,
    Equal,
    Fact,
    Implies,
    Undefined,
    Unequal,
    evaluator,
    precise,
    remembered,
    value_at,
)
from .notation import NON_NEGATIVE, POSITIVE
from .sampling import Point, Region, holds, names_of, point_in, regions

SAMPLES = 160
_CURVED = (sympy.Pow, *(getattr(sympy, name) for name in TRANSCENDENTAL))

Substitution = dict[sympy.Symbol, Any]


class Pivot(NamedTuple):
    """An equation written as `slope × symbol = value`."""

    symbol: sympy.Symbol
    slope: Any
    value: Any


def _generators(expression: Any) -> set[Any]:
    if expression.is_Rational:
        return set()
    if expression.is_Add or expression.is_Mul:
        return set().union(*map(_generators, expression.args))
    if expression.is_Pow and expression.exp.is_Integer:
        return _generators(expression.base)
    return {expression}


def numerator(expression: Any) -> PolyElement:
    """Expand into a polynomial in the symbols and in whatever else is not a sum or product."""
    if any(power.exp.is_negative for power in expression.atoms(sympy.Pow)):
        expression = expression.as_numer_denom()[0]
    generators = sorted(_generators(expression), key=lambda g: g.name if g.is_Symbol else str(g))
    return sympy.ring(generators, sympy.QQ)[0].from_expr(expression)


def _pivot(polynomial: PolyElement, allowed: set[Any] | None, constant: bool) -> Pivot | None:
    """Find a symbol that appears linearly, with a constant coefficient if so asked."""
    ring = polynomial.ring
    buried = set().union(*(g.free_symbols for g in ring.symbols if not g.is_Symbol))
    for symbol, generator in zip(ring.symbols, ring.gens, strict=True):
        usable = (
            symbol.is_Symbol and symbol not in buried and (allowed is None or symbol in allowed)
        )
        if usable and polynomial.degree(generator) == 1:
            slope = polynomial.diff(generator)
            if slope.is_ground or not constant:
                return Pivot(symbol, slope.as_expr(), (slope * generator - polynomial).as_expr())
    return None


def eliminate(
    facts: tuple[Fact, ...], allowed: set[Any] | None = None
) -> Iterator[tuple[Substitution, tuple[Fact, ...]]]:
    """Yield each way to solve the equations for `allowed` symbols, and the facts left over."""
    for constant in (True, False):
        for position, fact in enumerate(facts):
            if not isinstance(fact, Equal):
                continue
            others = facts[:position] + facts[position + 1 :]
            polynomial = numerator(fact.args[0] - fact.args[1])
            if polynomial.is_ground:
                yield from () if polynomial else eliminate(others, allowed)
                return
            factors = [polynomial] if constant else [f for f, _ in polynomial.factor_list()[1]]
            pivots = [_pivot(factor, allowed, constant) for factor in factors]
            if not any(pivots):
                continue
            for factor, pivot in zip(factors, pivots, strict=True):
                if pivot:
                    yield from _substitute(pivot, others, allowed)
                else:
                    yield from eliminate((*others, Equal(factor.as_expr(), ZERO)), allowed)
            return
    yield {}, facts


def _substitute(
    pivot: Pivot, facts: tuple[Fact, ...], allowed: set[Any] | None
) -> Iterator[tuple[Substitution, tuple[Fact, ...]]]:
    symbol, slope, value = pivot
    divisible = () if slope.is_Rational else (Unequal(slope, ZERO),)
    reduced = tuple(fact.xreplace({symbol: value / slope}) for fact in facts)
    for rest, left in eliminate(reduced + divisible, allowed):
        yield {symbol: (value / slope).xreplace(rest)} | rest, left
    if divisible:  # Where the slope is 0, any value will do. AllOf leaves that case to sampling.
        yield from eliminate((AllOf(Equal(slope, ZERO), Equal(value, ZERO)), *facts), allowed)


@remembered
def _branches(hypotheses: tuple[Fact, ...]) -> list[tuple[Substitution, list[Region]]]:
    """Return the solutions of the equations at which the other hypotheses can be met."""
    branches = [(solved, regions(conditions)) for solved, conditions in eliminate(hypotheses)]
    return [branch for branch in branches if not any(region.is_empty for region in branch[1])]


@remembered
def _margin(fact: Fact) -> Any:
    return sympy.expand(fact.args[1] - fact.args[0])


def _is_evident(claim: Fact, conditions: list[Fact]) -> bool:
    """Say whether a claim is an identity, or one of the conditions rearranged."""
    if not isinstance(claim, Equal | AtMost) or claim.has(sympy.nan, sympy.zoo):
        return False
    if not numerator(claim.args[0] - claim.args[1]):
        return True
    alike = [fact for fact in conditions if fact.func is claim.func]
    return any(_margin(fact) == _margin(claim) for fact in alike)


_PARAMETER_SIGNS = (
    *(Below(ZERO, sympy.Symbol(name)) for name in sorted(POSITIVE)),
    *(AtMost(ZERO, sympy.Symbol(name)) for name in sorted(NON_NEGATIVE)),
)


def _flatten(facts: Iterable[Fact]) -> Iterator[Fact]:
    for fact in facts:
        yield from _flatten(fact.args) if isinstance(fact, AllOf) else [fact]


def _is_curve(fact: Fact) -> bool:
    """A grid meets a curve only at special points, as it meets a circle only on the axes."""
    return isinstance(fact, Equal) and numerator(_margin(fact)).as_expr().has(*_CURVED)


def _test(claim: Fact, conditions: list[Fact], point: Point, line: int) -> bool:
    """Raise if the point refutes the claim. Otherwise say whether the claim had a value there."""
    try:
        if evaluator(claim)(point) or _holds_but_for_rounding(claim, point):
            return True
        fault = "it is false"
        if isinstance(claim, Equal | AtMost | Below):
            left, right = (value_at(side, point) for side in claim.args)
            relation = {Equal: "=", AtMost: "<=", Below: "<"}[type(claim)]
            fault = f"it claims {left} {relation} {right}"
    except ArithmeticError:
        return False
    except Undefined as error:
        if _is_evident(claim, conditions):
            return True
        fault = str(error)
    if not all(holds(evaluator(fact), point) for fact in conditions):  # They were met in floats.
        return False
    values = ", ".join(f"{name} = {point[name]}" for name in sorted(map(str, claim.free_symbols)))
    raise DerivationError(fault + f" when {values}" * bool(values), line)


def _holds_but_for_rounding(claim: Fact, point: Point) -> bool:
    if all(g.is_Symbol for side in claim.args for g in _generators(side)):
        return False
    again = Point(point.seed, (claim,), precise)
    again.update({name: precise(value) for name, value in point.items()})
    return holds(evaluator(claim, precise), again)


def prove(claim: Fact, hypotheses: Iterable[Fact] = (), line: int = 1) -> None:
    """Raise a DerivationError, with a counterexample, unless the claim follows."""
    if isinstance(claim, Implies):
        return prove(claim.args[1], [*hypotheses, claim.args[0]], line)
    branches = _branches((*_flatten(hypotheses), *_PARAMETER_SIGNS))
    if not branches:
        raise DerivationError("no point satisfies its hypotheses", line)
    tested = False
    for substitution, all_regions in branches:
        reduced = claim.xreplace(substitution)
        relevant = [region for region in all_regions if region.names & names_of(reduced)]
        conditions = [fact for region in relevant for fact in region.conditions]
        for seed in range(max(SAMPLES // len(branches), 24)):
            # One point refutes most wrong claims, more cheaply than expansion would.
            if seed == 1 and _is_evident(reduced, conditions):
                tested = True
                break
            if (point := point_in(relevant, reduced, seed)) is not None:
                tested |= _test(reduced, conditions, point, line)
        else:
            if any(map(_is_curve, conditions)):
                raise DerivationError("it needs a given equation that cannot be solved", line)
    if not tested:
        raise DerivationError("it has no value at any point that was tried", line)


def prove_by_signs(claim: Fact, hypotheses: Iterable[Fact], line: int = 1) -> None:
    """If the claim is a ≤, prove it by writing its margin as a sum of non-negative terms.

    A term is a product of at most two factors, each a square or the margin of a hypothesis. The
    weights of the terms are found in floating point, and confirmed exactly.
    """
    if isinstance(claim, Implies):
        return prove_by_signs(claim.args[1], [*hypotheses, claim.args[0]], line)
    if not isinstance(claim, AtMost):
        return
    for substitution, conditions in eliminate((*_flatten(hypotheses), *_PARAMETER_SIGNS)):
        reduced = claim.xreplace(substitution)
        known = [_margin(fact) for fact in conditions if isinstance(fact, AtMost | Below)]
        powers = reduced.atoms(sympy.Pow) | _margin(reduced).atoms(sympy.Pow)
        known += sorted((p for p in powers if p.exp.is_even or p.base in known), key=str)
        ring, (margin, *factors) = sympy.sring([_margin(reduced), 1, *known], domain=sympy.QQ)
        terms = [first * second for first, second in combinations_with_replacement(factors, 2)]
        monomials = sorted(set(margin).union(*terms))
        columns = [[float(term.get(m, 0)) for m in monomials] for term in [margin, *terms]]
        found = linprog(np.ones(len(terms)), A_eq=np.transpose(columns[1:]), b_eq=columns[0])
        weights = found.x if found.success else np.zeros(len(terms))
        exact = [sympy.Rational(k).limit_denominator(1000) if k > 0 else 0 for k in weights]
        if margin != sum(
            (ring(k) * term for k, term in zip(exact, terms, strict=True) if k), ring.zero
        ):
            raise DerivationError("its sides do not differ by terms known to be non-negative", line)
