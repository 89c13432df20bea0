#!/usr/bin/env python3
"""Each web page's time against a search's, on one local server, in interleaved rounds."""

import argparse
import json
import os
import random
import socket
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

from datasets import TIL_QUERIES, filler, read_lines
from servers import lorekeep_command
from team import is_ready

TOKEN = "bench"
PROJECTS = 20
LINKS = 3
EDITED_NOTES, EDITS = 20, 10
WARM_UP_ROUNDS = 50
BASELINE = "a search, over REST"


class Visitor:
    """One connection, which asks for pages with a browser's cookie and for REST with the token."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        self._connection.request("POST", "/sign-in", urlencode({"token": TOKEN}), form)
        answer = self._connection.getresponse()
        answer.read()
        self._cookie = answer.headers["Set-Cookie"].split(";")[0]
        self._corner = answer.headers["Location"].rstrip("/")

    def send(self, path: str, method: str = "GET", body: dict[str, Any] | None = None) -> bytes:
        is_rest = path.startswith("/api")
        headers = {"Authorization": f"Bearer {TOKEN}"} if is_rest else {"Cookie": self._cookie}
        address = path if is_rest else self._corner + path
        self._connection.request(method, address, body and json.dumps(body).encode(), headers)
        answer = self._connection.getresponse()
        content = answer.read()
        if answer.status != 200:
            raise ConnectionError(f"{answer.status} for {path}")
        return content

    def milliseconds(self, path: str) -> float:
        started = time.perf_counter()
        self.send(path)
        return (time.perf_counter() - started) * 1000


def write_notes(folder: Path, size: int, seed: int) -> None:
    """Half of the notes link to others of their project, which leaves tidy many unlinked ones to report."""
    chance = random.Random(seed)
    for number, note in enumerate(filler(size, seed)):
        project = number % PROJECTS
        others = chance.sample(range(project, size, PROJECTS), LINKS if chance.random() < 0.5 else 0)
        links = " ".join(f"[[Entry {other}]]" for other in others)
        keys = f"id: n{number}\ntitle: Entry {number}\nkind: lesson\ntags: [t{number % 7}, u{number % 50}]"
        file = folder / "projects" / f"p{project}" / f"n{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\n{keys}\n---\n{note.arguments['text']}\n\n{links}\n")


@contextmanager
def serving(home: Path) -> Iterator[Visitor]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"LOREKEEP_HOME": str(home), "LOREKEEP_TOKEN": TOKEN}
    command = [lorekeep_command(), "serve", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL) as server:
        try:
            while not is_ready(port):
                if server.poll() is not None:
                    raise ConnectionError("the server ended")
                time.sleep(0.2)
            yield Visitor(port)
        finally:
            server.terminate()


def edit(visitor: Visitor, note: str) -> None:
    visitor.send(f"/api/notes/{note}", "PATCH", {"append": f"Checked again at {time.time_ns()}."})


def requests(query: str, notes: list[str], chance: random.Random) -> dict[str, str]:
    note, other = chance.sample(notes, 2)
    return {
        BASELINE: "/api/search?" + urlencode({"query": query}),
        "search": "/search?" + urlencode({"q": query}),
        "search, half typed": "/search?" + urlencode({"q": query[: len(query) // 2]}),
        "newest notes": "/search",
        "overview": "/",
        "note": f"/notes/{note}",
        "editor": f"/notes/{other}/edit",
        f"history of {EDITS} edits": f"/notes/{chance.choice(notes[:EDITED_NOTES])}/history",
        "journal": "/journal",
        "tidy queue": f"/tidy?at={chance.randint(1, 200)}",
        "merge editor": "/tidy/merge?" + urlencode({"notes": f"{note}:seen,{other}:seen"}),
    }


def measure(visitor: Visitor, notes: list[str], rounds: int, seed: int, *, writing: bool) -> None:
    chance = random.Random(seed)
    queries = [line["query"] for line in read_lines(TIL_QUERIES) if line["relevant"]]
    times = defaultdict(list)
    for turn in range(-WARM_UP_ROUNDS, rounds):
        if writing:
            edit(visitor, chance.choice(notes[EDITED_NOTES:]))
        paths = list(requests(queries[turn % len(queries)], notes, chance).items())
        for name, path in chance.sample(paths, len(paths)):
            taken = visitor.milliseconds(path)
            if turn >= 0:
                times[name].append(taken)
    heading = "with a write in each round" if writing else "with no writes"
    print(f"\n{heading:28}{'p50 ms':>8}{'p95 ms':>8}{'ratio':>8}")
    for name, _ in paths:
        ratio = median(times[name]) / median(times[BASELINE])
        print(f"{name:28}{median(times[name]):8.1f}{quantiles(times[name], n=20)[-1]:8.1f}{ratio:8.1f}", flush=True)


def main(size: int, rounds: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_notes(Path(folder) / "notes", size, seed)
        with serving(Path(folder)) as visitor:
            # A spliced note may look like a secret, and is then left out.
            committed = subprocess.check_output(["git", "-C", f"{folder}/notes", "ls-tree", "-r", "--name-only", "@"])
            notes = [Path(path).stem for path in committed.decode().splitlines() if path.endswith(".md")]
            for note in notes[:EDITED_NOTES] * EDITS:
                edit(visitor, note)
            while json.loads(visitor.send("/api/search?query=settle")).get("pending"):
                time.sleep(2)
            started = time.perf_counter()
            while b"Looking through the notes" in visitor.send("/tidy"):
                time.sleep(0.1)
            print(f"{len(notes)} notes; the first tidy report was ready after {time.perf_counter() - started:.1f} s")
            measure(visitor, notes, rounds, seed, writing=False)
            measure(visitor, notes, rounds, seed + 1, writing=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    main(options.notes, options.rounds, options.seed)
