"""Has bin/lorekeep write a plain and an encrypted store that use everything it keeps, for OldStoresIT.

    python3 src/test/stores/write.py

They go into a new folder here, named after the version. Beside each archive are that version's answers.
"""

import json
import re
import shutil
import subprocess
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[2]
LAUNCHER = CHECKOUT / "bin/lorekeep"
# A store records the folders that it ties, so this one is the same on every machine.
ROOT = Path("/tmp/lorekeep-fixture")
# Each machine's .gitconfig leads from this address to where the remote really is.
REMOTE = "/lorekeep-fixture/remote.git"
KEY_WARNING = "The key in .config/lorekeep/keys is a throw-away for tests. It is public: protect nothing with it.\n"

BY_HAND = {
    "global/Reading list.md": "# Reading list\n\nNo front matter, so no id. Café, 東京, 🙂.\n",
    "projects/shop/ops/on-call.md": (
        "\ufeff---\r\n# A comment that stays\r\ntitle: On call\r\naliases: [Pager]\r\nowner: 'Zoë'\r\n"
        "rota:\r\n  weeks: 2\r\n  teams: [red, blue]\r\n---\r\nSee [the list](../../../global/Reading%20list.md).\r\n"
    ),
    "loose.md": "Outside every folder, and renamed later.\n",
}
SOURCES = {
    "vault/.obsidian/app.json": "{}",
    "vault/Sourdough.md": "---\ncreated: 2024-03-01\nhydration: 75\n---\nFeed the [[Starter]] first. #baking\n",
    "vault/Starter.md": "Rye flour and water, daily.\n",
    "chat.txt": (
        "[2024-05-03 09:30] User: Which queue do we use?\nAssistant: RabbitMQ.\n\n"
        "[2024-05-03 09:35] User: Where is the spare door key?\nAssistant: Under the flowerpot.\n"
    ),
}


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


class Machine:
    def __init__(self, name: str) -> None:
        self.home = ROOT / name
        self.notes = self.home / ".lorekeep/notes"
        self.environment = {"HOME": str(self.home), "TZ": "UTC", "PATH": "/usr/bin:/bin"}
        write(self.home, {".gitconfig": f'[url "{ROOT}/remote.git"]\ninsteadOf = {REMOTE}\n'})
        self.notes.parent.mkdir(mode=0o700)

    def run(self, *words: str | Path, program: str | Path = LAUNCHER, folder: str = ".", stdin: str = "") -> str:
        return subprocess.check_output(
            [program, *words], cwd=self.home / folder, env=self.environment, input=stdin, text=True
        )

    def start(self, *words: str, **streams: int) -> subprocess.Popen:
        return subprocess.Popen(
            [LAUNCHER, *words], cwd=self.home, env=self.environment, stdout=subprocess.PIPE, text=True, **streams
        )

    def call(self, tool: str, **arguments: Any) -> Any:
        """The first argument is the command's operand."""
        operand, *flags = arguments.items()
        words = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in flags]
        return json.loads(self.run(tool, operand[1], *words, "--json"))

    def save(self, text: str, **fields: Any) -> str:
        return self.call("remember", text=text, **{"project": "shop", **fields})["id"]

    def dismiss(self, kind: str, *ids: str) -> None:
        with self.start("serve", "--port", "0", stderr=subprocess.STDOUT) as server:
            try:
                address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
                token = self.notes.parent / "token"
                form = urllib.parse.urlencode({"finding": kind, "ids": ",".join(ids)}).encode()
                signed_in = {"Authorization": "Bearer " + token.read_text().strip()}
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                direct.open(urllib.request.Request(address + "/tidy/dismiss", form, signed_in)).close()
                token.unlink()
            finally:
                server.terminate()


def edit_by_hand(laptop: Machine) -> None:
    write(laptop.notes, BY_HAND)
    laptop.run("list")
    (laptop.notes / "loose.md").rename(laptop.notes / "global/tidied.md")
    laptop.run("list")


def use_every_field(laptop: Machine) -> None:
    laptop.save("Answer in British English.", project="global", kind="preference", pinned=True)
    laptop.save(
        "Money amounts are stored as integer cents. Ask the [[Pager]]; see [[Nowhere]].",
        title="Money",
        summary="Cents, never floats",
        kind="decision",
        tags="billing,database",
        source="design review",
        valid_from="2024-01-01",
        valid_to="2999-01-01",
    )
    old = laptop.save("The office is in Leeds.", valid_from="2020-01-01")
    laptop.save("We have moved to York.", valid_from="2024-06-01", supersedes=old)
    laptop.save("The winter sale is on.", valid_from="2023-12-01", valid_to="2024-01-01")


def change_notes(laptop: Machine) -> None:
    moved = laptop.save("Releases leave on Tuesdays.", title="Release day", project="prototype")
    laptop.call("edit", id=moved, append="Never on a Friday.")
    laptop.call("edit", id=moved, title="Release train", project="shop")
    laptop.call("edit", id=moved, append="A mistake.")
    laptop.run("undo")
    laptop.save("Catch the [[Release day]].", project="prototype")
    laptop.run("project", "rename", "prototype", "app")
    laptop.call("forget", id=laptop.save("Staging is called bramble."), reason="it was shut down")
    back = laptop.save("Invoices are kept for seven years.")
    laptop.call("edit", id=back, restore=laptop.call("forget", id=back)["revision"])


def bring_in(laptop: Machine) -> None:
    write(laptop.home, SOURCES)
    laptop.run("import", "vault", "--project", "kitchen")
    laptop.run("capture", "chat.txt", "--project", "chats")
    private = laptop.call("search", query="flowerpot", project="chats")["results"][0]["id"]
    laptop.run("purge", private, "--yes")


def tie_folders(laptop: Machine) -> None:
    laptop.run("init", "-q", "checkout", program="git")
    laptop.run("remote", "add", "origin", "git@example.com:acme/storefront.git", program="git", folder="checkout")
    laptop.run("project", "use", "shop", folder="checkout")
    (laptop.home / "recipes").mkdir()
    laptop.run("project", "use", "kitchen", folder="recipes")


def dismiss_one_of_two_findings(laptop: Machine) -> None:
    for seconds in (5, 9):
        laptop.save(f"The printer sleeps after {seconds} minutes.")
    laptop.dismiss("contradiction", *(laptop.save(f"The gateway times out after {n} seconds.") for n in (30, 60)))


def merge(laptop: Machine, desktop: Machine) -> None:
    clashing = laptop.save("Lunch is at noon.", title="Lunch")
    agreeing = laptop.save("Pack these:", title="Packing")
    for machine in (laptop, desktop):
        machine.run("sync", "setup", REMOTE)
        machine.run("sync", "disable")
    for machine, hour, thing in ((desktop, "one", "boots"), (laptop, "two", "maps")):
        revision = machine.call("fetch", id=clashing)["revision"]
        machine.call("edit", id=clashing, revision=revision, text=f"Lunch is at {hour}.")
        machine.call("edit", id=agreeing, append=thing)
        machine.run("sync", "setup", REMOTE)


def answers(server: subprocess.Popen) -> list[dict]:
    """Each question with its answer: the whole journal, every note and revision, and both axes of time."""
    asked = []

    def request(method: str, **params: Any) -> Any:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True
        )
        return json.loads(server.stdout.readline())["result"]

    def ask(tool: str, **arguments: Any) -> Any:
        result = request("tools/call", name=tool, arguments=arguments)["structuredContent"]
        assert "next_cursor" not in result
        # The first names this folder, and the second may be reworded.
        kept = {key: value for key, value in result.items() if key not in ("url", "notice")}
        asked.append({"tool": tool, "arguments": arguments, "result": kept})
        return result

    request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "fixture", "version": "1"})
    print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin, flush=True)
    changes = ask("history", project="*", limit=100)["changes"]
    for note in ask("list", project="*", valid_at="any", limit=100)["notes"]:
        ask("fetch", id=note["id"])
    for note, revision in dict.fromkeys((change["id"], change["revision"]) for change in changes):
        ask("fetch", id=note, revision=revision)
    ask("list", project="*", limit=100)
    ask("list", project="*", valid_at="2023-12-24", limit=100)
    ask("list", project="*", as_of=changes[len(changes) // 2]["at"], limit=100)
    return asked


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def write_store(out: Path, form: str) -> None:
    laptop, desktop = Machine("laptop"), Machine("desktop")
    laptop.run("init", "-q", "--bare", "--template=", "--initial-branch=main", ROOT / "remote.git", program="git")
    kept = ["remote.git", "laptop/.lorekeep", "laptop/vault", "laptop/chat.txt"]
    edit_by_hand(laptop)
    if form == "encrypted":
        laptop.run("init", "--encrypt")
        desktop.run("key", "import", stdin=laptop.run("key", "export"))
        write(laptop.home, {"THROW-AWAY-KEY.txt": KEY_WARNING})
        kept += ["laptop/.config/lorekeep", "laptop/THROW-AWAY-KEY.txt"]
    for step in (use_every_field, change_notes, bring_in, tie_folders, dismiss_one_of_two_findings):
        step(laptop)
    merge(laptop, desktop)
    write(laptop.notes.parent, {"config.properties": "project=inbox\ngit.interval=600\n"})
    laptop.run("search", "makes the vectors that are missing", "--project=*")
    with laptop.start("mcp", stdin=subprocess.PIPE) as server:
        lines = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in answers(server))
    write(out, {f"{form}.json": f"[\n{lines}\n]\n"})
    with tarfile.open(out / f"{form}.tar.gz", "w:gz") as archive:
        for path in kept:
            archive.add(ROOT / path, path, filter=anonymous)


def main() -> None:
    out = HERE / subprocess.check_output([CHECKOUT / "packaging/version"], text=True).strip()
    if out.exists():
        raise SystemExit(f"{out} exists, and a fixture is never rewritten. Raise the version first.")
    subprocess.check_call([LAUNCHER, "--version"])
    for form in ("plain", "encrypted"):
        ROOT.mkdir(mode=0o700)
        try:
            write_store(out, form)
        finally:
            shutil.rmtree(ROOT)


if __name__ == "__main__":
    main()
