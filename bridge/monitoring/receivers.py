"""Sending through Apprise. Its URLs are secrets, so a receiver goes by its place in the list."""

import logging
import threading
from collections import Counter, deque
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import SecretStr

from bridge.base.errors import UsageError
from bridge.base.log import log
from bridge.monitoring.messages import Message

if TYPE_CHECKING:
    from apprise import Apprise

_INSTALL = "uv tool install --compile-bytecode '.[notify]'"
_THREAD = "notify"
BACKLOG = 100


def check(urls: Sequence[SecretStr]) -> None:
    """Raises UsageError. It sends nothing, and takes about a second the first time."""
    for number, url in enumerate(urls, 1):
        _service(url, number)


def _service(url: SecretStr, number: int) -> "Apprise":
    # Apprise's log lines quote URLs and replies, and it can only guess which parts of those are secret.
    logging.getLogger("apprise").disabled = True
    for handler in logging.root.handlers:
        handler.addFilter(_is_not_about_a_receiver)
    try:
        from apprise import Apprise, AppriseAsset
    except ImportError:
        raise UsageError(f"notify needs Apprise. In tabbridge's folder, run: {_INSTALL}") from None
    # With `async_mode` or a timeout, Apprise sends from a thread pool that the process waits for at its exit.
    asset = AppriseAsset(async_mode=False, service_timeout=0, app_id="tabbridge", app_desc="tabbridge")
    service = Apprise(asset=asset)
    try:
        is_usable = service.add([url.get_secret_value()])
    except ValueError:
        is_usable = False
    if not is_usable:
        raise UsageError(
            f"notify: URL {number} is not one that Apprise can use. Write it like slack://…, ntfy://… or "
            "jsons://HOST/PATH; `uvx apprise --dry-run -vv URL` says what is wrong with it"
        )
    return service


def _is_not_about_a_receiver(record: logging.LogRecord) -> bool:
    """The libraries that Apprise sends with quote URLs too."""
    return record.name == "tabbridge" or not (record.threadName == _THREAD or record.name.startswith("apprise"))


class Receivers:
    def __init__(self, outcomes: Counter[str]) -> None:
        self._outcomes = outcomes
        self._backlogs: dict[SecretStr, deque[Message]] = {}
        """A receiver has a backlog for as long as a thread is sending to it."""
        self._lock = threading.Lock()

    def send(self, urls: Sequence[SecretStr], message: Message) -> None:
        """Returns at once. No receiver waits for another, and the process exits without waiting for any."""
        with self._lock:
            for url in dict.fromkeys(urls):
                number = urls.index(url) + 1
                if url not in self._backlogs:
                    self._backlogs[url] = deque(maxlen=BACKLOG)
                    threading.Thread(target=self._work, args=(url, number), name=_THREAD, daemon=True).start()
                if len(self._backlogs[url]) == BACKLOG:
                    self._note("dropped", number)
                self._backlogs[url].append(message)

    def _work(self, url: SecretStr, number: int) -> None:
        service = None
        while message := self._next(url):
            try:
                service = service or _service(url, number)
                sent = bool(service.notify(message.body, message.title, message.level, body_format="text"))
            except Exception:  # The error is not logged, since it may quote the URL.
                sent = False
            with self._lock:
                self._note("sent" if sent else "failed", number)

    def _next(self, url: SecretStr) -> Message | None:
        with self._lock:
            if self._backlogs[url]:
                return self._backlogs[url].popleft()
            del self._backlogs[url]
            return None

    def _note(self, outcome: str, number: int) -> None:
        self._outcomes[outcome] += 1
        (log.debug if outcome == "sent" else log.warning)(f"notification {outcome}", receiver=number)
