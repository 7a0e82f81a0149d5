"""`boxwood open`, asked for what its page would ask. Linux only."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        self.process, self.url = process, process.stdout.readline().strip()
        self.status: dict[str, Any] = {}
        self.wait(lambda: self.status["isReady"] and not self.status["job"])

    def call(self, name: str, /, **body: Any) -> Any:
        request = Request(
            f"{self.url}api/{name}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with build_opener(ProxyHandler({})).open(request) as response:
            answer = json.load(response)
        self.status = answer["status"]
        return answer["result"]

    def job(self, name: str, /, **body: Any) -> Any:
        job = self.call(name, **body)
        while (answer := self.call("wait", job=job))["state"] == "running":
            pass
        assert answer["state"] == "done", answer
        return answer["result"]

    def wait(self, until: Any) -> None:
        while self.call("status") or not until():
            time.sleep(0.05)

    def label(self, text: dict[str, Any], topic: int) -> None:
        self.call(
            "answer", kind="label", key=text["key"], topics=[topic], was=None, version=self.status["version"]
        )

    def label_ten(self) -> None:
        """As the model would, and wait until it has learned them."""
        for _ in range(10):
            text = self.call("queue")[0]
            self.label(text, text["likely"][0][0])
        self.wait(lambda: not self.status["learning"])

    @property
    def peak_megabytes(self) -> int:
        return (
            int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0])
            // 1024
        )


@contextmanager
def serving(corpus: Path, model: Path) -> Iterator[Server]:
    command = ["boxwood", "open", corpus, "--model", model, "--no-browser", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
