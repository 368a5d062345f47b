"""When a running Chrome may be made to ask the person for a connection: once for each call that needs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bridge.base.errors import BrowserError
from bridge.base.waiting import Signal

NOT_ASKED = "Chrome asks the person to allow each connection, so the bridge connects only when a tool is called"
ASKING = 'Chrome is asking the person "Allow remote debugging?", and they have yet to press Allow'
REFUSED = (
    "Chrome refused the connection (HTTP 403), as it does when the person presses Cancel in its dialog. "
    "Ask the person before you try again"
)
UNANSWERED = 'nobody answered Chrome\'s question "Allow remote debugging?". Ask the person before you try again'


class NoConsent(BrowserError):
    """Trying again would put a dialog in front of the person, so it has to wait for a call."""


class Consent:
    def __init__(self) -> None:
        self.is_being_asked = False
        # A command is itself a request to connect. A server is started by its host, and calls `wait_for_a_call`.
        self._may_ask = True
        self._signal = Signal()

    def wait_for_a_call(self) -> None:
        self._may_ask = False

    def note_call(self) -> None:
        self._may_ask = True
        self._signal.fire()

    async def until_a_call(self) -> None:
        await self._signal.until(lambda: self._may_ask)

    @contextmanager
    def attempt(self, *, asks: bool) -> Iterator[None]:
        """Wraps one attempt to connect, which serves all the calls so far. Raises NoConsent."""
        if asks and not self._may_ask:
            raise NoConsent(NOT_ASKED)
        self.is_being_asked = asks
        try:
            yield
        finally:
            self.is_being_asked = self._may_ask = False
