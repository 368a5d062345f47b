"""The `webmcp` fixture. pytest finds it by itself once tabbridge is installed."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import pytest

import tabbridge


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tabbridge")
    group.addoption("--webmcp-headed", action="store_true", help="show the browser of the webmcp fixture")
    group.addoption("--webmcp-url", metavar="URL", help="what a path given to the webmcp fixture is relative to")
    parser.addini("webmcp_url", "the default for --webmcp-url")


@pytest.fixture
def webmcp(pytestconfig: pytest.Config) -> Iterator[Callable[..., tabbridge.Page]]:
    """Opens a page, with the arguments of `tabbridge.open`, and closes it after the test. It starts signed out."""
    base = pytestconfig.getoption("webmcp_url") or pytestconfig.getini("webmcp_url")
    window: dict[str, Any] = {"headless": False} if pytestconfig.getoption("webmcp_headed") else {}

    def open_page(url: str | os.PathLike[str] = "", **settings: Any) -> tabbridge.Page:
        __tracebackhide__ = True
        fresh: dict[str, Any] = {} if settings.get("profile") or settings.get("cdp_url") else {"ephemeral": True}
        try:
            return pages.enter_context(tabbridge.open(_resolved(url, base), **(fresh | settings | window)))
        except tabbridge.Error as error:
            raise error.with_traceback(None) from None

    with ExitStack() as pages:
        yield open_page


def _resolved(url: str | os.PathLike[str], base: str) -> str | os.PathLike[str]:
    from bridge.base.origins import with_scheme

    if not isinstance(url, str):
        return url
    if base:
        return urljoin(with_scheme(base), url)
    if not url or (url.startswith("/") and not Path(url).is_file()):
        raise tabbridge.UsageError("give webmcp() a whole URL, or pytest the option --webmcp-url")
    return url
