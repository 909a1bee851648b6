"""Which variables to work on next, and which to set aside.

Variable v < n is αᵥ, in [0, C], and variable n + v is −αᵥ*, in [−C, 0]. The gradient of the dual
is rᵥ − ε for the first and rᵥ + ε for the second, with r = y − Kβ. In ε-SVR all variables form one
group, whose sum is zero. In ν-SVR each kind is a group with a fixed sum, and ε drops out.
"""

from typing import NamedTuple

import numpy as np

from svrlib.compiled import compiled
from svrlib.inputs import Array, Indices

AGES = 64
# What a move costs, by whether there is room for it. Looking it up is quicker than branching.
BARRIER = np.array([np.inf, 0.0])


class Dual(NamedTuple):
    """The variables, their bounds, and what gives their gradients."""

    a: Array
    lower: Array
    upper: Array
    residuals: Array
    epsilon: float
    groups: int


class Survey(NamedTuple):
    """The variables still in play, in order, and how far they are from optimal.

    ``g`` is the gradient, measured from the middle of its group's violation. ``rise`` is g and
    ``fall`` is −g, or −∞ where a bound forbids that move. ``gap`` estimates the duality gap.
    """

    active: Indices
    rows: Indices
    g: Array
    rise: Array
    fall: Array
    violation: float
    gap: float
    free: int


@compiled
def survey(dual: Dual, active: Indices, margin: float) -> Survey:
    """Set aside the variables that a gradient of over ``margin`` violations holds at a bound."""
    a, lower, upper, residuals, epsilon, groups = dual
    n, m = len(residuals), len(active)
    g, rise, fall = np.empty(m), np.empty(m), np.empty(m)
    split = 0
    for v in active:
        split += v < n
    top = first_top = -np.inf
    bottom = first_bottom = np.inf
    for kind in range(2):
        if kind and groups == 2:
            first_top, first_bottom, top, bottom = top, bottom, -np.inf, np.inf
        shift = epsilon if kind else -epsilon
        for k in range(np.uint64(kind * split), np.uint64(m if kind else split)):
            v = np.uint64(active[k])
            g[k] = residuals[np.uint64(active[k] - kind * n)] + shift
            rise[k], fall[k] = upper[v] - a[v], a[v] - lower[v]
            top = max(top, g[k] - BARRIER[int(rise[k] > 0)])
            bottom = min(bottom, g[k] + BARRIER[int(fall[k] > 0)])
    if groups == 1:
        first_top, first_bottom = top, bottom
    violation = max(top - bottom, first_top - first_bottom, 0.0)

    kept, needed = np.empty(m, np.intp), np.zeros(n, np.bool_)
    count, free, gap = np.uint64(0), 0, 0.0
    for kind in range(2):
        middle = (top + bottom if kind else first_top + first_bottom) / 2
        for k in range(np.uint64(kind * split), np.uint64(m if kind else split)):
            slope, above, below = g[k] - middle, rise[k], fall[k]
            gap += max(slope * above, -slope * below)
            free += (above > 0) & (below > 0)
            up, down = slope - BARRIER[int(above > 0)], -slope - BARRIER[int(below > 0)]
            keep = max(up, down) > -margin * violation
            kept[count], g[count], rise[count], fall[count] = active[k], slope, up, down
            needed[np.uint64(active[k] - kind * n)] |= keep
            count += np.uint64(keep)
    rows, length = np.empty(n, np.intp), 0
    for row in range(n):
        rows[length] = row
        length += needed[row]
    in_play = kept[:count], rows[:length], g[:count], rise[:count], fall[:count]
    return Survey(*in_play, violation, gap, free)


@compiled
def choose(dual: Dual, seen: Survey, age: Indices, size: int) -> Indices:
    """Return the positions in ``seen.active``, in order, of a working set of at most ``size``.

    For half of it, the variables are dealt into hands, and each hand gives the one most eager to
    rise and the one most eager to fall. The free variables most recently picked fill the rest.
    """
    active, rise, fall = seen.active, seen.rise, seen.fall
    hands = size // (4 * dual.groups)
    best, eager = np.zeros(size // 2, np.intp), np.empty(size // 2)
    for slot in range(len(eager)):
        eager[slot] = -np.inf
    hand, n, second = 0, len(dual.residuals), (dual.groups - 1) * hands
    for k in range(len(active)):
        hand = hand + 1 if hand + 1 < hands else 0
        place = np.uint64(2 * (hand if active[k] < n else hand + second))
        if rise[k] > eager[place]:
            best[place], eager[place] = k, rise[k]
        if fall[k] > eager[place + np.uint64(1)]:
            best[place + np.uint64(1)], eager[place + np.uint64(1)] = k, fall[k]
    picked = np.zeros(len(active), np.bool_)
    for winner in best:
        picked[winner], age[active[winner]] = True, 0

    # Count the candidates of each age, and give the places to the youngest.
    chosen, count, places = np.empty(len(active), np.intp), 0, np.zeros(AGES, np.intp)
    for k in range(len(active)):
        chosen[count] = k
        count += picked[k] | (rise[k] == -fall[k])
    for k in chosen[:count]:
        places[age[active[k]]] += 1
    for years in range(AGES):
        places[years] = min(places[years], size)
        size -= places[years]
    length = 0
    for k in chosen[:count]:
        years = age[active[k]]
        chosen[length] = k
        length += places[years] > 0
        places[years] -= 1
        age[active[k]] = min(years + 1, AGES - 1)
    return chosen[:length]
