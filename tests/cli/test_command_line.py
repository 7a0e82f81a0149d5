import json
import os
import subprocess
import sys

import polars as pl
import pytest

from boxwood.cli import main
from boxwood.cli.app import COMMANDS


def run(*arguments, **options):
    command = [sys.executable, "-m", "boxwood", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", **options)


@pytest.fixture
def folder(planted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"id": "007", "text": [*planted[0], None, "the"]}).write_csv("texts.csv")
    (tmp_path / "empty.csv").write_text("text\n")
    (tmp_path / "few.txt").write_text("one cat\ntwo cats\n")
    return tmp_path


def test_from_texts_to_labels(folder):
    done = run("discover", "texts.csv", "-o", "model", "--levels", "3,6")
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 9 and "Found 6 leaves" in done.stderr
    assert run("show", "model").stdout == done.stdout
    assert run("classify", "model", "texts.csv", "-o", "labels.csv", "--quiet").stderr == ""
    labels = pl.read_csv("labels.csv", infer_schema=False)
    assert labels.columns == ["id", "text", "topic_id", "path", "level_1", "level_2", "confidence"]
    assert set(labels["id"]) == {"007"} and labels["path"].is_null().to_list() == [False] * 480 + [True] * 2
    nodes = json.loads(run("export", "model").stdout)["nodes"]
    assert set(labels["path"].drop_nulls()) <= {node["path"] for node in nodes}


def test_one_seed_gives_one_file_in_any_process_and_without_scikit_learn(folder):
    for n in "12":
        env = os.environ | {"PYTHONHASHSEED": n, "PYTHONPROFILEIMPORTTIME": "1", "BOXWOOD_DEBUG": "1"}
        imported = run("discover", "texts.csv", "-o", n, "--threads", n, env=env, check=True).stderr
        assert "boxwood.boxtm" in imported and "sklearn" not in imported
    assert (folder / "1").read_bytes() == (folder / "2").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.csv -o model", "no such file"),
        ("texts.csv -o model --text-column txet", "Did you mean 'text'"),
        ("empty.csv -o model", "empty"),
        ("few.txt -o model", "a tree needs 4"),
        ("texts.csv -o texts.csv", "input"),
        ("texts.csv -o few.txt --stop-words few.txt", "input"),
        ("texts.csv -o model --leaves 1", "leaves must be from 2"),
        ("texts.csv -o model --leaves 1000", "cannot fill 1,000 leaves"),
        ("texts.csv -o model --leaves 4 --depth 5", "cannot fill 5 levels"),
        ("texts.csv -o model --levels 50,7", "from the top down"),
        ("texts.csv -o model --levels a,b", "takes numbers"),
        ("texts.csv -o model --recipe best", "'default' or 'paper'"),
        ("texts.csv -o model --device tpu", "'cpu', 'cuda'"),
    ],
)
def test_a_mistake_gets_one_message(folder, arguments, message, monkeypatch, capsys):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(sys, "argv", ["boxwood", "discover", "--quiet", *arguments.split()])
    with pytest.raises(SystemExit) as stopped:
        main()
    printed = capsys.readouterr()
    assert stopped.value.code == 2 and message in printed.err and len(printed.err.splitlines()) == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_help_imports_no_numerical_library():
    done = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "scipy", "numba", "polars", "sklearn"}
    assert all(command in done.stdout for command in COMMANDS)


def test_the_demo_shows_both_engines():
    done = run("demo", check=True)
    assert "programming/concurrency" in done.stdout and done.stdout.count("├─") > 20
