"""User names and passwords, and taking them out of the URLs that an operator writes them in."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

_IN_URL = re.compile(r"\s*(?P<scheme>[a-z][a-z0-9+.-]*://)(?P<login>[^/\\?#]*)@", re.IGNORECASE)
_UP_TO_LAST_AT = re.compile(r"^(\s*[a-z][a-z0-9+.-]*://)?.*@", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, repr=False)
class Login:
    user: str
    password: str


class UrlWithLogin(str):
    """A URL that carries its login as an attribute, so that the login is never shown, stored or loaded with it."""

    login: Login


def split(url: str) -> tuple[str, Login | None]:
    if not (found := _IN_URL.match(url)):
        return url, None
    user, _, password = found["login"].partition(":")
    return found["scheme"] + url[found.end() :], Login(unquote(user), unquote(password)) if found["login"] else None


def attach(url: str, login: Login | None) -> str:
    if login is None:
        return url
    carrier = UrlWithLogin(url)
    carrier.login = login
    return carrier


def of(url: str | None) -> Login | None:
    return url.login if isinstance(url, UrlWithLogin) else None


def masked(text: str) -> str:
    """For a URL that cannot be parsed, where anything before an @ may be a password."""
    return _UP_TO_LAST_AT.sub(r"\1…@", text)
