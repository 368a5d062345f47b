"""What the policy says of a tool. Each entry of the catalog carries one, and `approvals/policy.py` decides it."""

from enum import Enum, auto
from typing import Protocol

from bridge.catalog.tools import PageTool


class Permission(Enum):
    """The strictest first."""

    DENY = auto()
    NOT_READ_ONLY = auto()
    ASK = auto()
    ALLOW = auto()
    WAIVE = auto()
    """Allowed, and the operator has said yes in advance to what the page would ask a person."""

    @property
    def refuses(self) -> bool:
        return self in (Permission.DENY, Permission.NOT_READ_ONLY)

    def is_stricter_than(self, other: "Permission") -> bool:
        return self.value < other.value


class Permits(Protocol):
    def permission(self, tool: PageTool, published_name: str, page_origin: str) -> Permission: ...
