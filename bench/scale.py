#!/usr/bin/env python3
"""Every operation and command, through each interface that has it, in stores of several sizes. It prints Markdown."""

import argparse
import itertools
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import scale_commands
import scale_operations
from interfaces import Browser, Commands, HttpMcp, Rest, serving
from scale_operations import Call, Timer
from scale_store import LARGE_PROJECT, Inputs, Store, build
from servers import Lorekeep

INTERFACES = ("Stdio", "HTTP", "REST", "Page", "Command")
# Sizes take turns, so that a slow spell of the machine falls on all alike.
TURNS, ROUNDS_IN_A_TURN, WARM_UP_ROUNDS = 4, 10, 30
COMMAND_ROUNDS = 3
SINGLE, LARGE, OTHER, BULK = "Operation, ms", "A note of 1 MiB, ms", "Other commands, ms", "Bulk work, seconds"


class Times:
    """Milliseconds by table, row, column and the store's size."""

    def __init__(self) -> None:
        self._tables = defaultdict(lambda: defaultdict(lambda: defaultdict(lambda: defaultdict(list))))

    def add(self, table: str, row: str, column: str, store: Store, milliseconds: float) -> None:
        self._tables[table][row][column][store.size].append(milliseconds)

    def timer(self, table: str, column: str, store: Store) -> Timer:
        def timed(row: str, action: Callable[[], Any]) -> Any:
            started = time.perf_counter()
            result = action()
            self.add(table, row, column, store, (time.perf_counter() - started) * 1000)
            return result

        return timed

    def __str__(self) -> str:
        lines = []
        for table, rows in self._tables.items():
            columns = [name for name in INTERFACES if any(name in cells for cells in rows.values())]
            lines += ["", f"| {table} | {' | '.join(columns)} |", "| --- " * (len(columns) + 1) + "|"]
            for row, cells in rows.items():
                lines.append(f"| {row} | {' | '.join(cell(cells.get(name, {}), table) for name in columns)} |")
        return "\n".join(lines)


def cell(by_size: dict[int, list[float]], table: str) -> str:
    """Bold where a figure is more than twice the one before; for bulk work, where it grew faster than the store."""
    medians = {size: median(times) / (1000 if table == BULK else 1) for size, times in by_size.items()}
    texts = [f"{value:.1f}" if value < 20 else f"{value:,.0f}" for value in medians.values()]
    for i, (smaller, larger) in enumerate(itertools.pairwise(medians), 1):
        if medians[larger] > medians[smaller] * (larger / smaller if table == BULK else 2):
            texts[i] = f"**{texts[i]}**"
    return " / ".join(texts)


def untimed(_: str, action: Callable[[], Any]) -> Any:
    return action()


def settle(call: Call) -> None:
    """So that one store's background work is not charged to the next."""
    while call("search", query="settle", project=LARGE_PROJECT).get("pending"):
        time.sleep(0.1)
    time.sleep(0.5)


def in_turns(times: Times, column: str, rounds: dict[Store, Callable[[Timer], None]], calls: dict[Store, Call]) -> None:
    for turn in range(TURNS + 1):
        for store, one_round in rounds.items():
            for _ in range(ROUNDS_IN_A_TURN if turn else WARM_UP_ROUNDS):
                one_round(times.timer(SINGLE, column, store) if turn else untimed)
            settle(calls[store])


def over_mcp(times: Times, column: str, servers: dict[Store, Lorekeep], inputs: Inputs) -> None:
    def round_in(store: Store) -> Callable[[Timer], None]:
        def one_round(timed: Timer) -> None:
            scale_operations.tools(timed, servers[store].call, store, inputs)
            scale_operations.hooks_in_server(timed, servers[store], inputs)

        return one_round

    in_turns(times, column, {store: round_in(store) for store in servers}, {s: c.call for s, c in servers.items()})


def stdio(times: Times, stores: list[Store], inputs: Inputs) -> None:
    with ExitStack() as stack:
        over_mcp(times, "Stdio", {store: stack.enter_context(Lorekeep(store.folder)) for store in stores}, inputs)


def http(times: Times, stores: list[Store], inputs: Inputs) -> None:
    with ExitStack() as stack:
        ports = {store: stack.enter_context(serving(Commands(store.folder))) for store in stores}
        over_mcp(times, "HTTP", {store: HttpMcp(port).greeted() for store, port in ports.items()}, inputs)
        rest = {store: Rest(port) for store, port in ports.items()}
        calls = {store: client.call for store, client in rest.items()}
        rounds = {s: lambda timed, s=s: scale_operations.tools(timed, calls[s], s, inputs) for s in stores}
        in_turns(times, "REST", rounds, calls)
        browsers = {store: Browser(port) for store, port in ports.items()}
        for browser in browsers.values():
            while b"Looking through the notes" in browser.open("/tidy"):
                time.sleep(0.2)
        rounds = {s: lambda timed, s=s: scale_operations.pages(timed, browsers[s], rest[s], s, inputs) for s in stores}
        in_turns(times, "Page", rounds, calls)


def commands(times: Times, stores: list[Store], inputs: Inputs) -> None:
    for _, store in itertools.product(range(COMMAND_ROUNDS), stores):
        user, timed = Commands(store.folder), times.timer(SINGLE, "Command", store)
        scale_operations.tools(timed, user.call, store, inputs)
        scale_operations.hooks_as_commands(timed, user, inputs)
        scale_commands.small_commands(times.timer(OTHER, "Command", store), store, inputs)


def reports(times: Times, stores: list[Store], _: Inputs) -> None:
    for store in stores:
        if store.import_ms:
            times.add(BULK, "import, with vectors", "Command", store, store.import_ms)
        scale_commands.reports(times.timer(BULK, "Command", store), store)


def large(times: Times, stores: list[Store], inputs: Inputs) -> None:
    """Last of those with the model, since the vectors of these notes keep a server busy for a minute."""
    for store in stores:
        user = Commands(store.folder)
        scale_operations.large_note(times.timer(LARGE, "Command", store), user.call, inputs)
        with Lorekeep(store.folder) as server:
            scale_operations.tools(untimed, server.call, store, inputs)
            for _ in range(COMMAND_ROUNDS):
                scale_operations.large_note(times.timer(LARGE, "Stdio", store), server.call, inputs)
        with serving(user) as port:
            calls = {"HTTP": HttpMcp(port).greeted().call, "REST": Rest(port).call}
            scale_operations.tools(untimed, calls["HTTP"], store, inputs)
            for _ in range(COMMAND_ROUNDS):
                for column, call in calls.items():
                    scale_operations.large_note(times.timer(LARGE, column, store), call, inputs)
                timed = times.timer(LARGE, "Page", store)
                scale_operations.note_pages(timed, Browser(port), Rest(port), inputs.large(), ", 1 MiB")


def sync(times: Times, stores: list[Store], inputs: Inputs) -> None:
    for store in stores:
        first, later = times.timer(BULK, "Command", store), times.timer(OTHER, "Command", store)
        scale_commands.syncs(first, later, store, inputs)


def bulk(times: Times, stores: list[Store], inputs: Inputs) -> None:
    for store in stores:
        scale_commands.bulk_changes(times.timer(BULK, "Command", store), store, inputs)


PARTS = {part.__name__: part for part in (stdio, http, commands, reports, large, sync, bulk)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seed", type=int, default=random.randrange(100, 10**6), help="of the queries and new notes")
    parser.add_argument("--folder", type=Path, help="keep the stores here, and work on copies of them")
    options = parser.parse_args()
    all_times = Times()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        built = [build((options.folder or scratch).resolve(), size) for size in options.notes]
        copies = [store.copy_to(scratch / f"copy-{store.size}") for store in built]
        fresh = Inputs(options.seed, scratch)
        try:
            for name in (name for name in PARTS if name in options.only):
                print(time.strftime("%X"), name, file=sys.stderr)
                PARTS[name](all_times, copies, fresh)
        finally:
            print(f"Seed {options.seed}; {' / '.join(f'{size:,}' for size in options.notes)} notes\n{all_times}")
