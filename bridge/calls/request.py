"""What was asked, and by whom. Neither changes once a call has begun."""

import json
import secrets
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field

from bridge.base.values import JsonObject
from bridge.browser import Position


@dataclass(frozen=True)
class Caller:
    client: str
    key: Hashable
    """Tells this caller from the principal's others."""
    can_elicit: bool = False
    subject: str = ""
    """Whom the caller's token was issued to, if it is a JWT."""
    result_bytes: int | None = None
    """The largest result that the caller's transport can carry."""
    operator: str = ""
    """Who makes the call at the console."""
    sees_the_tab: bool = False
    """A person with the live view, who needs no result to tell them where a tab is."""
    has_own_tab: bool = False
    """It is a conversation that does not share its principal's tabs."""
    is_known: bool = True
    """False if another client may have the same `key`. Then no call of one is told or handed to the other."""
    may_give_up: bool = False
    """It may stop waiting for a result without saying so."""
    reads_resources: bool = False
    knows_links: bool = False
    """Its protocol version has `resource_link` blocks."""
    escapes: bool = False
    """Its transport writes JSON in ASCII."""
    traces: tuple[dict[str, str], ...] = field(default=(), compare=False)
    """The W3C trace contexts that came with its request, the nearest first."""
    excuses: Callable[[str], Awaitable[bool]] | None = None
    """Whether the operator has said that an uncaught error with this message is not to count against a call."""

    def bytes_of(self, value: object) -> int:
        return len(json.dumps(value, ensure_ascii=self.escapes, separators=(",", ":")).encode())


@dataclass(frozen=True)
class CallRequest:
    principal: str
    caller: Caller
    name: str
    arguments: JsonObject
    made_for: Mapping[Hashable, Position] = field(default_factory=dict)
    """Where the caller believed each tab to be when it made the call."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def meta(self) -> JsonObject:
        """The `_meta` of each of the call's results."""
        return {"tabbridge/callId": self.id}
