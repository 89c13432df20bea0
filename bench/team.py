#!/usr/bin/env python3
"""The team server over MCP on HTTP: recall on til, or speed with one client and with sixteen on two replicas.

It needs psql, and PGHOST, PGPORT, PGUSER and PGPASSWORD of a superuser in a PostgreSQL that has pgvector.
"""

import argparse
import os
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import quality
from datasets import development_sets, filler
from interfaces import HttpMcp, free_port, is_ready
from issuer import Issuer
from servers import SERVERS, Lorekeep, lorekeep_command
from speed import milliseconds, save

PUBLIC_URL = "https://memory.example.com"
CLIENTS = 16


class Team:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack, self._issuer = folder, stack, Issuer(folder)
        self.database = f"bench_{uuid.uuid4().hex}"
        psql("postgres", f"create database {self.database}")
        stack.callback(psql, "postgres", f"drop database {self.database} with (force)")
        self.processes: list[subprocess.Popen[bytes]] = []

    def start(self, name: str, **settings: str) -> int:
        port = free_port()
        settings |= {
            "HOME": str(self._folder / name),
            "PUBLIC_URL": PUBLIC_URL,
            "OIDC_ISSUER": self._issuer.url,
            "TEAM_MEMBERS": "staff",
            "TEAM_RATE": "10000000",
            "DATABASE_URL": f"jdbc:postgresql://{os.environ['PGHOST']}:{os.environ['PGPORT']}/{self.database}",
            "DATABASE_USER": os.environ["PGUSER"],
            "DATABASE_PASSWORD": os.environ["PGPASSWORD"],
        }
        with (self._folder / f"{name}.log").open("ab") as log:
            self.processes.append(
                subprocess.Popen(
                    [lorekeep_command(), "serve", "--team", "--host", "127.0.0.1", "--port", str(port)],
                    env=os.environ | {f"LOREKEEP_{key}": value for key, value in settings.items()},
                    stderr=log,
                )
            )
        self._stack.callback(self.stop)
        while not is_ready(port):
            if self.processes[-1].poll() is not None:
                raise ConnectionError((self._folder / f"{name}.log").read_text())
            time.sleep(0.2)
        return port

    def stop(self) -> None:
        while self.processes:
            self.processes[-1].terminate()
            self.processes.pop().wait()

    def member(self, port: int, number: int = 0) -> HttpMcp:
        return HttpMcp(port, self._issuer.token(f"member-{number}", f"{PUBLIC_URL}/mcp"))


def psql(database: str, sql: str) -> str:
    return subprocess.run(["psql", "-At", "-d", database, "-c", sql], check=True, capture_output=True).stdout.decode()


@contextmanager
def alone(folder: Path) -> Iterator[HttpMcp]:
    with ExitStack() as stack:
        team = Team(folder, stack)
        yield team.member(team.start("alone"))


def report(name: str, times: list[float], seconds: float) -> None:
    print(f"{name:44}{median(times):8.1f}{quantiles(times, n=20)[-1]:8.1f}{len(times) / seconds:10.0f}", flush=True)


def together(name: str, members: list[HttpMcp], action: Callable[[HttpMcp, Any], object], items: list[Any]) -> None:
    def share(number: int) -> list[float]:
        return milliseconds(lambda item: action(members[number], item), items[number :: len(members)])

    started = time.perf_counter()
    with ThreadPoolExecutor(len(members)) as pool:
        times = [one for some in pool.map(share, range(len(members))) for one in some]
    report(name, times, time.perf_counter() - started)


def speed(folder: Path, size: int, seed: int) -> None:
    notes, later = filler(size, seed), filler(1_000, seed + 1)
    queries = [question.query for question in development_sets()["til"][0].questions]
    others = [" ".join(note.arguments["text"].split()[:10]) for note in filler(3_000, seed + 2)]

    def find(member: Lorekeep, query: str) -> object:
        return member.find(query, 5)

    print(f"{'':44}{'p50 ms':>8}{'p95 ms':>8}{'a second':>10}")
    with ExitStack() as stack:
        team = Team(folder, stack)
        port = team.start("a")
        member = team.member(port)
        for note in notes:
            save(member, note)
        member.settle()
        together("warm-up, other queries", [member], find, others[:1_000])
        together("one server, one client: search", [member], find, queries)
        together("one server, one client: write", [member], save, later[:200])
        member.settle()
        members = [team.member(port, i) for i in range(CLIENTS)]
        together(f"one server, {CLIENTS} clients: search", members, find, others[1_000:2_000])
        together(f"one server, {CLIENTS} clients: write", members, save, later[200:500])
        member.settle()
        status = Path(f"/proc/{team.processes[0].pid}/status").read_text()
        print("peak memory:", status.split("VmHWM:")[1].splitlines()[0].strip())
        print(
            "database:",
            psql(team.database, "select count(*), pg_total_relation_size('passages_384') from passages_384"),
        )
        team.stop()

        subprocess.run(["git", "init", "-q", "--bare", folder / "remote.git"], check=True)
        ports = [team.start(name, GIT_REMOTE=str(folder / "remote.git")) for name in "ab"]
        members = [team.member(ports[i % 2], i) for i in range(CLIENTS)]
        for member in members[:2]:
            member.settle()
        together("warm-up, other queries", members, find, others[:2_000])
        together("two replicas, one client: search", members[:1], find, queries)
        together("two replicas, one client: write", members[:1], save, later[500:600])
        members[0].settle()
        together(f"two replicas, {CLIENTS} clients: search", members, find, others[2_000:])
        together(f"two replicas, {CLIENTS} clients: write", members, save, later[600:])
    with SERVERS["recipe"](folder) as recipe:
        for note in notes:
            recipe.save(note)
        recipe.settle()
        together("recipe over stdio, one client: search", [recipe], find, queries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=31)
    options = parser.parse_args()
    if options.what == "quality":
        print(quality.line("til", "team", quality.measure(alone, development_sets()["til"], has_context=True)))
    else:
        with tempfile.TemporaryDirectory() as root:
            speed(Path(root), options.notes, options.seed)
