"""The stores that scale.py works in, and the fresh inputs that it gives them."""

import itertools
import json
import random
import subprocess
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from client import ToolError
from datasets import filler
from interfaces import Commands
from servers import Lorekeep

PROJECTS = 500
LARGE_PROJECT = "bench"
REVISIONS = 1_000
LINKS = 3
STORE_SEED = 51


@dataclass(frozen=True, eq=False)
class Store:
    """`revised` is the id of the note with many revisions, `halfway` a moment amid them, `linked` notes with links."""

    folder: Path
    source: Path
    size: int
    revised: str
    old_revision: str
    halfway: str
    linked: list[int]
    import_ms: float | None  # unless it was made by an earlier run

    def copy_to(self, folder: Path) -> "Store":
        subprocess.run(["cp", "-a", self.folder, folder], check=True)
        return replace(self, folder=folder)


class Inputs:
    """Texts that no store has seen, without the few that look like secrets."""

    def __init__(self, seed: int, scratch: Path) -> None:
        self.chance = random.Random(seed)
        self._texts = []
        with Lorekeep(scratch, LOREKEEP_EMBEDDING="off") as judge:
            for note in filler(500, seed):
                try:
                    judge.save(note)
                    self._texts.append(note.arguments["text"].split())
                except ToolError:
                    continue
        self._numbers = itertools.count()

    def words(self, count: int) -> str:
        text = self.chance.choice(self._texts)
        start = self.chance.randint(0, len(text) - count)
        return " ".join(text[start : start + count])

    def query(self) -> str:
        return self.words(10)

    def name(self) -> str:
        return f"fresh{next(self._numbers)}"

    def small(self) -> str:
        return f"{self.words(40)}\n{self.words(40)}\n{self.name()}"

    def large(self) -> str:
        """Just under 1 MiB."""
        return "\n\n".join(self.small() for _ in range(3_000)).encode()[: 2**20 - 200].decode(errors="ignore")


def project_of(number: int) -> str:
    """Half of the notes are in one project, which is where the operations are timed."""
    return LARGE_PROJECT if number % 2 == 0 else f"p{number // 2 % (PROJECTS - 1)}"


def id_of(number: int) -> str:
    return f"01JGX3V5T8{number:016}"


def write_notes(folder: Path, size: int) -> None:
    """In the large project, every other note has links, one in fifty supersedes another, and a few are pinned."""
    chance = random.Random(STORE_SEED)
    for number, note in enumerate(filler(size, STORE_SEED)):
        keys = [f"id: {id_of(number)}", f"title: Entry {number}", f"tags: [t{number % 7}, u{number % 50}]"]
        keys += [f"kind: {'preference' if number % 500 == 2 else 'lesson'}", "created_at: 2026-01-01T00:00:00Z"]
        keys += ["pinned: true"] * (number % 500 == 4) + [f"supersedes: [{id_of(number - 2)}]"] * (number % 100 == 98)
        others = chance.sample(range(0, size, 2), LINKS if number % 4 == 0 else 0)
        links = " ".join(f"[[Entry {other}]]" for other in others)
        file = folder / "projects" / project_of(number) / f"n{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(["---", *keys, "---", note.arguments["text"], "", links]), encoding="utf-8")


def import_notes(user: Commands, source: Path) -> None:
    """It exits 1 where a spliced note looks like a secret, and is left out."""
    user.run("import", source, allowed=(0, 1))


def build(root: Path, size: int) -> Store:
    """Made once in a folder, since the vectors of 100,000 notes take a quarter of an hour."""
    folder, source, facts = root / str(size), root / f"source-{size}", root / f"{size}.json"
    import_ms = None
    if not facts.exists():
        folder.mkdir(parents=True)
        write_notes(source, size)
        started = time.perf_counter()
        import_notes(Commands(folder), source)
        import_ms = (time.perf_counter() - started) * 1000
        with Lorekeep(folder) as server:
            note = server.call("remember", project=LARGE_PROJECT, title="Much revised", text="Now at step 1.")
            for step in range(1, REVISIONS):
                change = {"old": f"step {step}.", "new": f"step {step + 1}."}
                revision = server.call("edit", id=note["id"], edits=[change])["revision"]
                if step == REVISIONS // 2:
                    past = {"old_revision": revision, "halfway": datetime.now(UTC).isoformat()}
            while server.call("search", query="settle", project=LARGE_PROJECT, as_of=past["halfway"]).get("pending"):
                time.sleep(1)
            time.sleep(10)  # for packing, and for the other past revisions' vectors
        facts.write_text(json.dumps({"revised": note["id"], **past}))
    files = (folder / "home/notes/projects" / LARGE_PROJECT).rglob("entry-*.md")
    linked = sorted(number for number in (int(file.stem.split("-")[1]) for file in files) if number % 4 == 0)
    return Store(folder, source, size, linked=linked, import_ms=import_ms, **json.loads(facts.read_text()))
