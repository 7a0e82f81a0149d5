"""Real texts that need no download: the docstrings of the standard library, SciPy and scikit-learn."""

import re
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import polars as pl

FEWEST_WORDS = 20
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

    >>> len(boxwood.demo_texts()) > 1000
    True
    """
    return labelled_texts()["text"].to_list()


def labelled_texts() -> pl.DataFrame:
    """Each `text` of `demo_texts`, with a path in `TREE` as its `label` if its module has one subject."""
    topics = {f"{module}.": path for path, modules in _MODULES.items() for module in modules.split()}
    labels: dict[str, str | None] = {}
    for module, docstring in sorted(_docstrings()):
        words = _SECTION.split(docstring)[0].split()
        if len(words) >= FEWEST_WORDS:
            paths = (path for package, path in topics.items() if f"{module}.".startswith(package))
            labels[" ".join(words)] = next(paths, None)
    return pl.DataFrame(sorted(labels.items()), {"text": pl.String, "label": pl.String}, orient="row")


def _docstrings() -> Iterator[tuple[str, str]]:
    """Each module's name, with each of its docstrings."""
    for module, file in _source_files():
        # Parsing every file would take longer than the demo itself.
        pieces = file.read_text("utf-8", errors="replace").split('"""')
        for code, string in zip(pieces[::2], pieces[1::2], strict=False):
            if code.rstrip(" \nr")[-1:] in ("", ":"):
                yield module, string


def _source_files() -> Iterator[tuple[str, Path]]:
    """Each module's name and file, without importing it."""
    roots = {"": Path(sysconfig.get_path("stdlib"))}
    for package in ("scipy", "sklearn"):
        if (spec := find_spec(package)) and spec.origin:
            roots[f"{package}."] = Path(spec.origin).parent
    for prefix, root in roots.items():
        for folder, subfolders, files in root.walk():
            subfolders[:] = set(subfolders) - _SKIPPED
            for file in (folder / name for name in files if name.endswith(".py")):
                yield prefix + ".".join(file.with_suffix("").relative_to(root).parts), file
