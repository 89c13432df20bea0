#!/usr/bin/env python3
"""The prompt hook: through the running server beside a search, and as a command beside the reference's handshake."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from datasets import TIL_QUERIES, filler, read_lines
from servers import Lorekeep, Reference, lorekeep_command
from speed import milliseconds, save

STARTS = 30


def as_command(home: Path, event: str, session: str, prompt: str) -> None:
    subprocess.run(
        [lorekeep_command(), "hook", event, "--home", str(home / "home")],
        input=json.dumps({"session_id": session, "prompt": prompt, "cwd": str(home)}).encode(),
        stdout=subprocess.DEVNULL,
        check=True,
    )


def measure(home: Path, queries: list[str]) -> dict[str, list[float]]:
    """Each pair in turn, so that a busy spell of the machine falls on both alike."""
    times: dict[str, list[float]] = {}

    def time(name: str, action: Callable[[Any], object], item: object) -> None:
        times.setdefault(name, []).extend(milliseconds(action, [item]))

    with Lorekeep(home) as server:
        for i, query in enumerate(queries):
            # The server keeps a query's vector, so the two never ask the same.
            if i % 2:
                time("search", lambda given: server.call("search", query=given), query)
            else:
                arguments = {"hook": "prompt", "session_id": f"s{i // 20}", "prompt": query, "cwd": str(home)}
                call = {"name": "context", "arguments": arguments}
                time("prompt hook, through the server", lambda given: server.request("tools/call", given), call)
    for i, query in enumerate(queries[:STARTS]):
        with Reference(home) as reference:
            times.setdefault("the reference's handshake", []).append(reference.ready_seconds * 1000)
        for event in ("start", "prompt", "end"):
            time(f"{event} hook, as a command", lambda given: as_command(home, *given), (event, f"c{i}", query))
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=31)
    parser.add_argument("--folder", type=Path, help="keep the store here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        if not (folder / "home").exists():
            with Lorekeep(folder) as loading:
                for note in filler(options.notes, options.seed):
                    save(loading, note)
                loading.settle()
        for label, all_times in measure(folder, [line["query"] for line in read_lines(TIL_QUERIES)]).items():
            print(f"{label:34}{median(all_times):7.1f} ms")
