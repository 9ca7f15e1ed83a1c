"""L-BFGS for millions of weights.

SciPy's keeps its history in doubles, takes no scaling, and sums in an order that depends on the
number of cores, which would change a model's bytes.
"""

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from tagbridge.runtime.arrays import Floats
from tagbridge.runtime.jit import in_place

HISTORY = 5
HALVINGS = 20
SUFFICIENT_DECREASE = 1e-4


def minimize(
    objective: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    curvature: Floats,
    steps: Iterable[object],
) -> Floats:
    """`objective` gives a value and its gradient; `curvature` guesses the Hessian's diagonal."""
    point, (value, gradient) = start, objective(start)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=HISTORY)
    for _ in steps:
        direction = _direction(gradient, curvature, history)
        for _ in range(HALVINGS):
            new_value, new_gradient = objective(point + direction)
            if new_value < value + SUFFICIENT_DECREASE * dot(gradient, direction):
                break
            direction *= 0.5
        else:
            break
        change = new_gradient - gradient
        if (bend := dot(direction, change)) > 0:
            history.append((direction, change, bend))
        point, value, gradient = point + direction, new_value, new_gradient
    return point


def _direction(
    gradient: Floats, curvature: Floats, history: deque[tuple[Floats, Floats, float]]
) -> Floats:
    direction, shares = -gradient, []
    for step, change, bend in reversed(history):
        shares.append(dot(step, direction) / bend)
        _add(direction, -shares[-1], change)
    direction /= curvature
    if history:
        _, change, bend = history[-1]
        direction *= bend / dot(change, change / curvature)
    for step, change, bend in history:
        _add(direction, shares.pop() - dot(change, direction) / bend, step)
    return direction


@in_place
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@in_place
def _add(total: Floats, scale: float, vector: Floats) -> None:
    for k in range(len(total)):
        total[k] += np.float32(scale) * vector[k]
