"""L-BFGS (Nocedal, 1980) in single precision. SciPy's spent more time on itself than on the objective."""

from collections import deque
from collections.abc import Callable

import numpy as np

from boxwood.arrays import Floats

STEPS, PROGRESS = 60, 1e-3
"""It stops after so many steps, or at one that lowers the objective by less than this share."""
HISTORY = 5

type History = deque[tuple[Floats, Floats, np.floating]]
"""The last steps, each with its change in the gradient and with the product of the two."""


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]],
    point: Floats,
    progress: float = PROGRESS,
    steps: int = STEPS,
) -> Floats:
    """`objective` gives its value and its gradient."""
    value, gradient = objective(point)
    history: History = deque(maxlen=HISTORY)
    for _ in range(steps):
        step = _direction(gradient, history)
        while (reached := objective(point + step))[0] > value and np.abs(step).max() > 1e-6:
            step /= 2
        point, change, gain = point + step, reached[1] - gradient, value - reached[0]
        value, gradient = reached
        if (curvature := np.vdot(step, change)) <= 1e-9 or (len(history) > 1 and gain < progress * value):
            break
        history.append((step, change, curvature))
    return point


def _direction(gradient: Floats, history: History) -> Floats:
    """The two-loop recursion: minus the gradient, times the estimate of the inverse Hessian."""
    if not history:
        return -gradient / np.maximum(np.linalg.norm(gradient), 1)
    direction, shares = -gradient, []
    for step, change, curvature in reversed(history):
        shares.append(np.vdot(step, direction) / curvature)
        direction -= shares[-1] * change
    _, change, curvature = history[-1]
    direction *= curvature / np.vdot(change, change)
    for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
        direction += (share - np.vdot(change, direction) / curvature) * step
    return direction
