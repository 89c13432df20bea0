"""One round of single operations, the same through each interface that has them."""

import json
import re
from collections.abc import Callable
from functools import partial
from html import unescape
from typing import Any

from client import Client, Json
from interfaces import Browser, Commands, Rest
from scale_store import LARGE_PROJECT, Inputs, Store, id_of

Call = Callable[..., Json]
# Runs an action, files its time under a name, and gives its result.
Timer = Callable[[str, Callable[[], Any]], Any]


def tools(timed: Timer, call: Call, store: Store, inputs: Inputs) -> None:
    def time(name: str, tool: str, **arguments: Any) -> Json:
        return timed(name, lambda: call(tool, **arguments))

    within = {"project": LARGE_PROJECT}
    time("search", "search", query=inputs.query(), **within)
    time("search, 500 projects", "search", query=inputs.query(), project="*")
    time("search, as_of", "search", query=inputs.query(), as_of=store.halfway, **within)
    time("context for a task", "context", task=inputs.query(), **within)
    time("context at the start", "context", **within)
    time("list", "list", **within)
    time("list, 500 projects", "list", project="*")
    time("history of all", "history", project="*")
    time("fetch", "fetch", id=linked_note(store, inputs))
    time("fetch, 1,000 revisions", "fetch", id=store.revised, revision=store.old_revision)
    time("history, 1,000 revisions", "history", id=store.revised)
    time("edit, 1,000 revisions", "edit", id=store.revised, summary=inputs.name())
    note = time("remember", "remember", text=inputs.small(), **within)["id"]
    time("edit", "edit", id=note, append=inputs.words(8))
    time("history", "history", id=note)
    revision = time("forget", "forget", id=note)["revision"]
    time("restore", "edit", id=note, restore=revision)


def large_note(timed: Timer, call: Call, inputs: Inputs) -> None:
    text = inputs.large()
    note = timed("remember, 1 MiB", lambda: call("remember", text=text, project=LARGE_PROJECT))["id"]
    timed("search just after that", lambda: call("search", query=inputs.query(), project=LARGE_PROJECT))
    timed("fetch, 1 MiB", lambda: call("fetch", id=note))
    timed("edit, 1 MiB", lambda: call("edit", id=note, append="One more line."))
    call("list")  # which waits for the index
    timed("forget, 1 MiB", lambda: call("forget", id=note))
    call("list")


def hooks_in_server(timed: Timer, server: Client, inputs: Inputs) -> None:
    session = inputs.name()
    for event in ("start", "prompt"):
        arguments = {"hook": event, "session_id": session, "prompt": inputs.query(), "source": "startup"}
        timed(f"{event} hook", partial(server.request, "tools/call", {"name": "context", "arguments": arguments}))


def hooks_as_commands(timed: Timer, user: Commands, inputs: Inputs) -> None:
    given = json.dumps({"session_id": inputs.name(), "prompt": inputs.query(), "cwd": str(user.folder)})
    for event in ("start", "prompt", "end"):
        timed(f"{event} hook", partial(user.run, "hook", event, given=given))


def pages(timed: Timer, browser: Browser, rest: Rest, store: Store, inputs: Inputs) -> None:
    timed("search", lambda: browser.open("/search", q=inputs.query(), project=LARGE_PROJECT))
    timed("search, 500 projects", lambda: browser.open("/search", q=inputs.query()))
    timed("search, half typed", lambda: browser.open("/search", q=inputs.query()[:25]))
    timed("list", lambda: browser.open("/search", project=LARGE_PROJECT))
    timed("list, 500 projects", lambda: browser.open("/search"))
    timed("history of all", lambda: browser.open("/journal"))
    timed("fetch", lambda: browser.open(f"/notes/{linked_note(store, inputs)}"))
    timed("history, 1,000 revisions", lambda: browser.open(f"/notes/{store.revised}/history"))
    timed("overview", lambda: browser.open("/"))
    timed("tidy queue", lambda: browser.open("/tidy"))
    pair = ",".join(f"{id_of(number)}:seen" for number in inputs.chance.sample(store.linked, 2))
    timed("merge editor", lambda: browser.open("/tidy/merge", notes=pair))
    note_pages(timed, browser, rest, inputs.small(), "")


def note_pages(timed: Timer, browser: Browser, rest: Rest, text: str, size: str) -> None:
    note = rest.call("remember", text=text, project=LARGE_PROJECT)["id"]
    rest.call("list")
    path = f"/notes/{note}"
    if size:
        timed(f"fetch{size}", lambda: browser.open(path))
    form = fields_of(timed(f"editor{size}", lambda: browser.open(f"{path}/edit")).decode())
    timed(f"edit{size}", lambda: browser.submit(f"{path}/edit", **form | {"text": f"{text}\nOne more line."}))
    revision = rest.call("history", id=note)["changes"][0]["revision"]
    timed(f"history{size}", lambda: browser.open(f"{path}/history"))
    timed(f"forget{size}", lambda: browser.submit(f"{path}/forget", revision=revision))
    if not size:
        timed("restore", lambda: browser.submit(f"{path}/restore", restore=revision, revision=revision))


def fields_of(page: str) -> dict[str, str]:
    inputs = (dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in re.findall(r"<input[^>]*>", page))
    return {field["name"]: unescape(field.get("value", "")) for field in inputs if "name" in field}


def linked_note(store: Store, inputs: Inputs) -> str:
    return id_of(inputs.chance.choice(store.linked))
