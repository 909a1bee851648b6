"""Statements as sympy expressions, and their value at a point.

sympy's own relations, Max and Piecewise try to simplify themselves whenever they are built, which
would take most of the time of a check. These do nothing until they are evaluated.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy

from .errors import DerivationError

TRANSCENDENTAL = ("exp", "log", "sin", "cos", "tanh")
# A notebook may verify claims without end, so the caches of what is proved and sampled are bounded.
remembered = lru_cache(maxsize=5_000)
TOLERANCE = 1e-9  # Only where a root, an exponential or data has brought in floating point.


class Undefined(DerivationError):
    """An expression has no value at a point, for a reason other than a division by zero."""


class _Inert(sympy.Expr):
    is_commutative = True


class Fact(_Inert):
    """Something that is true or false at each point."""


class Equal(Fact):
    """left = right"""


class Unequal(Fact):
    """left ≠ right"""


class AtMost(Fact):
    """left ≤ right"""


class Below(Fact):
    """left < right"""


class AllOf(Fact):
    """Every argument holds."""


class AnyOf(Fact):
    """Some argument holds."""


class Implies(Fact):
    """If the first argument holds, so does the second."""


class Cases(_Inert):
    """Conditions and values in turn. The condition `AllOf()` stands for "otherwise"."""

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        return Cases(*(arg if isinstance(arg, Fact) else arg.diff(symbol) for arg in self.args))


class Largest(_Inert):
    """The largest argument. At a kink the cases of its derivative disagree, so it has none."""

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        return Cases(*(part for arg in self.args for part in (Equal(arg, self), arg.diff(symbol))))


def _power(base: Any, power: Any) -> Any:
    """Stay exact, unless the power is a root or would have millions of digits."""
    return base**power if power % 1 == 0 and abs(power) < 100 else math.pow(base, power)


Evaluator = Callable[[Any], Any]

# Whether a relation holds when its left side is equal to, less than and greater than its right.
_TRUTH = {
    Equal: (True, False, False),
    Unequal: (False, True, True),
    AtMost: (True, True, False),
    Below: (False, True, False),
}
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Pow: _power,
    **{getattr(sympy, name): getattr(math, name) for name in TRANSCENDENTAL},
    Largest: lambda *values: max(values),
}


def precise(value: Any) -> sympy.Float:
    """Convert to so many digits that terms as large as any float can cancel without harm."""
    return sympy.sympify(value).evalf(400)


def _is_close(left: Any, right: Any, tolerance: float) -> bool:
    inexact = isinstance(left, float | sympy.Float) or isinstance(right, float | sympy.Float)
    return left == right or (
        inexact and math.isclose(left, right, rel_tol=tolerance, abs_tol=tolerance)
    )


def _atom(node: Any, number: Callable[[Any], Any]) -> Evaluator:
    if node.is_Symbol:
        return operator.itemgetter(node.name)
    if node.is_extended_real:
        value = number(Fraction(node.p, node.q)) if node.is_Rational else float(node)
        value = precise(node) if number is precise else value
        return lambda point: value

    def fail(point: Any) -> None:
        raise Undefined("a value is not real") if node is sympy.I else ZeroDivisionError

    return fail


def _cases(node: Cases, parts: list[Evaluator], tolerance: float) -> Evaluator:
    cases = list(zip(node.args[::2], parts[::2], parts[1::2], strict=True))
    stated = [(test, then) for condition, test, then in cases if condition.args]
    otherwise = [then for condition, _, then in cases if not condition.args]

    def choose(point: Any) -> Any:
        values = [then(point) for then in [t for test, t in stated if test(point)] or otherwise]
        if not values or not all(_is_close(values[0], value, tolerance) for value in values):
            raise Undefined("cases leave a gap or disagree")
        return values[0]

    return choose


def _fact(kind: Any, parts: list[Evaluator], tolerance: float, is_precise: bool) -> Evaluator:
    if kind is Implies:
        return lambda point: not parts[0](point) or parts[1](point)
    if kind in (AllOf, AnyOf):
        combine = all if kind is AllOf else any
        return lambda point: combine(part(point) for part in parts)
    if_equal, if_less, if_greater = _TRUTH[kind]

    def compare(point: Any) -> bool:
        left, right = parts[0](point), parts[1](point)
        if is_precise and not if_equal:  # These digits can tell exp(-1000) from 0.
            is_tie = abs(left - right) <= tolerance * min(abs(left), abs(right))
        else:
            is_tie = _is_close(left, right, tolerance)
        if is_tie:
            return if_equal
        return if_less if left < right else if_greater and bool(left > right)  # Or one is NaN.

    return compare


@remembered
def evaluator(
    node: Any, number: Callable[[Any], Any] = Fraction, tolerance: float = TOLERANCE
) -> Evaluator:
    """Compile an expression into a function of a point, which maps names to `number`s."""
    if node.is_Atom:
        return _atom(node, number)
    parts = [evaluator(arg, number, tolerance) for arg in node.args]
    if isinstance(node, Cases):
        return _cases(node, parts, tolerance)
    if isinstance(node, Fact):
        return _fact(node.func, parts, tolerance, number is precise)
    if node.func not in _FUNCTIONS:  # Nothing is known of it, so each of its values is a name.
        return lambda point: point[f"{node.func}{[round(float(f(point)), 9) + 0.0 for f in parts]}"]
    function = node.func if number is precise and node.func != Largest else _FUNCTIONS[node.func]

    def apply(point: Any) -> Any:
        values = [part(point) for part in parts]
        try:
            return function(*values)
        except ValueError:
            raise Undefined("a root or a logarithm is not real") from None

    return apply


def value_at(expression: Any, point: Any, tolerance: float = TOLERANCE) -> Any:
    """Evaluate, in exact fractions where possible."""
    return evaluator(expression, Fraction, tolerance)(point)
