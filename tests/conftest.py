"""A model's server, for the tests of the commands and of the window."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.paths.append(self.path)
        if not server.gate.wait(10) or server.is_closing:
            return
        answer = server.answer(request) if callable(server.answer) else server.answer
        content = answer if isinstance(answer, str) else json.dumps(answer)
        self._send(server.status, {"choices": [{"finish_reason": server.finish, "message": {"content": content}}]})

    def _send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """Speaks OpenAI's protocol on loopback. It says `answer`, once `gate` is open."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models, self.answer, self.finish, self.status = ["mock"], [], "stop", 200
        self.requests, self.paths, self.is_closing = [], [], False
        self.gate = threading.Event()
        self.gate.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.is_closing = True
        self.gate.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def server():
    running = MockServer()
    yield running
    running.stop()
