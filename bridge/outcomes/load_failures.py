"""Why a page could not be loaded, and the way on: by Chromium's error code, or by the HTTP status."""

import re

_SITE_LOGIN = "put a line 'ORIGIN user:password' in a file, and name it with --basic-auth-file"
_PROXY_LOGIN = "put 'user:password' in a file, name it with --proxy-auth-file, and name the proxy with --proxy"

NO_REPLY = "no reply came"
SILENT = "it did not answer in time. Check that the site is up, and whether it needs a VPN or --proxy"
INSECURE = (
    "Use https:, or name the origin with --allow-origin and restart the bridge: a browser takes plain http: origins "
    "only when it starts. If another tabbridge has the profile open, end that one first. A Playwright server needs "
    "--unsafe for this, and an attached Chrome needs the origin in "
    "chrome://flags/#unsafely-treat-insecure-origin-as-secure."
)
_LOGIN_ADVICE = {
    401: f"If the site uses Basic authentication, its password is missing or wrong: {_SITE_LOGIN}.",
    407: f"The proxy's password is missing or wrong: {_PROXY_LOGIN}.",
}
_TRY_A_WINDOW = "Some sites refuse a headless browser. If the page opens in an ordinary one, use --headed."

# The first pattern that matches the whole code counts.
_FAILURES = (
    (
        "INVALID_AUTH_CREDENTIALS|MISSING_AUTH_CREDENTIALS|TOO_MANY_RETRIES",
        "the site (HTTP 401) or a proxy (HTTP 407) asks for a user name and password",
        f"For the site, {_SITE_LOGIN}. For a proxy, {_PROXY_LOGIN}",
    ),
    (
        "(UNSUPPORTED_AUTH_SCHEME|PROXY_AUTH_UNSUPPORTED)",
        "the site or a proxy asks for a kind of authentication that this browser cannot give",
        "Attach to a Chrome that can, with --cdp-url",
    ),
    ("PROXY_AUTH_.*|UNEXPECTED_PROXY_AUTH", "a proxy asks for a password (HTTP 407)", f"To give it, {_PROXY_LOGIN}"),
    (
        "TUNNEL_CONNECTION_FAILED",
        "the proxy did not let the connection through",
        "Check the address and the password in --proxy-auth-file, or go around the proxy with --proxy-bypass",
    ),
    ("PROXY_CERTIFICATE_INVALID", "the proxy's certificate is not trusted", "Name its authority with --ca-file"),
    (
        ".*PROX(Y|IES).*|SOCKS_.*|PAC_.*",
        "the proxy cannot be reached",
        "Check --proxy, or without it the system's proxy settings and the https_proxy variable",
    ),
    (
        "CERT_AUTHORITY_INVALID",
        "its certificate comes from an unknown authority",
        "If that is your organisation's own, name the authority's certificate with --ca-file. "
        "A remote or attached browser needs it in its own machine's trust store",
    ),
    (
        "CERT_DATE_INVALID",
        "its certificate has expired, or is not valid yet",
        "Check this machine's clock, or have the certificate renewed",
    ),
    (
        "CERT_COMMON_NAME_INVALID",
        "its certificate is for another name",
        "Use a name that the certificate lists as a subject alternative name, or have it issued for this one",
    ),
    ("CERT_REVOKED", "its certificate has been revoked", "The site needs a new one"),
    (
        ".*CLIENT_AUTH.*",
        "it asks for a client certificate",
        "Attach to a Chrome that has one, with --cdp-url",
    ),
    ("CERT.*", "the browser does not accept its certificate ({words})", "The site needs a new one"),
    (
        "SSL_PROTOCOL_ERROR",
        "it did not answer in https",
        "If the site speaks plain HTTP on this port, write http:// in front of its address",
    ),
    ("SSL_.*", "no secure connection could be agreed ({words})", "Check the site's name and its TLS set-up"),
    (
        "NAME_NOT_RESOLVED|NAME_RESOLUTION_FAILED|DNS_.*",
        "its name was not found",
        "Check the spelling, and whether it needs a VPN or --proxy",
    ),
    (
        "CONNECTION_REFUSED",
        "the connection was refused",
        "Check that the site is running, its port, and whether it is http:// or https://",
    ),
    (".*TIMED_OUT", *SILENT.split(". ")),
    (
        "ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|NETWORK_.*",
        "the network has no way to it",
        "Check the connection, and whether it needs a VPN or --proxy",
    ),
    (
        "EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED|ABORTED)|INVALID_HTTP_RESPONSE",
        "the connection ended without a proper answer",
        "If the site speaks https on this port, write https:// in front of its address",
    ),
    (
        "TOO_MANY_REDIRECTS",
        "it redirects in a loop",
        "A stale sign-in often does that: sign in again with 'tabbridge login', or try --ephemeral",
    ),
    (
        "UNSAFE_PORT",
        "browsers keep that port closed",
        "Use another, or add --explicitly-allowed-ports=PORT to browser_args",
    ),
    ("HTTP_RESPONSE_CODE_FAILURE", "it answered with an HTTP error and an empty page", "Check the URL"),
    ("BLOCKED_BY_(CLIENT|ADMINISTRATOR)", "the bridge, an extension or the browser's policy blocks that address", ""),
    ("BLOCKED_BY_ORB", "its server answered with something else, such as an error page", ""),
    ("ABORTED", "the load was stopped, or the answer had no page in it", ""),
    ("FILE_NOT_FOUND", "there is no such file", ""),
    (".*", "the browser could not load it ({words})", ""),
)


def advice(status: int, *, headless: bool) -> str:
    """What to do about a page that has this status, if anything is known."""
    return _TRY_A_WINDOW if status == 403 and headless else _LOGIN_ADVICE.get(status, "")


def cause(error: str) -> str:
    """`error` is as in `net::ERR_TIMED_OUT`. Any other text is left as it is."""
    return _explained(error)[0]


def cause_and_way_on(error: str, *, headless: bool = False) -> str:
    return ". ".join(filter(None, _explained(error, headless=headless)))


def _explained(error: str, *, headless: bool = False) -> tuple[str, str]:
    if status := re.fullmatch(r"HTTP ERROR (\d{3})", error):
        return f"it answered with HTTP {status[1]}", advice(int(status[1]), headless=headless).removesuffix(".")
    if not (found := re.fullmatch(r"(?:net::)?(?:ERR_|(?=DNS_))([A-Z0-9_]+)", error, re.IGNORECASE)):
        return error, ""
    code = found[1].upper()
    why, way_on = next((why, way_on) for pattern, why, way_on in _FAILURES if re.fullmatch(pattern, code))
    return why.format(words=code.lower().replace("_", " ")), way_on
