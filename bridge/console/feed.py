"""What one open console is sent: everything at first, then each part again when it changes."""

from dataclasses import asdict
from functools import partial

import anyio

from bridge.approvals import phrasing, readable
from bridge.approvals.questions import PageName
from bridge.base.origins import origin_of
from bridge.base.secret_names import is_secret_name
from bridge.base.values import JsonObject, printable, shorten
from bridge.base.waiting import first
from bridge.browser import SiteHandle
from bridge.catalog.catalog import Catalog, Entry
from bridge.catalog.permission import Permission
from bridge.catalog.schemas.input import Schema
from bridge.console.event_stream import HEARTBEAT, Messages
from bridge.console.screens import Screens
from bridge.console.timeline import Timeline
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import Hub
from bridge.tools.builtin import open_site
from bridge.tools.fixed_tool import FixedTool
from bridge.workspace.console_questions import Pending
from bridge.workspace.workspace import Workspace


async def follow(hub: Hub, bridge: Bridge, timeline: Timeline, screens: Screens, operator: str) -> Messages:
    """Yields the changes to `bridge`, until a reload removes it.

    The approvals are those of all principals, so that none waits unseen while the operator looks at another.
    """
    sent: JsonObject = {}

    def state() -> JsonObject:
        return {
            "principals": list(hub.bridges),
            "browser": _browser(bridge, screens),
            "tools": bridge.live.catalog,
            "own_tools": list(bridge.fixed),
            "conversations": {each.title: each.live.catalog for each in bridge.workspaces if each.title and each.awake},
            "approvals": [(each.id, each.revision) for each in hub.approvals.pending.values()],
            "timeline": timeline.version,
        }

    def changed() -> bool:
        return bridge.closed.is_set() or state() != sent

    while not bridge.closed.is_set():
        if (principals := list(hub.bridges)) != sent.get("principals"):
            yield {"hello": {"operator": operator, "principal": bridge.name, "principals": principals}}
            sent = {}
        now: JsonObject = state() | {"principals": principals}
        message = {part: value for part, value in now.items() if value != sent.get(part) and part != "principals"}
        if "tools" in message:
            message["tools"] = _tools(now["tools"])
        if "own_tools" in message:
            message["own_tools"] = [_own_tool(each) for each in bridge.fixed.values() if each.listed]
        if "conversations" in message:  # A conversation whose tools have not changed is sent as null.
            known = sent.get("conversations", {})
            message["conversations"] = {
                title: None if catalog is known.get(title) else _tools(catalog)
                for title, catalog in now["conversations"].items()
            }
        if "approvals" in message:
            message["approvals"] = [_approval(each, hub, screens) for each in hub.approvals.pending.values()]
            message["answered"] = {
                name: {"yes": answer.yes, "always": answer.always, "browse": answer.browse, "by": answer.by}
                for name, answer in hub.approvals.answered.items()
            }
        if "timeline" in message:
            message["timeline"] = timeline.since(bridge.name, sent.get("timeline", 0))
            message["running"] = timeline.running(bridge.name)
        sent = now
        yield message
        await anyio.sleep(0.03)  # A burst of changes makes one message.
        signals = (bridge.workspaces.signal, hub.approvals.signal, timeline.signal, hub.reloaded)
        await first(*(partial(signal.until, changed, HEARTBEAT) for signal in signals))


def _browser(bridge: Bridge, screens: Screens) -> JsonObject:
    shared, every = bridge.workspaces.shared, [site for each in bridge.workspaces for site in each.live.sites.all]
    places = {site.plan: _place(each, site) for each in bridge.workspaces for site in each.live.sites.all}
    tabs = [
        {
            "id": name,
            **places[screen.tab.plan],
            "url": "" if screen.private else shorten(phrasing.without_user(screen.tab.url), 2000),
            "allowed": screen.tab.allowed,
            "private": screen.private,
            "alerts": [asdict(alert) | {"text": printable(alert.text)} for alert in screen.alerts],
        }
        for name, screen in screens.of(bridge).items()
    ]
    return {
        "tabs": tabs,
        "sites": len(every),
        "opened": [_place(each, site) for each in bridge.workspaces for site in each.opened_sites.sites],
        "opens_sites": open_site.TOOL.name in bridge.fixed,
        "closed": not shared.awake or any(site.closed for site in shared.live.sites.all),
        "failure": next((site.failure for site in every if site.failure), ""),
    }


def _place(workspace: Workspace, site: SiteHandle) -> JsonObject:
    return {"conversation": workspace.title, "site": site.plan.label, "origin": origin_of(site.plan.url)}


def _own_tool(tool: FixedTool) -> JsonObject:
    return {
        "name": tool.name,
        "description": tool.description,
        "origin": "",
        "schema": tool.listing["inputSchema"],
        "marks": ["read-only"] if tool.read_only else [],
    }


def _tools(catalog: Catalog) -> list[JsonObject]:
    return [_tool(entry) for entry in catalog.entries.values()]


def _tool(entry: Entry) -> JsonObject:
    tool = entry.offer.tool
    assert isinstance(tool.schema, Schema)
    manual = tool.kind == "manual_form" and entry.permission is not Permission.WAIVE
    marks = {
        "denied": entry.permission.refuses,
        "asks first": entry.permission is Permission.ASK or (manual and not entry.permission.refuses),
        "read-only": tool.read_only,
        "form": tool.kind != "script" and tool.source != "form",
        "adapter": tool.source == "adapter",
        "ordinary form": tool.source == "form",
    }
    return {
        "name": entry.name,
        "description": tool.description,
        "origin": tool.origin,
        "schema": _with_secrets_marked(tool.schema.plain),
        "marks": [mark for mark, holds in marks.items() if holds],
    }


def _approval(pending: Pending, hub: Hub, screens: Screens) -> JsonObject:
    question, bridge = pending.question, hub.bridges.get(pending.principal)
    tabs = screens.of(bridge) if bridge else {}
    return {
        "id": pending.id,
        "kind": question.kind,
        "principal": pending.principal,
        "tab": next((name for name, screen in tabs.items() if screen.tab is pending.tab), ""),
        "tool": printable(question.tool),
        "page": _page(pending),
        "client": printable(shorten(pending.client, 100)),
        "headline": phrasing.heading(question),
        "text": printable(question.text if question.kind in ("confirm", "prompt") else shorten(question.text, 500)),
        "values": question.values,
        "revision": pending.revision,
        "corrected": question.corrected,
        "obstacle": printable(shorten(question.obstacle, 500)),
        "default": question.default,
        "secret": phrasing.wants_a_secret(question),
        "offers": question.offers,
        "offer": phrasing.offer(question),
    }


def _page(pending: Pending) -> JsonObject | None:
    """A dialog names only its origin, so its page is the tab's."""
    page = pending.question.page or (PageName(pending.tab.url, "") if pending.tab else None)
    if page is None or pending.question.kind == "site":
        return None
    has_address = pending.question.page is None or origin_of(page.url) == pending.question.origin
    return {
        "url": _address(page.url if has_address else pending.question.origin),
        "title": printable(shorten(readable.label(page.title), 100)),
        "framed_by": _address(page.framed_by),
    }


def _address(url: str) -> str:
    return printable(shorten(phrasing.without_user(url), 300))


def _with_secrets_marked(schema: JsonObject) -> JsonObject:
    """The console masks a field that is `writeOnly`."""
    marked = {
        name: each | {"writeOnly": True} for name, each in schema.get("properties", {}).items() if is_secret_name(name)
    }
    return schema | {"properties": schema["properties"] | marked} if marked else schema
