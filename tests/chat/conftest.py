import threading
from http.server import ThreadingHTTPServer

import pytest
from mock_chat import KEY, Mock, answer


@pytest.fixture
def server(monkeypatch):
    """The client's waits are noted in `waits`, and take no time."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.url, mock.script, mock.requests, mock.waits = f"http://127.0.0.1:{mock.server_port}", [], [], []
        mock.respond = lambda _: answer(f"Name {len(mock.requests)}")
        monkeypatch.setattr("boxwood.chat.server.sleep", mock.waits.append)
        monkeypatch.setenv("BOXWOOD_API_KEY", KEY)
        threading.Thread(target=mock.serve_forever, args=[0.005]).start()
        yield mock
        mock.shutdown()
