"""JoSH's two objectives and its optimiser, compiled. Equation numbers are those of the authors' slides.

Every word, context and category is a row of one table of unit vectors.
"""

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import inline, kernel, prefetch

AHEAD = 4
"""Rows are met in no order, so each is asked for this many turns before it is needed."""
CACHE_LINE = 64


@inline
def _dot(left: Floats, i: int, right: Floats, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


@inline
def _ask_for(table: Floats, row: int) -> None:
    for byte in range(0, table.strides[0], CACHE_LINE):
        prefetch(np.intp(table.ctypes.data) + row * table.strides[0] + byte)


@inline
def _step(points: Floats, row: int, gradients: Floats, slot: int, rate: np.float32) -> None:
    """Riemannian SGD: `R(α (I − θθᵀ) ∇)`, where `R` adds the step to the point and normalises."""
    own = along = square = np.float32(0)
    for k in range(points.shape[1]):
        point, gradient = points[row, k], gradients[slot, k]
        own, along, square = own + point * point, along + point * gradient, square + gradient * gradient
    # The length after the step follows from those three sums, which saves a pass.
    kept = np.float32(1) - rate * along
    length = np.sqrt(kept * (kept * own + np.float32(2) * rate * along) + rate * rate * square)
    length = max(length, np.float32(1e-12))
    kept, rate = kept / length, rate / length
    for k in range(points.shape[1]):
        points[row, k] = kept * points[row, k] + rate * gradients[slot, k]


@kernel
def ascend(table: Floats, rows: Ints, gradients: Floats, rate: np.float32, lane: int, lanes: int) -> None:
    """Step each row along its gradient, in order. A lane takes only its own rows, so threads never meet."""
    slots, count = np.empty(len(rows), np.int32), 0
    for slot in range(len(rows)):
        slots[count] = slot
        count += int((rows[slot] >= 0) & (np.uint32(rows[slot]) % np.uint32(lanes) == lane))
    for at in range(count):
        later = slots[min(at + AHEAD, count - 1)]
        _ask_for(table, rows[later])
        _ask_for(gradients, later)
        _step(table, rows[slots[at]], gradients, slots[at], rate)


@kernel
def text_gradients(
    table: Floats,
    documents: Floats,
    offsets: Ints,
    reach: Ints,
    widest: int,
    rows: Ints,
    gradients: Floats,
    margin: np.float32,
    rate: np.float32,
) -> None:
    """Equation (10), first line: `v·u + u·d` is to exceed `v·u' + u'·d` by the margin.

    `rows[p]` names the context vector, the word vector and the sampled words of position `p`, whose window
    is `reach[p]`. Their gradients go to `gradients`, in the same order, and a word that has none becomes -1.
    The table is only read. A document belongs to this call alone, so it moves at once.
    """
    size, slots = table.shape[1], rows.shape[1]
    gap, to_document = np.empty(size, np.float32), np.zeros((1, size), np.float32)
    missed = np.empty(2 * widest + 1, np.int64)
    for document in range(len(documents)):
        start, stop = offsets[document], offsets[document + 1]
        gradients[start * slots : stop * slots : slots] = 0
        for position in range(start, stop):
            for slot in range(slots):
                _ask_for(table, rows[min(position + AHEAD, offsets[-1] - 1), slot])
            first, last = max(start, position - reach[position]), min(stop, position + reach[position] + 1)
            word, to_word, moved = rows[position, 1], gradients[position * slots + 1], False
            for slot in range(2, slots):
                sampled, wanted, count = rows[position, slot], margin, 0
                for k in range(size):
                    difference = table[word, k] - table[sampled, k]
                    gap[k] = difference
                    wanted -= difference * documents[document, k]
                # Listing the contexts that miss the margin, with no branch, lets their products overlap.
                for other in range(first, last - 1):
                    missed[count] = near = other + int(other >= position)
                    context, lead = rows[near, 0], np.float32(0)
                    for k in range(size):
                        lead += gap[k] * table[context, k]
                    count += int(lead < wanted)
                if count == 0:
                    rows[position, slot] = -1
                    continue
                to_sampled, times = gradients[position * slots + slot], np.float32(count)
                for k in range(size):
                    to_sampled[k] = -times * documents[document, k]
                for k in range(size):
                    to_document[0, k] += times * gap[k]
                for at in range(count):
                    context, to_context = rows[missed[at], 0], gradients[missed[at] * slots]
                    for k in range(size):
                        to_sampled[k] -= table[context, k]
                    for k in range(size):
                        to_context[k] += gap[k]
                for k in range(size):
                    to_word[k] = (to_word[k] if moved else np.float32(0)) - to_sampled[k]
                moved = True
            if moved:
                _step(documents, document, to_document, 0, rate)
                to_document[0] = 0
            else:
                rows[position, 1] = -1


@kernel
def tree_step(
    table: Floats,
    categories: Ints,
    parents: Ints,
    rivals: Ints,
    margins: Floats,
    members: Ints,
    pulls: Floats,
    intra_margin: np.float32,
    rate: np.float32,
) -> None:
    """One step on equation (9), and on the second line of (10), for each category in turn.

    A category is to be nearer its parent than any rival sibling by its margin, and each of its member terms
    within `intra_margin` of it, pulled in proportion to κ. All are given as rows of the table, or -1.
    """
    size = table.shape[1]
    work = np.empty((2, size), np.float32)
    own, other = 0, 1
    for at in range(len(categories)):
        category, parent = categories[at], parents[at]
        work[own] = 0
        for k in range(size):
            work[other, k] = table[category, k]
        wanted = _dot(table, category, table, parent) - margins[at]
        share = np.float32(1 / max(1, (rivals[at] >= 0).sum()))
        for rival in rivals[at]:
            if rival >= 0 and _dot(table, category, table, rival) > wanted:
                for k in range(size):
                    work[own, k] += share * (table[parent, k] - table[rival, k])
                _step(table, parent, work, other, rate * share)
                _step(table, rival, work, other, -rate * share)
        for place in range(members.shape[1]):
            term, pull = members[at, place], pulls[at, place]
            if pull > 0 and _dot(table, category, table, term) < intra_margin:
                for k in range(size):
                    work[own, k] += pull * table[term, k]
                _step(table, term, work, other, rate * pull)
        _step(table, category, work, own, rate)
