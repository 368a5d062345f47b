"""The settings for intranet sites: passwords, proxies, authorities to trust, and plain `http:` origins.

No message here quotes a file's content, since any part of a wrong line may be a password.
"""

from pathlib import Path
from urllib.parse import urlsplit

from bridge.base import origins, url_credentials
from bridge.base.errors import UsageError
from bridge.base.url_credentials import Login
from bridge.config.settings import Access, Settings


def check(settings: Settings) -> None:
    """Raises UsageError for a file that is wrong."""
    for access in settings.accesses.values():
        site_logins(settings, access)
    proxy_login(settings)
    authorities(settings)


def site_logins(settings: Settings, access: Access) -> dict[str, Login]:
    """The logins by origin. A principal's override the top-level ones, and at each level a URL's the file's."""
    found: dict[str, Login] = {}
    for layer in [settings] if access is settings else [settings, access]:
        found |= _site_logins_in(layer.basic_auth_file) if layer.basic_auth_file else {}
        urls = layer.urls if layer is access or not access.urls else []
        found |= {origins.origin_of(url): login for url in urls if (login := url_credentials.of(url))}
    return found


def proxy_login(settings: Settings) -> Login | None:
    login = url_credentials.of(settings.proxy)
    if file := settings.proxy_auth_file:
        if not settings.proxy:
            raise UsageError("proxy_auth_file needs proxy, the address that the password is for")
        lines = _lines(file, "proxy_auth_file")
        if len(lines) != 1 or not (login := _login(lines[0][1])):
            raise UsageError(f"proxy_auth_file: {file} must have one line, user:password")
    if login and settings.proxy and settings.proxy.startswith("socks"):
        raise UsageError("Chromium cannot give a SOCKS proxy a password; use an http:// or https:// proxy")
    return login


def proxy_bypass(settings: Settings) -> list[str]:
    """The hosts that skip the proxy. Loopback is listed because Playwright would otherwise proxy it."""
    hosts = [f"*{host}" if host.startswith(".") else host for host in settings.proxy_bypass]
    return ["localhost", "*.localhost", "127.0.0.1", "[::1]", *hosts]


def authorities(settings: Settings) -> list[bytes]:
    """Each certificate of `ca_file`, as DER."""
    if (file := settings.ca_file) is None:
        return []
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    try:
        data = file.read_bytes()
        is_pem = b"-----BEGIN" in data
        found = x509.load_pem_x509_certificates(data) if is_pem else [x509.load_der_x509_certificate(data)]
    except OSError as error:
        raise UsageError(f"ca_file: cannot read {file}: {error.strerror}") from None
    except ValueError:
        raise UsageError(
            f"ca_file: {file} holds no readable certificate. Give the authority's certificate as DER, or as PEM "
            "(-----BEGIN CERTIFICATE-----) saved as UTF-8"
        ) from None
    return [certificate.public_bytes(Encoding.DER) for certificate in found]


def plain_origins(settings: Settings, *more_urls: str) -> list[str]:
    """The `http:` origins that the operator named, and those of `more_urls`, which a browser holds to be insecure."""
    layers = (settings, *settings.principals.values())
    sites = [origins.origin_of(url) for url in (*more_urls, *(url for layer in layers for url in layer.urls))]
    # A star in a URL's host is a character like any other, and must not come to stand for subdomains.
    named = [*(site for site in sites if "*" not in site), *(each for layer in layers for each in layer.allow_origins)]
    plain = (origin for origin in named if origin.startswith("http://"))
    return sorted({origin for origin in plain if not origins.is_loopback(urlsplit(origin).hostname or "")})


def _site_logins_in(file: Path) -> dict[str, Login]:
    found: dict[str, Login] = {}
    for number, line in _lines(file, "basic_auth_file"):
        where = f"basic_auth_file: line {number} of {file}"
        site, *rest = line.split(maxsplit=1)
        origin, login = _origin(site), _login("".join(rest))
        if not (origin.startswith("http") and login) or "@" in site:
            raise UsageError(f"{where} must be an origin, a space and a login: https://example.com user:password")
        if "*" in origin:
            raise UsageError(f"{where} has a *, but a password is for one origin; give each its own line")
        if found.setdefault(origin, login) != login:
            raise UsageError(f"{where} gives an origin a second login; keep one")
    if not found:
        raise UsageError(f"basic_auth_file: {file} is empty; write a line such as: https://example.com user:password")
    return found


def _origin(text: str) -> str:
    try:
        return origins.origin_of(origins.with_scheme(text))
    except ValueError:
        return ""


def _login(text: str) -> Login | None:
    user, colon, password = text.partition(":")
    return Login(user, password) if colon and (user or password) else None


def _lines(file: Path, setting: str) -> list[tuple[int, str]]:
    """The file's lines with their numbers, without blank lines and comments."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"{setting}: cannot read {file}: {error.strerror}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise UsageError(f"{setting}: {file} is not UTF-8; save it with that encoding")
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]
