"""The tools that a profile has seen on a site, for hosts that list once and never again."""

from collections.abc import Iterable

from bridge.base import limits
from bridge.base.values import JsonObject
from bridge.catalog.catalog import Sighting
from bridge.catalog.tools import PageTool
from bridge.sign_in.profiles import Profile
from bridge.storage import home

Memory = tuple[PageTool, Sighting]

_MOST_SITES = 20


class RememberedTools:
    def __init__(self, site: str, profile: Profile | None) -> None:
        self._site, self._file = site, profile.tools if profile else None
        self._tools = self._load().get(site, {})
        self.unsaved = False

    def all(self) -> Iterable[Memory]:
        return self._tools.values()

    def see(self, tools: Iterable[PageTool], where: Sighting) -> None:
        """Notes tools that have just appeared. The ones seen longest ago make room."""
        for tool in tools:
            known = self._tools.pop(tool.name, None)
            # A reload does not make us forget which call leads here.
            same = known and known[1].url == where.url and not where.after
            self._tools[tool.name] = (tool, known[1] if known and same else where)
            self.unsaved |= self._tools[tool.name] != known
        self._trim()

    def save(self) -> None:
        self.unsaved = False
        if self._file is None:
            return
        # Another copy, or another site with the same profile, may have written since we read.
        sites = self._load()
        others = {name: memory for name, memory in sites.pop(self._site, {}).items() if name not in self._tools}
        self._tools = others | self._tools
        self._trim()
        kept = [*sites.items(), (self._site, self._tools)][-_MOST_SITES:]
        home.write(self._file, {"sites": {site: list(map(_row, tools.values())) for site, tools in kept}})

    def _load(self) -> dict[str, dict[str, Memory]]:
        return (home.read(self._file, _parse) if self._file else None) or {}

    def _trim(self) -> None:
        kept: list[Memory] = []
        size = 0
        for tool, where in reversed(self._tools.values()):
            size += len(tool.description) + len(tool.declared_schema or "") + len(where.url)
            size += len(tool.declared_output or "")
            if len(kept) == limits.REMEMBERED_TOOLS or size > limits.REMEMBERED_CHARACTERS:
                break
            kept.append((tool, where))
        self._tools = {tool.name: (tool, where) for tool, where in reversed(kept)}


def _row(memory: Memory) -> JsonObject:
    tool, where = memory
    return {"tool": tool.definition(), "origin": tool.origin, "url": where.url, "after": where.after}


def _parse(saved: JsonObject) -> dict[str, dict[str, Memory]]:
    return {
        site: {
            row["tool"]["name"]: (PageTool.parse(row["tool"], row["origin"]), Sighting(row["url"], row["after"]))
            for row in rows
        }
        for site, rows in saved["sites"].items()
    }
