"""What a fixed tool is."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property

from bridge.base import values
from bridge.base.values import JsonObject
from bridge.calls.call import Call
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.outcomes.results import Result
from bridge.workspace.browsing import Browsing
from bridge.workspace.planning import Planner

TEXT = {"type": "string"}


@dataclass(frozen=True)
class FixedTool:
    name: str
    description: str
    run: Callable[[Browsing, Call], Awaitable[Result]]
    properties: JsonObject = field(default_factory=dict)
    required: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    """The arguments that are URLs, for the audit log to trim."""
    secrets: tuple[str, ...] = ()
    """The arguments that the audit log hides, unless the handler finds them harmless."""
    read_only: bool = False
    names_tools: bool = False
    """Its result names every tool, so it needs no note of those that came or went."""
    listed: bool = True
    needs_a_site: bool = True
    offered: Callable[[Planner], bool] = lambda _: True
    """Whether the principal's settings let it be used."""

    @cached_property
    def listing(self) -> JsonObject:
        required = {"required": list(self.required)} if self.required else {}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": self.properties, **required},
            **({"annotations": {"readOnlyHint": True}} if self.read_only else {}),
        }

    def prepare(self, given: JsonObject) -> JsonObject:
        """Raises ArgumentError."""
        return arguments.prepare(self._schema, {name: value for name, value in given.items() if value is not None})

    @cached_property
    def _schema(self) -> Schema:
        return Schema(values.dumps(self.listing["inputSchema"]))
