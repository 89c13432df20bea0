"""The ways into one store, each with the same `call`: the command line, MCP over HTTP, REST, and the web pages."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from client import Json, structured
from servers import Lorekeep, lorekeep_command

TOKEN = "bench"
ROUTES = {
    "search": ("POST", "/api/search"),
    "context": ("POST", "/api/context"),
    "list": ("GET", "/api/notes"),
    "history": ("GET", "/api/history"),
    "remember": ("POST", "/api/notes"),
    "fetch": ("GET", "/api/notes/{id}"),
    "edit": ("PATCH", "/api/notes/{id}"),
    "forget": ("DELETE", "/api/notes/{id}"),
}


class Commands:
    """The store in `folder/home`, for a user whose own home is `folder`."""

    def __init__(self, folder: Path, **settings: str) -> None:
        self.folder = folder
        outside = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "LOREKEEP_"))}
        self.environment = outside | {"HOME": str(folder), "LOREKEEP_HOME": str(folder / "home"), **settings}

    def run(self, *words: str | Path, given: str = "", allowed: tuple[int, ...] = (0,)) -> str:
        command = [lorekeep_command(), *words]
        done = subprocess.run(
            command, input=given, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        if done.returncode not in allowed:
            raise ChildProcessError(f"{words}: {done.stderr or done.stdout[:2000]}")
        return done.stdout

    def call(self, tool: str, **arguments: Any) -> Json:
        """A note's text goes through standard input, since a large one fits on no command line."""
        given = arguments.pop("text", "")
        operands = ["-"] if given else []
        if "query" in arguments or tool in ("fetch", "edit", "forget"):
            operands = [arguments.pop("query", None) or arguments.pop("id")]
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in arguments.items()]
        return json.loads(self.run(tool, "--json", *flags, "--", *operands, given=given))


class HttpMcp(Lorekeep):
    """One client with one connection. It starts no process."""

    def __init__(self, port: int, token: str = TOKEN) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}

    def greeted(self) -> "HttpMcp":
        """A local server keeps sessions, and a team's does not."""
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._post({"method": "notifications/initialized"})
        return self

    def request(self, method: str, params: Json) -> Json:
        answer = self._post({"id": 1, "method": method, "params": params})
        return json.loads(answer[answer.index(b"{") :])["result"]

    def call(self, tool: str, **arguments: Any) -> Json:
        return structured(self.request("tools/call", {"name": tool, "arguments": arguments}))

    def _post(self, message: Json) -> bytes:
        self._connection.request("POST", "/mcp", json.dumps({"jsonrpc": "2.0", **message}).encode(), self._headers)
        answer = self._connection.getresponse()
        if "Mcp-Session-Id" in answer.headers:
            self._headers["Mcp-Session-Id"] = answer.headers["Mcp-Session-Id"]
        return answer.read()


class Rest:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)

    def call(self, tool: str, **arguments: Any) -> Json:
        method, path = ROUTES[tool]
        if "{id}" in path:
            path = path.format(id=arguments.pop("id"))
        headers = {"Authorization": f"Bearer {TOKEN}"}
        if method in ("GET", "DELETE"):
            return json.loads(exchange(self._connection, method, f"{path}?{urlencode(arguments)}", None, headers))
        return json.loads(exchange(self._connection, method, path, json.dumps(arguments), headers))


class Browser:
    """Signed in with a cookie. It asks for a page's HTML alone, and follows no redirect."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": f"http://127.0.0.1:{port}"}
        self._connection.request("POST", "/sign-in", urlencode({"token": TOKEN}), self._headers)
        answer = self._connection.getresponse()
        answer.read()
        self._headers["Cookie"] = answer.headers["Set-Cookie"].split(";")[0]
        self._corner = answer.headers["Location"].rstrip("/")

    def open(self, path: str, **query: str) -> bytes:
        return exchange(self._connection, "GET", f"{self._corner}{path}?{urlencode(query)}", None, self._headers)

    def submit(self, path: str, **form: str) -> bytes:
        return exchange(self._connection, "POST", self._corner + path, urlencode(form), self._headers)


def exchange(connection: HTTPConnection, method: str, path: str, body: str | None, headers: dict[str, str]) -> bytes:
    connection.request(method, path, body and body.encode(), headers)
    answer = connection.getresponse()
    content = answer.read()
    if answer.status >= 400:
        raise ConnectionError(f"{answer.status} for {method} {path}: {content[:300]!r}")
    return content


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_ready(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port)
    try:
        connection.request("GET", "/health/ready")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def serving(user: Commands) -> Iterator[int]:
    """Gives the port of `lorekeep serve`, once it is ready."""
    port = free_port()
    command = [lorekeep_command(), "serve", "--port", str(port)]
    environment = user.environment | {"LOREKEEP_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(port):
                if server.poll() is not None:
                    raise ConnectionError("the server ended")
                time.sleep(0.05)
            yield port
        finally:
            server.terminate()
