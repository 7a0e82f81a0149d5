"""What the benchmarks share: running a command, and printing a table."""

import subprocess
import sys
from collections.abc import Iterable

# A child's peak memory starts at its parent's, so each command is started by a small process of its own.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run(*command: object) -> tuple[float, float]:
    """A program's seconds and peak megabytes, on Linux or macOS."""
    launch = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    seconds, megabytes = subprocess.run(launch, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), float(megabytes)


def boxwood(*arguments: object) -> tuple[float, float]:
    return run("boxwood", *arguments, "--quiet")


def row(*cells: object) -> None:
    """A row of a Markdown table. A float is a score, shown to three places."""
    shown = (
        f"{cell:.3f}".replace("0.", ".", int(abs(cell) < 1)) if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(shown)} |", flush=True)


def table(title: str, headings: Iterable[str]) -> None:
    print(f"\n### {title}\n")
    row(*(headings := list(headings)))
    print("|---" + "|---:" * (len(headings) - 1) + "|")
