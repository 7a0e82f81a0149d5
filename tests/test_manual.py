"""The manual's examples run, its commands exist, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from boxwood.cli.app import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


def test_the_tutorial_runs(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = blocks("docs/tutorial.md", "sh")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert {"coded.xlsx", "counts.csv", "report.html"} <= {file.name for file in tmp_path.iterdir()}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/bertopic.md"])
def test_python_examples_run(page, docstrings, tmp_path, monkeypatch):
    monkeypatch.setattr("boxwood.api.demo.demo_texts", lambda: docstrings[::4])
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python"), names := {})
    assert all(names["paths"]) and len(names["model"].taxonomy_) > 10


def test_every_command_in_the_manual_parses():
    commands = get_command(build_app()).commands
    lines = [
        line
        for page in PAGES
        for line in re.findall(r"^ *boxwood ([a-z]+ .*)", page.read_text("utf-8"), re.M)
    ]
    assert len(lines) > 30
    for line in lines:
        name, *arguments = shlex.split(line.partition(" | ")[0], comments=True)
        commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
