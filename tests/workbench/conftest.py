import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from json import dumps, loads
from urllib.parse import urlsplit

import polars as pl
import pytest
from playwright.sync_api import expect

import boxwood
from boxwood.workbench.server import address, listening

TREE = """animals
  pets: cat, dog
  farm: cow, sheep
sport
  football: goal, striker
  tennis: racket, serve
food
  baking: flour, yeast
  fruit: apple, banana
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def outline():
    return TREE


@pytest.fixture(scope="session")
def table(planted):
    """Each of six leaves has 80 texts. Half of the rows are from the north, and ratings go from 1 to 5."""
    row = pl.int_range(pl.len())
    region = pl.when(row // 6 % 2 == 0).then(pl.lit("north")).otherwise(pl.lit("south"))
    return pl.DataFrame({"answer": planted[0]}).with_columns(region=region, rating=row % 5 + 1)


@pytest.fixture(scope="session")
def truth(planted):
    return dict(zip(*planted, strict=True))


@pytest.fixture(scope="session")
def mined(table):
    return boxwood.JoSH(TREE).fit(table)


@pytest.fixture
def inputs(tmp_path, table, mined):
    table.write_csv(tmp_path / "answers.csv")
    mined.save(tmp_path / "given.boxwood")
    return tmp_path / "answers.csv", tmp_path / "given.boxwood"


@dataclass
class Server:
    url: str
    work: object
    stop: object

    def request(self, path="", body=None, **headers):
        """The status, headers and body for a path, which follows the token unless it starts with a slash."""
        url = urlsplit(self.url)
        connection = HTTPConnection(url.netloc)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        path = path if path.startswith("/") else url.path + path
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            answer = response.status, response.headers, response.read()
        connection.close()
        return answer

    def call(self, call, /, **body):
        answer = loads(self.request(f"api/{call}", dumps(body), Content_Type="application/json")[2])
        if "error" in answer:
            raise boxwood.BoxwoodError(answer["error"])
        return answer["result"]

    def finished(self, job):
        while (answer := self.call("wait", job=job))["state"] == "running":
            pass
        return answer["result"]

    def edit(self, action, topic, **given):
        id = self.tree[topic].id if topic else 0
        result = self.call("edit", action=action, version=self.version, topic=id, **given)
        return self.finished(result) if isinstance(result, int) else result

    def answer(self, key, *topics, kind="label"):
        ids, was = [self.tree[topic].id for topic in topics], self.work.history.said(kind, key)[0]
        assert not self.call("answer", kind=kind, key=key, topics=ids, was=was, version=self.version)[
            "isConflict"
        ]

    def go(self, to):
        self.finished(self.call("go", version=self.version, to=to))

    def keys(self, topic):
        return [text["key"] for text in self.call("texts", topic=self.tree[topic].id)["texts"]]

    @property
    def version(self):
        return self.work.history.current

    @property
    def tree(self):
        return self.work.filing.model.taxonomy

    @property
    def labels(self):
        return {key: [self.tree[id].name for id in ids] for key, ids in self.work.labels.topics.items()}


@pytest.fixture
def serve(tmp_path):
    """Runs the real server on a thread, until the test ends or calls its `stop`."""

    @contextmanager
    def running(corpus, model):
        with listening(corpus, model, tmp_path / "work") as (server, work):
            thread = threading.Thread(target=server.run, daemon=True)
            thread.start()
            yield work
            server.trigger.pull_trigger(lambda: [channel.close() for channel in [*server._map.values()]])
            thread.join()

    def started(corpus, model=None):
        stack = every.enter_context(ExitStack())
        work = stack.enter_context(running(corpus, model))
        for job in work.jobs:
            job.thread.join()
            assert job.error is None
        return Server(address(tmp_path / "work"), work, stack.close)

    with ExitStack() as every:
        yield started


@pytest.fixture
def server(serve, inputs):
    return serve(*inputs)


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a script does, or if the page asks for anything but its own server."""
    context, faults = (
        browser.new_context(viewport={"width": 1400, "height": 800}, reduced_motion="reduce"),
        [],
    )

    def opened(url, screen=""):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.goto(f"{url}#{screen}")
        return page

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def page(visit, server):
    page = visit(server.url)
    expect(page.locator(".cards article")).to_have_count(25)
    return page
