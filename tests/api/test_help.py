"""`help()` on each public class, method and function gives its parameters and an example that runs."""

import doctest
import inspect
import json
import re
import shutil
from contextlib import chdir
from copy import copy

import pytest
from mock_chat import said

import boxwood
from boxwood.analysis import Excerpt
from boxwood.analysis.findings import Findings
from boxwood.report import Page
from boxwood.workbench import serve

RESULTS = [Excerpt, Findings, Page]
"""What methods return. Users do not make these, so their constructors are not public."""
SHARED = {"self", "texts", "reading"}
"""`TopicModel` explains these once."""
CHAT_URL = "http://localhost:11434/v1"


def public():
    found = [*(getattr(boxwood, name) for name in boxwood.__all__), serve, *RESULTS]
    for kind in filter(inspect.isclass, found.copy()):
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            if not name.startswith("_") and method.__module__.startswith("boxwood") and method not in found:
                found.append(method)
    return {thing.__qualname__: thing for thing in found}


PUBLIC = public()


def run(thing, names, url=CHAT_URL):
    """Run the examples, and check what they print. Gives the names that they leave behind."""
    examples = doctest.DocTestParser().get_doctest(thing.__doc__.replace(CHAT_URL, url), names, "", "", 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples, clear_globs=False)
    assert tried and not failed
    return examples.globs


@pytest.fixture(scope="module")
def opening(tmp_path_factory):
    """The folder and the names of the example that the others go on from."""
    with chdir(folder := tmp_path_factory.mktemp("opening")):
        return folder, run(boxwood.TopicModel, {"boxwood": boxwood})


def test_help_explains_every_parameter():
    unexplained = {}
    for name, thing in PUBLIC.items():
        if thing not in (*RESULTS, boxwood.TopicModel, boxwood.BoxwoodError):
            explained = ", ".join(re.findall(r"^ *([\w, ]+): ", thing.__doc__, re.MULTILINE)).split(", ")
            unexplained[name] = set(inspect.signature(thing).parameters) - SHARED - set(explained)
    assert len(unexplained) > 50 and {name: missing for name, missing in unexplained.items() if missing} == {}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, opening, server, tmp_path, monkeypatch):
    folder, names = opening
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda _: None)
    monkeypatch.setattr("webbrowser.open", lambda _: True)
    reply = {"description": "Some texts.", "topic": "price"}
    server.respond = lambda _: said(json.dumps(reply | {"name": f"Name {len(server.requests)}"}))
    assert not re.search(r"https?://", str(re.findall(">>>.*", PUBLIC[name].__doc__)).replace(CHAT_URL, ""))
    run(PUBLIC[name], names | {"model": copy(names["model"])}, server.url)
