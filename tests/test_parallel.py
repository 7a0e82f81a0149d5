"""The pool of threads keeps the order of its work, reads little ahead, and never waits for itself."""

import subprocess
import sys
from itertools import count, islice

from boxwood import parallel


def test_results_come_in_order_and_few_items_are_taken_ahead():
    items = count()
    with parallel.threads(3):
        assert list(islice(parallel.imap(lambda item: -item, items), 10)) == list(range(0, -10, -1))
    assert next(items) <= 10 + 3


def test_nested_work_runs_in_place_even_where_threads_inherit_their_context():
    script = """
from threading import get_ident
from boxwood import parallel

def stays(_):
    return parallel.each(lambda _: get_ident(), 2, 1) == [get_ident()] * 2

with parallel.threads(4):
    assert all(parallel.each(stays, 2, 1))
"""
    subprocess.run([sys.executable, "-X", "thread_inherit_context=1", "-c", script], check=True)
