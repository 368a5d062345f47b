"""Listening to Playwright on behalf of a task group."""

import inspect
from collections.abc import Callable
from typing import Any

from anyio.abc import TaskGroup
from playwright.async_api import BrowserContext, CDPSession, Page, WebSocket

from bridge.base.log import log

_TAKES_A_PAYLOAD = inspect.signature(lambda payload: None)


def listen(
    owner: TaskGroup, source: Page | CDPSession | BrowserContext | WebSocket, event: Any, on: Callable[[Any], Any]
) -> None:
    """Calls `on` for each event, for as long as `owner` runs."""

    def guarded(payload: Any) -> None:
        if owner.cancel_scope.cancel_called:
            return
        try:
            on(payload)
        except Exception:
            # Playwright would raise a listener's error from its next call, which may be another principal's.
            log.exception("a browser event could not be handled", browser_event=event)

    # Playwright (1.66) asks for a listener's signature at every event. Working it out costs more than most listeners.
    vars(guarded)["__signature__"] = _TAKES_A_PAYLOAD
    source.on(event, guarded)
