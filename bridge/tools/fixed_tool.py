"""A fixed tool: one of the bridge's own `webmcp_` tools, which it offers whatever the page does."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from bridge.base import values
from bridge.base.values import JsonObject
from bridge.calls.action import Action
from bridge.calls.record import Details
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.workspace.planning import Planner

TEXT = {"type": "string"}


@dataclass(frozen=True)
class FixedTool:
    name: str
    description: str
    action: type[Action]
    properties: JsonObject = field(default_factory=dict)
    required: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    """The arguments that are URLs, for the audit log to trim."""
    secrets: tuple[str, ...] | None = ()
    """The arguments that the audit log hides, unless the action finds them harmless. None hides them all."""
    read_only: bool = False
    listed: bool = True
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

    @cached_property
    def details(self) -> Details:
        """What is known of a call before its action has looked at anything."""
        return Details(secrets=self.secrets, urls=self.urls, only_reads=self.read_only)

    def prepare(self, given: JsonObject) -> JsonObject:
        """Raises ArgumentError."""
        return arguments.prepare(self._schema, {name: value for name, value in given.items() if value is not None})

    @cached_property
    def _schema(self) -> Schema:
        return Schema(values.dumps(self.listing["inputSchema"]))
