"""Whatever a command prints or raises, the terminal gets plain text and the user one message."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from boxwood.taxonomy import read_tree

STEERING = "zażółć \x1b]0;title\x07 \x1b[2J \x9b31m \r end"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def run(statement, env=None, **streams):
    """Run a statement as the body of a command."""
    program = (
        "import os, sys\n"
        "from boxwood.cli.terminal import errors_as_messages\n"
        "from boxwood.errors import BoxwoodError\n"
        f"text = {STEERING!a}\n"
        f"with errors_as_messages():\n    {statement}"
    )
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-c", program], env=os.environ | (env or {}), **streams)


def on_screen(statement, env=None):
    screen, terminal = os.openpty()
    run(statement, env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
        while more := file.read(4096):
            shown += more
    return shown.decode().replace("\r\n", "\n")


@posix
@pytest.mark.parametrize(
    "statement",
    [
        "print(text)",
        "print(text, file=sys.stderr)",
        "sys.stdout.buffer.write(text.encode())",
        "raise BoxwoodError(text)",
        "raise KeyError(text)",
    ],
)
def test_no_text_steers_the_terminal(statement):
    shown = on_screen(statement)
    assert "zażółć" in shown and "end" in shown and shown.replace("\n", "").isprintable()


@posix
def test_a_tree_has_its_own_colours_and_no_others():
    shown = on_screen(
        "from boxwood.cli.tree import print_tree; from boxwood.taxonomy import Taxonomy, Topic; "
        "print_tree(Taxonomy([Topic(1, None, text, terms=(text,))]))",
        {"TERM": "xterm", "NO_COLOR": ""},
    )
    assert "\x1b[36m (0)" in shown and not any(code in shown for code in ("\x1b]", "\x1b[2J", "\x9b"))
    assert repr(read_tree([STEERING])).isprintable()


def test_a_pipe_gets_the_data_unchanged_in_utf8_whatever_the_code_page():
    done = run("print(text, end=''); raise BoxwoodError('└ ł')", {"PYTHONIOENCODING": "cp1252"})
    assert (done.stdout.decode(), done.stderr.decode().strip()) == (STEERING, "Error: └ ł")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "statement",
    [
        "print('a'); sys.exit(0)",
        "sys.stdout.buffer.write(b'a' * 99_999)",
        "raise RuntimeError(f'IO error: {os.strerror(28)}')",
    ],
)
def test_a_full_disk_gives_one_message(statement):
    with Path("/dev/full").open("w") as full:
        done = run(statement, stdout=full)
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1 and b"Make room" in done.stderr


def test_a_reader_that_has_left_ends_the_command_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    done = run("print('a')", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_panic_gives_one_line_unless_the_details_are_asked_for():
    panic = (
        "os.write(2, b'thread panicked'); raise type('PanicException', (BaseException,), {})('bad\\nindex')"
    )
    done = run(panic)
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1
    assert b"PanicException: bad index" in done.stderr and b"panicked" not in done.stderr
    assert run(panic, {"BOXWOOD_DEBUG": "1"}).stderr.startswith(b"thread panickedTraceback")
