#!/usr/bin/env python3
"""An encrypted store beside a plain one with the same history: searches and writes, over stdio and as commands."""

import argparse
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from datasets import TIL_QUERIES, filler, read_lines
from servers import Lorekeep, lorekeep_command
from speed import milliseconds, save

KINDS = ("plain", "encrypted")
WRITES = 200
COMMANDS = 15


def command(folder: Path, *arguments: str) -> None:
    variables = {"LOREKEEP_HOME": str(folder / "home"), "XDG_CONFIG_HOME": str(folder)}
    subprocess.run([lorekeep_command(), *arguments], env={**os.environ, **variables}, capture_output=True, check=True)


def load(root: Path, size: int, seed: int) -> None:
    (root / "plain").mkdir(exist_ok=True)
    if not (root / "plain/home").exists():
        with Lorekeep(root / "plain") as server:
            for note in filler(size, seed):
                save(server, note)
            server.settle()
    shutil.copytree(root / "plain", root / "encrypted")
    [took] = milliseconds(lambda folder: command(folder, "init", "--encrypt"), [root / "encrypted"])
    print(f"init --encrypt, with the new index: {took / 1000:.0f} s")


def measure(root: Path, seed: int, queries: list[str]) -> dict[str, dict[str, list[float]]]:
    """The two in turn, so that a busy spell of the machine falls on both alike."""
    times = {
        name: {kind: [] for kind in KINDS} for name in ("search", "remember", "search command", "remember command")
    }
    notes = filler(WRITES + COMMANDS, seed + 1)
    with ExitStack() as stack:
        servers = {kind: stack.enter_context(Lorekeep(root / kind, XDG_CONFIG_HOME=str(root / kind))) for kind in KINDS}
        for query in queries:
            for kind in KINDS:
                times["search"][kind] += milliseconds(
                    lambda given: given[0].find(given[1], 5), [(servers[kind], query)]
                )
        for note in notes[:WRITES]:
            for kind in KINDS:
                times["remember"][kind] += milliseconds(lambda given: save(*given), [(servers[kind], note)])
        for server in servers.values():
            server.settle()
    for query, note in zip(queries, notes[WRITES:], strict=False):
        for name, text in (("search", query), ("remember", note.arguments["text"])):
            for kind in KINDS:
                arguments = (root / kind, name, "--project", "bench", "--", text)
                times[f"{name} command"][kind] += milliseconds(lambda given: command(*given), [arguments])
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--folder", type=Path, help="keep the stores here, and use them again with another seed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        top = options.folder or Path(temporary)
        if not (top / "encrypted").exists():
            load(top, options.notes, options.seed)
        for label, both in measure(top, options.seed, [line["query"] for line in read_lines(TIL_QUERIES)]).items():
            plain, encrypted = (median(both[kind]) for kind in KINDS)
            print(f"{label:18}{plain:8.1f} ms plain{encrypted:8.1f} ms encrypted{encrypted / plain:6.2f} times")
