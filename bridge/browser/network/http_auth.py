"""Answering a site's or a proxy's demand for a password. A password is sent only when it is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from playwright.async_api import CDPSession

from bridge.base.origins import origin_of
from bridge.base.url_credentials import Login
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.network import console_block
from bridge.config import intranet
from bridge.config.settings import Access, Settings


@dataclass(frozen=True)
class Passwords:
    settings: Settings = field(repr=False)
    sites: Mapping[str, Login]
    proxy: Login | None

    @classmethod
    def read(cls, settings: Settings, access: Access) -> Self:
        return cls(settings, intranet.site_logins(settings, access), intranet.proxy_login(settings))

    def context_options(self) -> dict[str, Any]:
        """The options for `new_context`, with which Playwright answers for the context's tabs, popups and workers."""
        options: dict[str, Any] = {}
        if self.sites:
            options["http_credentials"] = [{"origin": each, **_fields(login)} for each, login in self.sites.items()]
        if server := self.settings.proxy:
            login = _fields(self.proxy) if self.proxy else {}
            options["proxy"] = {"server": server, "bypass": ",".join(intranet.proxy_bypass(self.settings)), **login}
        return options

    def __bool__(self) -> bool:
        return bool(self.sites or self.proxy)

    async def answer_in(self, session: CDPSession, blocked_urls: Sequence[str] = ()) -> None:
        """Answers challenges on a browser's session, or on one tab's in a browser that is not ours.

        A CDP session has only one set of Fetch patterns, so this also does the work of `block_in_session`.
        """
        answered: set[tuple[str, str]] = set()

        async def go_on(event: Any) -> None:
            if console_block.covers(blocked_urls, event["request"]["url"]):
                await console_block.refuse(session, event)
                return
            with best_effort(timing.WORK):
                await session.send("Fetch.continueRequest", {"requestId": event["requestId"]})

        async def answer(event: Any) -> None:
            challenge, reply = event["authChallenge"], {"response": "Default"}
            attempt = (event["requestId"], origin := origin_of(challenge["origin"]))
            logins = (
                {origin_of(self.settings.proxy or ""): self.proxy} if challenge["source"] == "Proxy" else self.sites
            )
            if attempt in answered:  # The password was wrong, and repeating it could lock the account.
                reply = {"response": "CancelAuth"}
            elif origin and (login := logins.get(origin)):
                answered.add(attempt)
                reply = {"response": "ProvideCredentials", **_fields(login)}
            with best_effort(timing.WORK):
                await session.send(
                    "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": reply}
                )

        session.on("Fetch.requestPaused", go_on)
        session.on("Fetch.authRequired", answer)
        urls = ["*"] if self.proxy else [*blocked_urls, *(f"{origin}/*" for origin in self.sites)]
        patterns = [{"urlPattern": url} for url in urls]
        await session.send("Fetch.enable", {"patterns": patterns, "handleAuthRequests": True})


def _fields(login: Login) -> dict[str, str]:
    return {"username": login.user, "password": login.password}
