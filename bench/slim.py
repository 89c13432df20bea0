"""Measures `lorekeep slim` and its prompt hook on labelled instruction files.

FOLDER holds unrelated.txt, a prompt a line, and for each NAME.md a NAME.json:
{"name": "CLAUDE.md", "rules": [quotation, ...], "tasks": [{"prompt": ..., "needs": quotation}, ...]}
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from client import Client, Json

LAUNCHER = str(Path(__file__).resolve().parent.parent / "bin/lorekeep")


@dataclass
class Tally:
    cuts: list[float] = field(default_factory=list)
    rules: list[bool] = field(default_factory=list)
    placed: list[bool] = field(default_factory=list)
    still_loaded: int = 0
    silent: list[bool] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)


def slim(env: dict[str, str], folder: Path, *flags: str) -> Json:
    command = [LAUNCHER, "slim", str(folder), "--json", *flags]
    return json.loads(subprocess.run(command, env={**os.environ, **env}, stdout=subprocess.PIPE, check=True).stdout)


def hook(server: Client, folder: Path, prompt: str, tally: Tally) -> str:
    """What the prompt hook adds at the start of a conversation."""
    arguments = {"hook": "prompt", "session_id": str(uuid.uuid4()), "cwd": str(folder), "prompt": prompt}
    started = time.perf_counter()
    result = server.request("tools/call", {"name": "context", "arguments": arguments})
    tally.seconds.append(time.perf_counter() - started)
    return json.loads(result["content"][0]["text"]).get("hookSpecificOutput", {}).get("additionalContext", "")


def measure(source: Path, folder: Path, env: dict[str, str], server: Client, tally: Tally) -> None:
    labels = json.loads(source.with_suffix(".json").read_text())
    file = folder / labels["name"]
    (folder / ".git").mkdir(parents=True)
    file.write_bytes(source.read_bytes())
    plan = slim(env, folder, "--apply", slim(env, folder)["plan"])
    loaded = file.read_text()
    tally.cuts.append(1 - plan["tokens_after"] / plan["tokens_before"])
    print(f"{source.stem:14} {plan['tokens_before']:6} -> {plan['tokens_after']:6} tokens, {tally.cuts[-1]:.0%} fewer")

    for rule in labels["rules"]:
        tally.rules.append(rule in loaded)
        if rule not in loaded:
            tally.misses.append(f"{source.stem}: rule moved: {rule}")
    for task in labels["tasks"]:
        if task["needs"] in loaded:
            tally.still_loaded += 1
            continue
        added = hook(server, folder, task["prompt"], tally)
        tally.placed.append(task["needs"] in added)
        if task["needs"] not in added:
            tally.misses.append(f"{source.stem}: {'wrong section' if added else 'silent'}: {task['prompt']}")
    for prompt in (source.parent / "unrelated.txt").read_text().splitlines():
        tally.silent.append(not hook(server, folder, prompt, tally))
        if not tally.silent[-1]:
            tally.misses.append(f"{source.stem}: not silent: {prompt}")


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(1, len(outcomes)):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--misses", action="store_true", help="list each miss")
    arguments = parser.parse_args()
    sources = [labels.with_suffix(".md") for labels in sorted(arguments.folder.glob("*.json"))]
    if not sources:
        parser.error(f"{arguments.folder} holds no labels")

    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        env = {"HOME": scratch, "XDG_STATE_HOME": scratch, "LOREKEEP_HOME": str(home / ".lorekeep")}
        with Client([LAUNCHER, "mcp"], env, home) as server:
            for source in sources:
                measure(source, home / source.stem, env, server, tally)
    print(f"Median cut in always-loaded tokens: {statistics.median(tally.cuts):.1%}")
    print(f"Standing rules still always loaded: {share(tally.rules)}")
    print(f"Tasks given the moved text they need: {share(tally.placed)}; {tally.still_loaded} more needed none")
    print(f"Unrelated prompts given nothing: {share(tally.silent)}")
    print(f"Median time of the hook in a running server: {statistics.median(tally.seconds) * 1000:.1f} ms")
    if arguments.misses:
        print("\n".join(tally.misses))


if __name__ == "__main__":
    main()
