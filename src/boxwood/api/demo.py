"""Real texts that need no download: the docstrings of the standard library, SciPy and scikit-learn."""

import os
import re
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

SHORTEST = 20
TREE = """\
mathematics
  linear algebra: matrix, eigenvalues
  optimization: minimize, solver
  interpolation: spline
  signal processing: filter, frequency
  special functions: bessel
statistics
  probability distributions: random variable
  hypothesis tests: null hypothesis
machine learning
  classification: classifier
  regression
  clustering
  datasets
programming
  files: directory, path
  networking: socket, server
  email: message, header
  concurrency: thread, coroutine
  classes: attribute, method
"""
"""An outline of what the docstrings are about, for `boxwood demo` to mine."""

_SKIPPED = {
    "site-packages",
    "dist-packages",
    "test",
    "tests",
    "idlelib",
    "turtledemo",
    "lib2to3",
    "externals",
}
_SECTION = re.compile(r"\n[^\n]+\n\s*-{3,}\n|>>>")


def demo_texts() -> list[str]:
    """The prose that opens each docstring, where it has 20 words or more. It varies with what is installed."""
    prose = (" ".join(_SECTION.split(text)[0].split()) for text in _docstrings())
    return sorted({text for text in prose if text.count(" ") >= SHORTEST - 1})


def _docstrings() -> Iterator[str]:
    packages = (find_spec(name) for name in ("scipy", "sklearn"))
    roots = [Path(sysconfig.get_path("stdlib")), *(Path(p.origin).parent for p in packages if p and p.origin)]
    for root in roots:
        for folder, below, files in os.walk(root):
            below[:] = set(below) - _SKIPPED
            for name in files:
                if name.endswith(".py"):
                    # Parsing every file would take longer than the demo itself.
                    pieces = Path(folder, name).read_text("utf-8", errors="replace").split('"""')
                    for code, string in zip(pieces[::2], pieces[1::2], strict=False):
                        if code.rstrip(" \nr")[-1:] in ("", ":"):
                            yield string
