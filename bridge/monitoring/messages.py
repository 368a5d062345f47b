"""The words of a notification. Chat programs find links, mentions and markup in any text, so little is let in."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode, urlsplit

from bridge.workspace.alerts import Alert

_NAMES, _NAME_LENGTH = 5, 64


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    level: Literal["info", "warning", "failure", "success"]


def of(alerts: Sequence[Alert], console: str) -> Message:
    """The alerts are of one kind, and unless that is "browser", of one principal. `console` may be empty."""
    principal, count = alerts[0].principal, len(alerts)
    link = _link(console, alerts)
    if alerts[0].kind == "approval":
        tools = Counter(harmless(alert.tool) for alert in alerts)
        named = _listed(f'"{tool}"' + (f" ({times} calls)" if times > 1 else "") for tool, times in tools.items())
        title = "an approval waits" if count == 1 else f"{count} approvals wait"
        return Message(f"tabbridge: {title}", f"{principal} waits for a person: {named}.{link}", "info")
    if alerts[0].kind == "sign_in":
        hosts = _listed(urlsplit(alert.about).hostname or "a local page" for alert in alerts)
        body = f"{principal} needs a person to sign in to {hosts}.{link}"
        return Message("tabbridge: a sign-in has expired", body, "warning")
    body = f"There is no browser for {_listed(each.principal for each in alerts)}. The log says why.{link}"
    return Message("tabbridge: a browser stays lost", body, "failure")


def browser_back(alerts: Sequence[Alert], console: str) -> Message:
    body = f"There is a browser again for {_listed(each.principal for each in alerts)}.{_link(console, alerts)}"
    return Message("tabbridge: the browser is back", body, "success")


def harmless(name: str) -> str:
    """The name as one word, with `-` and `_` only singly and between letters, where no markup reads them."""
    word = re.sub(r"[^A-Za-z0-9]+", lambda marks: "-" if marks[0] == "-" else "_", name)
    return word[:_NAME_LENGTH].strip("_-") or "unnamed"


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_NAMES]) + (f" and {len(distinct) - _NAMES} more" if len(distinct) > _NAMES else "")


def _link(console: str, alerts: Sequence[Alert]) -> str:
    principals = {alert.principal for alert in alerts}
    fragment = "#" + urlencode({"principal": principals.pop()}) if len(principals) == 1 else ""
    return f"\n{console.rstrip('/')}/{fragment}" if console else ""
