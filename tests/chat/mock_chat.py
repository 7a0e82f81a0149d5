"""A chat server on loopback, and the steps of its script."""

import json
from http.server import BaseHTTPRequestHandler

KEY = "sk-very-secret-key"


def said(content, **choice):
    return 200, {"choices": [{"message": {"content": content}, **choice}]}, {}


def answer(name):
    return said(json.dumps({"name": name, "description": f"All about {name}."}))


def refusal(status, message="No", code=None, headers=None):
    return status, {"error": {"message": message, "code": code}}, headers or {}


class Mock(BaseHTTPRequestHandler):
    """Follows the server's `script`, and after that gives what its `respond` makes of the request."""

    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(asked | {"path": self.path, "headers": self.headers})
        step = server.script.pop(0) if server.script else server.respond(asked)
        if step == "stall":
            self.rfile.read()
        if isinstance(step, tuple):
            status, body, headers = step
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())
