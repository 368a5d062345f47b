"""An immutable snapshot of the tools on offer, and its difference from another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bridge.base import limits
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject, shorten
from bridge.catalog import form_fields
from bridge.catalog.names import Namer
from bridge.catalog.permission import Permission, Permits
from bridge.catalog.schemas.input import Schema
from bridge.catalog.schemas.output import OutputSchema
from bridge.catalog.tools import Change, PageTool

Tools = Mapping[str, PageTool]
Promises = Mapping[str, tuple[OutputSchema, ...]]

SOURCE = "tabbridge/source"
"""The key in a listing's `_meta`. A site's own tools go without, so that a host's list is no longer for it."""

_PROMISES_OF_A_NAME = 8
# A tool from one of these sources leaves its name to the site's own.
_GIVE_WAY = ("form", "saved")


@dataclass(frozen=True)
class Sighting:
    """Where a tool was last seen, and the call that made it appear, if one did."""

    url: str
    after: str = ""
    hinted: bool = False
    """It has not been seen: the site's manifest names it. `url` is empty if that gives no page."""

    @property
    def way(self) -> str:
        """How an agent gets to the tool."""
        url = shorten(self.url, 500)
        if self.hinted and not url:
            return "The site's manifest names it, but not its page."
        if self.hinted:
            return defused(f"The site's manifest puts it on {url}: go there with webmcp_navigate.")
        way = f"it appeared after {self.after}; do that, or go there" if self.after else "go there"
        return f"It was last seen on {url}: {way} with webmcp_navigate."


@dataclass(frozen=True)
class Offer:
    tool: PageTool
    site: str
    """The site's label, which is empty when there is only one."""
    page_origin: str
    place: Hashable
    """The frame that offers it. For a tool that is only remembered, a `Sighting`."""


@dataclass(frozen=True)
class Entry:
    name: str
    offer: Offer
    permission: Permission
    promised: tuple[OutputSchema, ...] = field(default=(), compare=False)
    """The output schemas that this name has been listed with. A host that does not list again holds an old one."""

    @property
    def listing(self) -> JsonObject:
        """The tool as `tools/list` has it."""
        tool, place = self.offer.tool, self.offer.place
        assert isinstance(tool.schema, Schema)
        description = tool.description + form_fields.remark(tool.unfillable)
        if isinstance(place, Sighting):
            description = f"[Belongs to another page or state. {place.way}] {description}"
        if tool.debugging:
            description = f"[For debugging the page.] {description}"
        annotations = {
            "readOnlyHint": tool.read_only,
            "destructiveHint": tool.consequential or "destructiveHint" in tool.hints,
            "idempotentHint": "idempotentHint" in tool.hints,
            "openWorldHint": tool.untrusted,
        }
        optional = {"title": tool.title, "annotations": {hint: True for hint, holds in annotations.items() if holds}}
        listing = {"name": self.name, "description": description, "inputSchema": tool.schema.published}
        if tool.source != "page":
            listing["_meta"] = {SOURCE: tool.source}
        if isinstance(tool.output, OutputSchema):
            listing["outputSchema"] = tool.output.published
        return listing | {key: value for key, value in optional.items() if value}

    @property
    def report(self) -> JsonObject:
        """The tool as `webmcp_list_tools` and `tools --json` have it."""
        return self.listing | {"_meta": {SOURCE: self.offer.tool.source}}


@dataclass(frozen=True, eq=False)
class Catalog:
    entries: Mapping[str, Entry] = field(default_factory=dict)
    """Every tool on the pages, including those that policy refuses."""
    remembered: Mapping[str, Entry] = field(default_factory=dict)
    unusable: Mapping[str, str] = field(default_factory=dict)
    """Why each tool that is past a limit is not offered."""
    overflows: bool = False
    promises: Promises = field(default_factory=dict)
    """Each entry's `promised`, also of tools that have gone and may come back."""

    @classmethod
    def build(
        cls, offers: Sequence[Offer], namer: Namer, policy: Permits, earlier: Promises | None = None
    ) -> "Catalog":
        promises = dict(earlier or {})
        registered = {(offer.site, offer.tool.name) for offer in offers if offer.tool.source not in _GIVE_WAY}

        def wanted(offer: Offer) -> str:
            gives_way = offer.tool.source in _GIVE_WAY and (offer.site, offer.tool.name) in registered
            return f"{offer.tool.name}_{offer.tool.source}" if gives_way else offer.tool.name

        keyed = {(offer.site, offer.place, wanted(offer)): offer for offer in offers}
        names = namer.assign({key: (key[0], key[2]) for key in keyed})
        entries: dict[str, Entry] = {}
        remembered: dict[str, Entry] = {}
        unusable: dict[str, str] = {}
        per_site = dict.fromkeys((offer.site for offer in offers), 0)
        for key, offer in keyed.items():
            permission = policy.permission(offer.tool, names[key], offer.page_origin)
            entry = Entry(names[key], offer, permission, _promise(promises, names[key], offer.tool))
            if not isinstance(offer.tool.schema, Schema):
                unusable[entry.name] = str(offer.tool.schema)
            elif isinstance(offer.place, Sighting):
                remembered |= {} if permission.refuses or offer.tool.debugging else {entry.name: entry}
            else:
                per_site[offer.site] += 1
                entries |= {entry.name: entry} if per_site[offer.site] <= limits.TOOLS else {}
        overflows = any(n > limits.TOOLS for n in per_site.values())
        return cls(entries, remembered, unusable, overflows, dict(list(promises.items())[-limits.TOOLS :]))

    @property
    def listed(self) -> list[Entry]:
        """Those that go in a host's list."""
        return [entry for entry in self.offered.values() if not entry.offer.tool.debugging]

    @cached_property
    def offered(self) -> Mapping[str, Entry]:
        return {name: entry for name, entry in self.entries.items() if not entry.permission.refuses}

    def find(self, name: str) -> Entry | None:
        """By its published name, or else by the page's own name if only one tool has it."""
        if entry := self.entries.get(name):
            return entry
        if name in self.remembered or name in self.unusable:
            return None
        found = [entry for entry in self.entries.values() if entry.offer.tool.name == name]
        return found[0] if len(found) == 1 else None

    @cached_property
    def tools(self) -> Tools:
        """What is offered, with no reference to a tab, so that it can be kept to compare with later."""
        return {name: entry.offer.tool for name, entry in self.offered.items()}

    def since(self, then: Tools, *, debugging: bool = False) -> Change:
        """What has changed in a host's list, or with `debugging`, in all that is offered."""
        if then is (now := self.tools):
            return Change()
        if not debugging:
            now, then = ({name: tool for name, tool in each.items() if not tool.debugging} for each in (now, then))
        return Change(
            added=tuple(name for name in now if name not in then),
            removed=tuple(name for name in then if name not in now),
            changed=tuple(name for name in now if name in then and now[name] != then[name]),
        )


def _promise(promises: dict[str, tuple[OutputSchema, ...]], name: str, tool: PageTool) -> tuple[OutputSchema, ...]:
    """Adds the tool's own. The first stays whatever follows, since that is the one of a host that lists once."""
    made, output = promises.pop(name, ()), tool.output
    if isinstance(output, OutputSchema) and all(output.published != each.published for each in made):
        made = (*made[:1], *made[1:][2 - _PROMISES_OF_A_NAME :], output)
    if made:
        promises[name] = made
    return made
