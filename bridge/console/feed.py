"""What one open console is told: everything at first, then each part again when it changes."""

from functools import partial

import anyio

from bridge.console.screens import Screens
from bridge.console.stream import HEARTBEAT, Emit
from bridge.console.timeline import Timeline
from bridge.core import asking
from bridge.core.catalog import Entry
from bridge.core.policy import Verdict
from bridge.core.schemas import Schema
from bridge.core.values import JsonObject, printable, shorten
from bridge.service.bridge import Bridge
from bridge.service.hub import Hub
from bridge.service.people import Pending
from bridge.waiting import first


async def follow(hub: Hub, bridge: Bridge, timeline: Timeline, screens: Screens, operator: str, emit: Emit) -> None:
    """Approvals are every principal's, so that none waits unseen. The rest is `bridge`'s."""
    mirror = bridge.mirror
    told: JsonObject = {}

    def state() -> JsonObject:
        return {
            "browser": _browser(bridge, screens),
            "tools": mirror.catalog,
            "approvals": list(hub.approvals.pending),
            "timeline": timeline.version,
        }

    def changed() -> bool:
        return state() != told

    await emit({"hello": {"operator": operator, "principal": bridge.name, "principals": list(hub.bridges)}})
    while True:
        now = state()
        message = {part: value for part, value in now.items() if value != told.get(part)}
        if "tools" in message:
            message["tools"] = [_tool(entry) for entry in mirror.catalog.entries.values()]
        if "approvals" in message:
            message["approvals"] = [_approval(pending) for pending in hub.approvals.pending.values()]
        if "timeline" in message:
            message["timeline"] = timeline.since(bridge.name, told.get("timeline", 0))
        told = now
        await emit(message)
        await anyio.sleep(0.03)  # A burst of changes makes one message.
        signals = (mirror.signal, hub.approvals.signal, timeline.signal)
        await first(*(partial(signal.until, changed, HEARTBEAT) for signal in signals))


def _browser(bridge: Bridge, screens: Screens) -> JsonObject:
    sites = bridge.mirror.sites.all
    tabs = [
        {
            "id": name,
            "site": [site.plan for site in sites].index(screen.tab.plan),
            "url": "" if screen.private else shorten(screen.tab.url, 2000),
            "allowed": screen.tab.allowed,
            "private": screen.private,
        }
        for name, screen in screens.of(bridge).items()
    ]
    return {
        "tabs": tabs,
        "sites": len(sites),
        "closed": not bridge.workspaces.shared.awake or any(site.closed for site in sites),
        "failure": next((site.failure for site in sites if site.failure), ""),
    }


def _tool(entry: Entry) -> JsonObject:
    tool = entry.offer.tool
    assert isinstance(tool.schema, Schema)
    manual = tool.kind == "manual_form" and entry.verdict is not Verdict.WAIVE
    marks = {
        "denied": entry.verdict.refuses,
        "asks first": entry.verdict is Verdict.ASK or (manual and not entry.verdict.refuses),
        "read-only": tool.read_only,
        "form": tool.kind != "script" and tool.source != "form",
        "adapter": tool.source == "adapter",
        "ordinary form": tool.source == "form",
    }
    return {
        "name": entry.name,
        "description": tool.description,
        "origin": tool.origin,
        "schema": tool.schema.plain,
        "marks": [mark for mark, holds in marks.items() if holds],
    }


def _approval(pending: Pending) -> JsonObject:
    question = pending.question
    return {
        "id": pending.id,
        "kind": question.kind,
        "principal": pending.principal,
        "client": printable(shorten(pending.client, 100)),
        "headline": printable(asking.headline(question)),
        "text": printable(question.text if question.kind in ("confirm", "prompt") else shorten(question.text, 500)),
        "values": printable(question.values),
        "default": question.default,
    }
