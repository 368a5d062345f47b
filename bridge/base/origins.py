"""URLs and origins, spelled the way the browser spells them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic_core import Url, ValidationError

from bridge.base import url_credentials
from bridge.base.words import WORDS

_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))", re.IGNORECASE)
_WILDCARD = "://*."
# OAuth and SAML name these parameters.
_SIGN_IN_PROTOCOL = "redirect_uri|SAMLRequest"


def parse_url(text: str) -> str:
    """The URL that an operator means by `text`: a full URL, a bare host name, or the path of an HTML file."""
    text = text.strip()
    if "://" not in text and Path(text).is_file():
        return Path(text).resolve().as_uri()
    names_a_file = text.startswith((".", "/")) or ("/" not in text and text.endswith((".html", ".htm")))
    if names_a_file and not _HAS_SCHEME.match(text):
        raise ValueError(f"there is no file {text!r}; give an existing file or a URL")
    return normalize(with_scheme(text))


def with_scheme(text: str) -> str:
    if _HAS_SCHEME.match(text):
        return text
    return ("http://" if is_loopback(urlsplit(f"//{text}").hostname or "") else "https://") + text


def normalize(url: str) -> str:
    """`url` as a WHATWG parser reads it. `urllib` reads `https://a\\@b` as host b, where the browser goes to a."""
    try:
        if (parsed := Url(url)).scheme in ("http", "https", "file"):
            return str(parsed)
        fault = "is not an http:, https: or file: URL"
    except ValidationError as error:
        fault = f"is not a URL ({error.errors()[0]['msg'].partition(', ')[2]})"
    raise ValueError(f"{url_credentials.masked(url)[:200]!r} {fault}")


@lru_cache(256)
def origin_of(url: str) -> str:
    """The origin of `url`, or "" when it has none. Each local file is an origin of its own."""
    try:
        parsed = Url(url.removeprefix("blob:"))
    except ValidationError:
        return ""
    if parsed.scheme == "file":
        return f"file://{parsed.host or ''}{unquote(parsed.path or '')}"
    if parsed.scheme not in ("http", "https"):
        return ""
    port = "" if parsed.port == {"http": 80, "https": 443}[parsed.scheme] else f":{parsed.port}"
    return f"{parsed.scheme}://{parsed.host}{port}"


def parse_origin(text: str) -> str:
    """An origin as an operator writes it. `https://*.example.com` stands for every subdomain."""
    wild = _WILDCARD in text or text.startswith("*.")
    plain = text.replace("*.", "", 1) if wild else text
    if "*" in plain:
        raise ValueError(
            f"{url_credentials.masked(text)!r}: a * can only stand for subdomains, as in https://*.example.com"
        )
    url = parse_url(plain)
    if not url.startswith("file:") and urlsplit(url).path != "/":
        raise ValueError(
            f"{url_credentials.masked(text)!r} has a path, but an origin covers a whole site: write {origin_of(url)}"
        )
    return origin_of(url).replace("://", _WILDCARD) if wild else origin_of(url)


def spellings(origin: str) -> frozenset[str]:
    """The origins that a person takes for the same site: with or without `www.`, and its upgrade to https."""
    scheme, _, host = origin.partition("://")
    bare = host.removeprefix("www.")
    hosts = {bare, f"www.{bare}"} if re.search(r"\.[a-z][^.]*$", bare) else {host}
    return frozenset(f"{each}://{host}" for each in {scheme, "https"} for host in hosts)


def matches(origin: str, patterns: Iterable[str]) -> bool:
    for pattern in patterns:
        scheme, wild, rest = pattern.partition(_WILDCARD)
        if origin == pattern or (wild and origin.startswith(f"{scheme}://") and origin.endswith(f".{rest}")):
            return True
    return False


def same_site(one: str, other: str) -> bool:
    """Whether two URLs have the same registrable domain, by the Public Suffix List."""
    return urlsplit(one).hostname == urlsplit(other).hostname or domain_of(one) == domain_of(other)


def domain_of(url: str) -> str:
    """The registrable domain, or the whole host if it has none."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return str(ip_address(host))
    return (host.count(".") > 1 and _public_suffixes().privatesuffix(host)) or host


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def site_of(url: str) -> str:
    """A short name for the site of `url`, safe in a file name: `example.com`, `localhost-8000`, `file-shop`."""
    parts = urlsplit(url)
    if parts.scheme == "file":
        name = f"file-{Path(unquote(parts.path)).stem}"
    else:
        name = (parts.hostname or "").removeprefix("www.") + (f"-{parts.port}" if parts.port else "")
    return re.sub(r"[^A-Za-z0-9.-]+", "-", name)


@cache
def _any_of(key: str) -> str:
    """A pattern for a list of words.toml, as a URL spells its phrases."""
    return "|".join("[-_/]?".join(map(re.escape, phrase.split())) for phrase in WORDS["caution"][key])


def looks_like_sign_in(url: str) -> bool:
    """A loose test for another site's URL. Its fields are not ours to see, so a hint of a sign-in page is enough."""
    words = f"{_any_of('sign_in_paths')}|{_any_of('sign_in_services')}"
    return bool(re.search(rf"[?&](client_id|{_SIGN_IN_PROTOCOL})=|[/.]({words})\b", url, re.IGNORECASE))


@lru_cache(256)
def is_sign_in_page(url: str) -> bool:
    """A strict test for the site's own URL, where `/accounts/7` is an ordinary page. It only adds to the fields."""
    pattern = (
        rf"[?&]({_SIGN_IN_PROTOCOL})=|^[^?]*[/#]({_any_of('sign_in_paths')})(\.\w+)?/?($|[?#;])"
        rf"|^[^?]*/({_any_of('sign_in_services')})(\.\w+)?/?\?(.*&)?({_any_of('way_back')})="
    )
    return bool(url and re.search(pattern, url[:2000], re.IGNORECASE))


def leads_back_to(url: str, asked: str) -> bool:
    """Whether `url` has `asked` as its return address, as a sign-in page does in any language."""
    path = unquote(_path_of(asked))
    fields = parse_qsl(url.partition("#")[0].partition("?")[2])
    ways = (_path_of(value) for name, value in fields if re.fullmatch(_any_of("way_back"), name, re.IGNORECASE))
    return path != "/" and path != unquote(_path_of(url)) and path in ways


def has_way_back_to(url: str, origin: str) -> bool:
    """Whether `url` carries an address on `origin` under any name, as another site's sign-in page does."""
    return bool(origin and re.search(rf"={re.escape(origin)}([/?&#]|$)", unquote(unquote(url))))


def _path_of(url: str) -> str:
    return re.sub(r"^https?://[^/?#]*|[?#].*", "", url)


def without_secrets(url: str) -> str:
    """`url` without the parts where sign-in codes and passwords travel."""
    origin = origin_of(url)
    return origin + ((Url(url).path or "") if origin and url.startswith("http") else "")
