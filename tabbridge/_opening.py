"""Opening and closing a page, in either form. The bridge is imported late, since pytest loads this at every start."""

import atexit
import os
from contextlib import AbstractAsyncContextManager, ExitStack
from typing import TYPE_CHECKING, Any

from bridge.base.errors import UsageError
from tabbridge._async import AsyncPage
from tabbridge._sync import Page
from tabbridge._values import Approve

if TYPE_CHECKING:
    from bridge.config.settings import Settings
    from tabbridge._session import Session

_FOR_SERVE = {"urls", "transport", "console", "principals"}


def open(url: str | os.PathLike[str], *, approve: Approve | None = None, **settings: Any) -> "Opening":  # noqa: A001
    """Use the result in a `with` or an `async with` block.

    `url` is a URL, a host name or an HTML file. `approve` answers what a person would be asked; without it the answer
    is no. `settings` are the config file's keys, and `config` names such a file.

    Raises UsageError for a wrong setting. Entering raises BrowserError, or Error if the page cannot be reached.
    """
    from bridge.config.settings import load

    if unusable := sorted(_FOR_SERVE & settings.keys()):
        raise UsageError(f"{', '.join(unusable)} can be set for 'tabbridge serve', but not for tabbridge.open")
    if not (approve is None or callable(approve)):
        raise UsageError("approve must be a function of the question, such as lambda question: True")
    given = {name: os.fspath(each) if isinstance(each, os.PathLike) else each for name, each in settings.items()}
    loaded = load(given | {"urls": [os.fspath(url)]}, source="the arguments of tabbridge.open")
    return Opening(loaded.for_one_page(), approve)


class Opening:
    """Get one from `tabbridge.open`."""

    def __init__(self, settings: "Settings", approve: Approve | None) -> None:
        self._settings, self._approve = settings, approve
        self._opened: AbstractAsyncContextManager[Session] | None = None
        self._thread = ExitStack()

    async def __aenter__(self) -> AsyncPage:
        return AsyncPage(await self._begin().__aenter__(), self._approve)

    async def __aexit__(self, *_: object) -> None:
        assert self._opened is not None
        await self._opened.__aexit__(None, None, None)

    def __enter__(self) -> Page:
        from anyio.from_thread import start_blocking_portal

        with ExitStack() as stack:
            portal = stack.enter_context(start_blocking_portal())
            session = stack.enter_context(portal.wrap_async_context_manager(self._begin()))
            self._thread = stack.pop_all()
        # A notebook leaves the block open. Once Python has stopped the bridge's thread, closing would wait for ever.
        atexit.register(self.__exit__)
        return Page(session, self._approve, portal)

    def __exit__(self, *_: object) -> None:
        atexit.unregister(self.__exit__)
        self._thread.close()

    def _begin(self) -> "AbstractAsyncContextManager[Session]":
        from tabbridge._session import open_session

        if self._opened is not None:
            raise UsageError("this page has been opened already; call tabbridge.open again")
        self._opened = open_session(self._settings)
        return self._opened

    if not TYPE_CHECKING:  # To a type checker it would make every name exist.

        def __getattr__(self, name: str) -> Any:
            hint = "; get the page with 'with tabbridge.open(url) as page:'" if hasattr(Page, name) else ""
            raise AttributeError(f"'Opening' object has no attribute {name!r}{hint}")
