"""JoSH's two objectives and its optimiser, compiled. Equation numbers are those of the authors' slides.

Every word, context and category is a row of one table of unit vectors.
"""

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import inline, kernel


@inline
def _dot(left: Floats, i: int, right: Floats, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


@kernel
def step(points: Floats, row: int, gradients: Floats, slot: int, rate: np.float32) -> None:
    """Riemannian SGD: `R(α (I − θθᵀ) ∇)`, where `R` adds the step to the point and normalises."""
    own = along = square = np.float32(0)
    for k in range(points.shape[1]):
        point, gradient = points[row, k], gradients[slot, k]
        own, along, square = own + point * point, along + point * gradient, square + gradient * gradient
    # The length after the step follows from those three sums, which saves a pass.
    kept = np.float32(1) - rate * along
    length = np.sqrt(kept * (kept * own + np.float32(2) * rate * along) + rate * rate * square)
    kept, rate = kept / length, rate / length
    for k in range(points.shape[1]):
        points[row, k] = kept * points[row, k] + rate * gradients[slot, k]


@kernel
def ascend(table: Floats, rows: Ints, gradients: Floats, rate: np.float32, lane: int, lanes: int) -> None:
    """Step each row along its gradient, in order. A lane takes only its own rows, so threads never meet."""
    for slot in range(len(rows)):
        if rows[slot] >= 0 and rows[slot] % lanes == lane:
            step(table, rows[slot], gradients, slot, rate)


@kernel
def text_gradients(
    table: Floats,
    documents: Floats,
    offsets: Ints,
    reach: Ints,
    rows: Ints,
    gradients: Floats,
    margin: np.float32,
    rate: np.float32,
) -> None:
    """Equation (10), first line: `v·u + u·d` is to exceed `v·u' + u'·d` by the margin.

    `rows[p]` names the context vector, the word vector and the sampled words of position `p`, and
    `gradients[p]` receives theirs. The table is only read. A document is this call's own, and moves at once.
    """
    size, slots = table.shape[1], rows.shape[1]
    work = np.empty((3, size), np.float32)
    gap, pull, drift = 0, 1, 2
    for document in range(len(documents)):
        start, stop = offsets[document], offsets[document + 1]
        for slot in range(start * slots, stop * slots):
            for k in range(size):
                gradients[slot, k] = 0
        for position in range(start, stop):
            first, last = max(start, position - reach[position]), min(stop, position + reach[position] + 1)
            word, own = rows[position, 1], position * slots
            for k in range(size):
                work[drift, k] = 0
            for negative in range(2, slots):
                sampled = rows[position, negative]
                for k in range(size):
                    work[gap, k], work[pull, k] = table[word, k] - table[sampled, k], 0
                wanted, short = margin - _dot(work, gap, documents, document), np.float32(0)
                for near in range(first, last):
                    context = rows[near, 0]
                    if near != position and _dot(work, gap, table, context) < wanted:
                        short += np.float32(1)
                        for k in range(size):
                            work[pull, k] += table[context, k]
                            gradients[near * slots, k] += work[gap, k]
                if short == 0:
                    rows[position, negative] = -1
                    continue
                for k in range(size):
                    force = work[pull, k] + short * documents[document, k]
                    gradients[own + 1, k] += force
                    gradients[own + negative, k] = -force
                    work[drift, k] += short * work[gap, k]
            step(documents, document, work, drift, rate)
