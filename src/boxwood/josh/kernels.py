"""JoSH's two objectives and its optimiser, compiled. Equation numbers are those of the authors' slides.

Every word, context and category is a row of one table of unit vectors.
"""

import numpy as np

from boxwood.arrays import Floats, Ints
from boxwood.numeric.jit import inline, kernel

BOLDEST = 2.0
"""The longest step of `insist`, so that one mistaken label does little harm."""


@inline
def _dot(left: Floats, i: int, right: Floats, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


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
    for slot in range(len(rows)):
        if rows[slot] >= 0 and rows[slot] % lanes == lane:
            _step(table, rows[slot], gradients, slot, rate)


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
    is `reach[p]`. Their gradients go to `gradients`, in the same order, and a sampled word that has none
    becomes -1. The table is only read. A document belongs to this call alone, so it moves at once.
    """
    size, slots = table.shape[1], rows.shape[1]
    work = np.empty((3, size), np.float32)
    gap, pull, drift = 0, 1, 2
    missed = np.empty(2 * widest + 2, np.int64)
    for document in range(len(documents)):
        start, stop = offsets[document], offsets[document + 1]
        gradients[start * slots : stop * slots] = 0
        for position in range(start, stop):
            first, last = max(start, position - reach[position]), min(stop, position + reach[position] + 1)
            word, own = rows[position, 1], position * slots
            work[drift] = 0
            for negative in range(2, slots):
                sampled = rows[position, negative]
                for k in range(size):
                    work[gap, k] = table[word, k] - table[sampled, k]
                wanted, count = margin - _dot(work, gap, documents, document), 0
                # Listing the contexts that miss the margin, with no branch, lets their products overlap.
                for near in range(first, last):
                    missed[count] = near
                    count += int((near != position) & (_dot(work, gap, table, rows[near, 0]) < wanted))
                if count == 0:
                    rows[position, negative] = -1
                    continue
                short = np.float32(count)
                for k in range(size):
                    work[pull, k] = short * documents[document, k]
                    work[drift, k] += short * work[gap, k]
                for at in range(count):
                    near = missed[at]
                    context = rows[near, 0]
                    for k in range(size):
                        work[pull, k] += table[context, k]
                    for k in range(size):
                        gradients[near * slots, k] += work[gap, k]
                for k in range(size):
                    gradients[own + 1, k] += work[pull, k]
                for k in range(size):
                    gradients[own + negative, k] = -work[pull, k]
            _step(documents, document, work, drift, rate)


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


@kernel
def leave_out(
    starts: Ints,
    terms: Ints,
    values: Floats,
    share_starts: Ints,
    outputs: Ints,
    shares: Floats,
    counts: Floats,
    scale: np.float32,
    scores: Floats,
) -> None:
    """Correct naive Bayes's scores to what they would be if each document's own terms had not been counted."""
    for row in range(len(scores)):
        for held in range(share_starts[row], share_starts[row + 1]):
            output, share, loss = outputs[held], shares[held], np.float32(0)
            for at in range(starts[row], starts[row + 1]):
                rest = np.float32(1) - values[at] * share / counts[terms[at], output]
                loss += values[at] * np.log(max(rest, np.float32(1e-6)))
            scores[row, output] += scale * loss


@kernel
def insist(
    starts: Ints, terms: Ints, values: Floats, rows: Ints, wanted: Ints, rest: Floats, weights: Floats
) -> None:
    """Passive-aggressive learning (Crammer et al., 2006): move the weights until each row wins by 1.

    `rest` holds the part of each listed row's scores that does not come from these weights.
    """
    for case in range(len(rows)):
        start, stop, own = starts[rows[case]], starts[rows[case] + 1], wanted[case]
        scores = rest[case]
        for at in range(start, stop):
            for output in range(len(scores)):
                scores[output] += values[at] * weights[terms[at], output]
        rival, shortfall = own, np.float32(0)
        for output in range(len(scores)):
            if output != own and 1 + scores[output] - scores[own] > shortfall:
                rival, shortfall = output, np.float32(1) + scores[output] - scores[own]
        step = min(shortfall / 2, BOLDEST)
        for at in range(start, stop):
            weights[terms[at], own] += step * values[at]
            weights[terms[at], rival] -= step * values[at]
