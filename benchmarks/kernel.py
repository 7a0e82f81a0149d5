"""The box kernel, forward and backward, against the paper's formula in PyTorch. Both get every core.

python benchmarks/kernel.py
"""

import timeit

import numpy as np
import torch
from harness import row, table

from boxwood import parallel
from boxwood.boxtm.boxes import log_affinity, nearly_full
from boxwood.boxtm.kernels import TEMPERATURE

TOPICS, WORDS, DIMENSIONS = 75, 8192, 50


def as_in_the_paper(topics: np.ndarray, words: np.ndarray, upstream: np.ndarray) -> np.ndarray:
    t, w = (torch.tensor(boxes.T.copy(), requires_grad=True) for boxes in (topics, words))
    lower = TEMPERATURE * torch.logaddexp(t[:, None, :, 0] / TEMPERATURE, w[..., 0] / TEMPERATURE)
    upper = -TEMPERATURE * torch.logaddexp(-t[:, None, :, 1] / TEMPERATURE, -w[..., 1] / TEMPERATURE)
    sides = torch.nn.functional.softplus(upper - lower - 2 * np.euler_gamma * TEMPERATURE, 1 / TEMPERATURE)
    torch.log(sides).sum(2).backward(torch.tensor(upstream))
    return w.grad.numpy().T


def fused(topics: np.ndarray, words: np.ndarray, upstream: np.ndarray) -> np.ndarray:
    return log_affinity(topics, words)[1](upstream)[1]


def main() -> None:
    rng = np.random.default_rng(0)
    given = (
        nearly_full(TOPICS, DIMENSIONS, rng),
        nearly_full(WORDS, DIMENSIONS, rng),
        rng.random((TOPICS, WORDS), "f"),
    )
    with parallel.threads():
        error = np.abs(fused(*given) / as_in_the_paper(*given) - 1).max()
        ours, theirs = (
            min(timeit.repeat(lambda f=f: f(*given), number=1, repeat=7)) for f in (fused, as_in_the_paper)
        )
    table(
        f"{TOPICS} topics × {WORDS:,} words × {DIMENSIONS}",
        ["PyTorch, ms", "Boxwood, ms", "Ratio", "Largest error"],
    )
    row(f"{1000 * theirs:.0f}", f"{1000 * ours:.1f}", f"{theirs / ours:.0f}", f"{error:.0e}")


if __name__ == "__main__":
    main()
