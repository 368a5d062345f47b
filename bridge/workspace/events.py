"""What the hub tells its observers: the metrics, the console and the monitor."""

from dataclasses import dataclass

from bridge.calls.call import Call
from bridge.catalog.tools import Change


@dataclass(frozen=True)
class CallChanged:
    """The call has begun, has started or stopped waiting on a person, or has ended. It ends exactly once."""

    call: Call


@dataclass(frozen=True)
class ToolsChanged:
    principal: str
    change: Change


@dataclass(frozen=True)
class Restarted:
    principal: str
    what: str
    """"tab" or "browser"."""


Event = CallChanged | ToolsChanged | Restarted
