"""The commands that are no tool: those on one note or none, and those that go through the whole store."""

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from interfaces import Commands, serving
from scale_operations import Timer, linked_note
from scale_store import LARGE_PROJECT, Inputs, Store, import_notes
from servers import Lorekeep

SAMPLE = Path(__file__).resolve().parents[1] / "docs/slim-sample.md"
SYNC_ROUNDS = 3


class InstantModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = json.dumps({"choices": [{"message": {"role": "assistant", "content": "The notes do not say."}}]})
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_: object) -> None:
        """Quiet."""


@contextmanager
def instant_model() -> Iterator[dict[str, str]]:
    with HTTPServer(("127.0.0.1", 0), InstantModel) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield {"LOREKEEP_ASK_URL": f"http://127.0.0.1:{server.server_port}/v1", "LOREKEEP_ASK_MODEL": "instant"}
        finally:
            server.shutdown()


def small_commands(timed: Timer, store: Store, inputs: Inputs) -> None:
    with instant_model() as model:
        user = Commands(store.folder, **model)
        timed("ask", lambda: user.run("ask", "--", inputs.query()))
    talk = f"User: {inputs.small()}\n\nAssistant: {inputs.small()}\n"
    timed("capture", lambda: user.run("capture", "-", "--project", LARGE_PROJECT, given=talk))
    timed("undo", lambda: user.run("undo"))
    timed("project", lambda: user.run("project"))
    timed("install", lambda: user.run("install", "--client", "cursor"))
    timed("uninstall", lambda: user.run("uninstall", "--client", "cursor"))
    timed("completion", lambda: user.run("completion", "bash"))
    checkout = store.folder / inputs.name()
    checkout.mkdir()
    shutil.copy(SAMPLE, checkout / "CLAUDE.md")
    plan = json.loads(timed("slim", lambda: user.run("slim", checkout, "--json")))
    timed("slim --apply", lambda: user.run("slim", checkout, "--apply", plan["plan"]))
    with timed("mcp, to the handshake", lambda: Lorekeep(store.folder)) as server:
        timed("mcp, its first search", lambda: server.find(inputs.query(), 5))
    started = serving(user)
    timed("serve, until ready", started.__enter__)
    started.__exit__(None, None, None)


def reports(timed: Timer, store: Store) -> None:
    user = Commands(store.folder)
    timed("stats", lambda: user.run("stats"))
    timed("doctor", lambda: user.run("doctor", allowed=(0, 1)))
    timed("tidy", lambda: user.run("tidy", "--project", "*", "--json"))
    timed("export", lambda: user.run("export", store.folder / "vault"))


def bulk_changes(timed: Timer, store: Store, inputs: Inputs) -> None:
    """Without the model, whose time for each note would hide all else."""
    user, newcomer = (Commands(folder, LOREKEEP_EMBEDDING="off") for folder in (store.folder, store.folder / "new"))
    newcomer.folder.mkdir()

    def change(*words: str) -> None:
        user.run(*words)
        user.run("list")  # which would otherwise leave the index's work to the next command

    timed("import", lambda: import_notes(newcomer, store.source))
    timed("reindex", lambda: user.run("reindex"))
    timed("project rename", lambda: change("project", "rename", LARGE_PROJECT, "renamed"))
    timed("forget --project", lambda: change("forget", "--project", "renamed"))
    timed("undo of that", lambda: change("undo"))
    timed("purge", lambda: newcomer.run("purge", linked_note(store, inputs), "--yes"))
    timed("init --encrypt", lambda: newcomer.run("init", "--encrypt"))
    timed("key rotate", lambda: newcomer.run("key", "rotate"))
    timed("init --decrypt", lambda: newcomer.run("init", "--decrypt"))


def syncs(first: Timer, timed: Timer, store: Store, inputs: Inputs) -> None:
    """Two machines and a bare repository in a folder. Edits are by hand, since a command would push its own."""
    laptop, desktop = (Commands(folder, LOREKEEP_EMBEDDING="off") for folder in (store.folder, store.folder / "other"))
    desktop.folder.mkdir()
    remote = store.folder / "remote.git"
    subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
    first("sync, first push", lambda: laptop.run("sync", "setup", remote))
    first("sync, first join", lambda: desktop.run("sync", "setup", remote))
    desktop.run("list")

    def touch(machine: Commands, project: str) -> None:
        with min((machine.folder / "home/notes/projects" / project).glob("*.md")).open("a", encoding="utf-8") as file:
            file.write(f"\n{inputs.words(8)}\n")

    for _ in range(SYNC_ROUNDS):
        timed("sync, nothing to do", lambda: laptop.run("sync"))
        touch(laptop, "p1")
        timed("sync, send one note", lambda: laptop.run("sync"))
        timed("sync, receive one note", lambda: desktop.run("sync"))
        touch(laptop, "p2")
        touch(desktop, "p3")
        desktop.run("sync")
        timed("sync, merge one each way", lambda: laptop.run("sync"))
        desktop.run("sync")
    laptop.run("sync", "disable")
