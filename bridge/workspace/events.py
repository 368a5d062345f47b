"""What the hub tells its observers: the metrics, the console and the monitor. `CallChanged` is beside `Call`."""

from dataclasses import dataclass

from bridge.catalog.tools import Change


class Event:
    pass


@dataclass(frozen=True)
class ToolsChanged(Event):
    principal: str
    change: Change


@dataclass(frozen=True)
class Restarted(Event):
    principal: str
    what: str
    """"tab" or "browser"."""
