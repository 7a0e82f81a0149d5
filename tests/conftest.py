import os
import shutil
import threading
from http.server import ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import settings
from mock_chat import KEY, Mock, answer

import boxwood
from boxwood.encoders import encoder_for, minilm
from boxwood.errors import BoxwoodError

os.environ["BOXWOOD_ENCODER"] = "none"
os.environ.pop("BOXWOOD_CACHE", None)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SUBJECTS = {
    "animals/pets": "cat dog hamster kitten puppy leash collar kennel",
    "animals/farm": "cow sheep goat barn tractor pasture hay shepherd",
    "sport/football": "goal striker penalty referee offside midfield corner keeper",
    "sport/tennis": "racket serve volley deuce backhand wimbledon umpire baseline",
    "food/baking": "flour yeast oven dough butter pastry crust sugar",
    "food/fruit": "apple banana mango cherry orchard peach plum grape",
}
SHARED = {
    "animals": "animal fur veterinarian breed paw",
    "sport": "sport match player tournament coach",
    "food": "food tasty recipe kitchen sweet",
}


@pytest.fixture(scope="session")
def default_encoder():
    try:
        return encoder_for(minilm.ENGLISH, "en")
    except BoxwoodError:
        pytest.skip("The default encoder could not be fetched.")


@pytest.fixture(scope="session")
def planted():
    """Texts drawn from a known tree of two levels, and the path of each."""
    rng, texts, paths = np.random.default_rng(0), [], list(SUBJECTS) * 80
    for path in paths:
        own, shared = SUBJECTS[path].split(), SHARED[path.partition("/")[0]].split()
        texts.append(" ".join(rng.permutation([*rng.choice(own, 8), *rng.choice(shared, 4)])))
    return texts, paths


@pytest.fixture(scope="session")
def planted_model(planted):
    return boxwood.BoxTM(levels=[3, 6]).fit(planted[0])


@pytest.fixture(scope="session")
def docstrings():
    return boxwood.demo_texts()


@pytest.fixture(scope="session")
def docstring_model(docstrings):
    return boxwood.BoxTM(leaves=30, depth=3).fit(docstrings)


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop while it is open, so it is closed before other modules' tests."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def server(monkeypatch):
    """A mock of a chat server. The client's waits are noted in `waits`, and take no time."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.url, mock.script, mock.requests, mock.waits = f"http://127.0.0.1:{mock.server_port}", [], [], []
        mock.respond = lambda _: answer(f"Name {len(mock.requests)}")
        monkeypatch.setattr("boxwood.chat.server.sleep", mock.waits.append)
        monkeypatch.setenv("BOXWOOD_API_KEY", KEY)
        threading.Thread(target=mock.serve_forever, args=[0.005]).start()
        yield mock
        mock.shutdown()
