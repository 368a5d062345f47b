"""What has happened lately to each principal, as rows of a bounded size."""

import json
import time
from collections import defaultdict, deque

import anyio

from bridge.base.values import JsonObject, shorten
from bridge.base.waiting import Signal
from bridge.calls.call import Call, CallChanged
from bridge.console import results
from bridge.runtime.hub import Hub
from bridge.workspace.events import Event, Restarted, ToolsChanged

ROWS = 200
BY_HAND = "console"
"""The `Caller.key` of a call from the console starts with this."""

_TEXT, _TEXT_BY_HAND, _NAMES = 4_000, 100_000, 40


class Timeline:
    def __init__(self, hub: Hub) -> None:
        self.version = 0
        self.signal = Signal()
        self.images = results.Images()
        self._rows: dict[str, dict[str, tuple[int, JsonObject]]] = defaultdict(dict)
        """In the order of their latest change."""
        self._inbox: deque[tuple[float, Event]] = deque(maxlen=4096)
        self._arrived = Signal()
        hub.observers.append(self._observe)

    def since(self, principal: str, version: int) -> list[JsonObject]:
        """The rows that are new or have changed, oldest first."""
        return [row for changed, row in self._rows[principal].values() if changed > version]

    def running(self, principal: str) -> list[str]:
        return [row["id"] for _, row in self._rows[principal].values() if _is_running(row)]

    async def run(self) -> None:
        """Makes rows off the calls' path, and soon, because an event keeps its call's whole result alive."""
        while await self._arrived.until(lambda: self._inbox):
            await anyio.sleep(0.05)
            for when, event in self._latest():
                self.version += 1
                principal, facts = _row(event, self.images)
                row: JsonObject = {"id": str(self.version), "time": when, **facts}
                self._add(self._rows[principal], row)
            self.signal.fire()

    def _add(self, rows: dict[str, tuple[int, JsonObject]], row: JsonObject) -> None:
        """A call that is still running is never dropped, and takes no other row's place."""
        self._drop(rows, row["id"])
        rows[row["id"]] = (self.version, row)
        for old in [name for name, (_, each) in rows.items() if not _is_running(each)][:-ROWS]:
            self._drop(rows, old)

    def _drop(self, rows: dict[str, tuple[int, JsonObject]], name: str) -> None:
        for block in rows.pop(name, (0, {}))[1].get("blocks", ()):
            self.images.drop(block.get("image", ""))

    def _observe(self, event: Event) -> None:
        self._inbox.append((time.time(), event))
        self._arrived.fire()

    def _latest(self) -> list[tuple[float, Event]]:
        """Empties the inbox. A call that changed several times is read once."""
        events = {each.call if isinstance(each, CallChanged) else id(each): (when, each) for when, each in self._inbox}
        self._inbox.clear()
        return list(events.values())


def _is_running(row: JsonObject) -> bool:
    return row["kind"] == "call" and "outcome" not in row


def _row(event: Event, images: results.Images) -> tuple[str, JsonObject]:
    match event:
        case CallChanged(call):
            return call.request.principal, _call_row(call, images)
        case ToolsChanged(principal, change):
            parts = {"added": change.added, "removed": change.removed, "changed": change.changed}
            more = sum(max(0, len(names) - _NAMES) for names in parts.values())
            return principal, {"kind": "tools", "more": more} | {part: names[:_NAMES] for part, names in parts.items()}
        case Restarted(principal, what):
            return principal, {"kind": "restart", "what": what}
    raise AssertionError(event)


def _call_row(call: Call, images: results.Images) -> JsonObject:
    key = call.request.caller.key
    length = _TEXT_BY_HAND if isinstance(key, tuple) and key[:1] == (BY_HAND,) else _TEXT
    record = call.record.row()
    asked_for = record.pop("asked_for", record["arguments"])
    record |= {part: results.laid_out(record[part], _TEXT) for part in ("sent", "files", "writes") if part in record}
    record |= results.shown(call.result, length, images.keep) if call.result else {}
    return record | {
        "kind": "call",
        "time": call.record.began,
        "client": shorten(call.request.caller.client, 200),
        "tool": shorten(call.request.name, 200),
        "arguments": shorten(json.dumps(asked_for, ensure_ascii=False), _TEXT),
        "corrected": asked_for != record["arguments"],
        "waiting_for": call.waiting_for,
        "result": shorten(call.result.text, length) if call.result else "",
    }
