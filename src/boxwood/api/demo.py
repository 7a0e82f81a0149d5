"""Real texts that need no download: the docstrings of the standard library, SciPy and scikit-learn."""

import os
import re
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import polars as pl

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
_MODULES = {
    "mathematics/linear algebra": "scipy.linalg scipy.sparse.linalg",
    "mathematics/optimization": "scipy.optimize",
    "mathematics/interpolation": "scipy.interpolate",
    "mathematics/signal processing": "scipy.signal",
    "mathematics/special functions": "scipy.special",
    "statistics/probability distributions": "scipy.stats._continuous_distns scipy.stats._discrete_distns "
    "scipy.stats._multivariate scipy.stats._distn_infrastructure random",
    "statistics/hypothesis tests": "scipy.stats._hypotests scipy.stats._morestats scipy.stats._mannwhitneyu",
    "machine learning/classification": "sklearn.naive_bayes sklearn.discriminant_analysis sklearn.multiclass "
    "sklearn.metrics._classification sklearn.calibration sklearn.semi_supervised",
    "machine learning/regression": "sklearn.linear_model sklearn.isotonic sklearn.kernel_ridge",
    "machine learning/clustering": "sklearn.cluster sklearn.metrics.cluster scipy.cluster",
    "machine learning/datasets": "sklearn.datasets",
    "programming/files": "pathlib shutil tempfile tarfile zipfile glob filecmp posixpath fileinput",
    "programming/networking": "socket socketserver ssl http urllib ftplib ipaddress xmlrpc",
    "programming/email": "email mailbox smtplib imaplib poplib",
    "programming/concurrency": "threading asyncio concurrent multiprocessing queue",
    "programming/classes": "abc inspect enum dataclasses typing types",
}
"""The modules whose docstrings are taken to be about each topic."""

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
    """The prose that opens each docstring, where it has 20 words or more. It varies with what is installed.

    >>> model = boxwood.BoxTM().fit(boxwood.demo_texts())
    """
    return labelled_texts()["text"].to_list()


def labelled_texts() -> pl.DataFrame:
    """Each `text` of `demo_texts`, with a path in `TREE` as its `label` if its module has one subject."""
    topics = {f"{module}.": path for path, modules in _MODULES.items() for module in modules.split()}
    labels: dict[str, str | None] = {}
    for module, docstring in sorted(_docstrings()):
        if (text := " ".join(_SECTION.split(docstring)[0].split())).count(" ") >= SHORTEST - 1:
            labels[text] = next(
                (path for start, path in topics.items() if f"{module}.".startswith(start)), None
            )
    return pl.DataFrame(sorted(labels.items()), {"text": pl.String, "label": pl.String}, orient="row")


def _docstrings() -> Iterator[tuple[str, str]]:
    """Each module's name, with each of its docstrings."""
    packages = (find_spec(name) for name in ("scipy", "sklearn"))
    roots = [Path(sysconfig.get_path("stdlib")), *(Path(p.origin).parent for p in packages if p and p.origin)]
    for root in roots:
        top = root if root == roots[0] else root.parent
        for folder, below, files in os.walk(root):
            below[:] = set(below) - _SKIPPED
            for name in files:
                if name.endswith(".py"):
                    module = ".".join(Path(folder, name[:-3]).relative_to(top).parts)
                    # Parsing every file would take longer than the demo itself.
                    pieces = Path(folder, name).read_text("utf-8", errors="replace").split('"""')
                    for code, string in zip(pieces[::2], pieces[1::2], strict=False):
                        if code.rstrip(" \nr")[-1:] in ("", ":"):
                            yield module, string
