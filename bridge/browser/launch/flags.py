"""Chromium's command line: Playwright's flags, ours and the user's, as one.

Playwright's defaults are made for tests. Of the protections that version 1.66 switches off, these are back on: the
sandbox (except as root), those in `_UNSAFE_DEFAULTS`, updates of Safe Browsing and other components (except for local
sites), and storage partitioning. Partitioning stays off in a profile that first ran without it, where it would hide
what is stored, and for a principal's saved sign-in, which cannot hold it.

These stay off:

- The system's keyring. Another key makes saved cookies unreadable, and its prompt would hang an unseen browser.
- Upgrades to https. Restoring a sign-in would write an http origin's storage into its https twin. HSTS still applies.
- The popup blocker, because tools open tabs without a click.
- The hang monitor, because the bridge reopens a frozen tab itself.
- Extensions, because one could read every page.
- The need for a focused window before fullscreen, because Playwright only emulates focus.
- Network time, which only words a certificate error, and random ports on Windows, which make connections fail.
- Dropping an administrator's rights on Windows, because the browser's restart would cut our connection to it.
- Edge's updater, which is left to the system.
"""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from bridge.base.origins import is_loopback, spellings
from bridge.config import intranet
from bridge.config.settings import Settings

WEBMCP = "--enable-features=WebMCP"
PARTITIONING = "ThirdPartyStoragePartitioning"
NO_UPDATES = ("--disable-background-networking", "--disable-component-update")

# Chromium heeds only the last of a repeated flag, and Playwright does not tell its lists, so they are named again.
_PLAYWRIGHT_ENABLES = ("CDPScreenshotNewSurface", "SkipListAccountsWithoutGaiaCookies")
_PLAYWRIGHT_DISABLES = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin"),
    *("msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"),
)
_PLAYWRIGHT_HEADLESS = (
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
)
_UNSAFE_DEFAULTS = (
    *("--disable-ipc-flooding-protection", "--disable-prompt-on-repost"),
    *("--enable-unsafe-swiftshader", "--unsafely-disable-devtools-self-xss-warnings"),
)
# Chromium 156 asks Google for one component even with updates off, unless it is given nowhere to ask.
_NO_UPDATE_SERVER = "--component-updater=url-source=about:blank"
# Two hidden pages for the address bar's popup, which cost more processor time than all the rest of the start.
_COSTLY_FEATURES = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup")
# None of these marks the browser as automated. The first two let Playwright's Chromium decrypt the cookies afterwards.
_PLAIN = (
    *("--password-store=basic", "--use-mock-keychain", "--no-first-run", "--no-default-browser-check"),
    *("--disable-sync", "--disable-background-mode", *NO_UPDATES, _NO_UPDATE_SERVER, WEBMCP),
)

_OPPOSITES = {
    f"{one}-{kind}": f"{other}-{kind}"
    for one, other in (("enable", "disable"), ("disable", "enable"))
    for kind in ("features", "blink-features")
}
_SEPARATORS = {
    **dict.fromkeys((*_OPPOSITES, "blink-settings", "host-resolver-rules"), ","),
    **dict.fromkeys(("unsafely-treat-insecure-origin-as-secure", "ignore-certificate-errors-spki-list"), ","),
    "proxy-bypass-list": ";",
    "js-flags": " ",
}


def automated(settings: Settings, *more: str, headless: bool, partitioned: bool) -> list[str]:
    """For a browser that Playwright starts. `partitioned` keeps an embedded site's storage apart for each embedder."""
    disabled = (*_PLAYWRIGHT_DISABLES, *_COSTLY_FEATURES, *(() if partitioned else (PARTITIONING,)))
    ours = [
        f"--enable-features={','.join(_PLAYWRIGHT_ENABLES)}",
        f"--disable-features={','.join(disabled)}",
        *([_PLAYWRIGHT_HEADLESS] if headless else []),
        *([] if "--disable-component-update" in unwanted(settings) else [_NO_UPDATE_SERVER]),
        WEBMCP,
        "--window-size=1280,860",
    ]
    return merged([*ours, *_network_flags(settings), *more, *settings.browser_args])


def plain(settings: Settings, *more: str) -> list[str]:
    """For the browser that a person signs in with."""
    return merged([*_PLAIN, *_network_flags(settings), *more, *settings.browser_args])


def as_secure(origins: Iterable[str]) -> list[str]:
    """Gives plain `http:` origins WebMCP, with or without `www.`. Chromium takes a wildcard only as a bare host."""
    items = []
    for origin in origins:
        wild = origin.startswith("http://*.")
        # A host may have a comma or a star in it, which here would name more sites than the one.
        if re.fullmatch(r"[\w.:\[\]-]+", origin.removeprefix("http://*." if wild else "http://")):
            plain = sorted(each for each in spellings(origin) if each.startswith("http:"))
            items += [urlsplit(origin).hostname or ""] if wild else plain
    return [f"--unsafely-treat-insecure-origin-as-secure={','.join(items)}"] if items else []


def _network_flags(settings: Settings) -> list[str]:
    proxy = [f"--proxy-server={settings.proxy}", f"--proxy-bypass-list={';'.join(intranet.proxy_bypass(settings))}"]
    return [*as_secure(intranet.plain_origins(settings)), *(proxy if settings.proxy else [])]


def unwanted(settings: Settings) -> list[str]:
    """Playwright's default flags to leave out, except any that the user gave: Playwright would drop those too."""
    urls = [url for access in (settings, *settings.principals.values()) for url in access.urls]
    updates = () if urls and all(map(_is_local, urls)) else NO_UPDATES
    return [flag for flag in (*_UNSAFE_DEFAULTS, *updates) if flag not in settings.browser_args]


def without_updates(settings: Settings) -> Settings:
    """For a browser that is opened only to move a sign-in, and visits no site."""
    return settings.model_copy(update={"browser_args": [*settings.browser_args, *NO_UPDATES]})


def merged(flags: Iterable[str]) -> list[str]:
    """Each flag that takes a list comes once, with all of its items. The last word on a feature or a setting counts."""
    single: list[str] = []
    lists: dict[str, dict[str, str]] = {}
    for flag in _rejoined(flags):
        name, _, value = flag.lstrip("-").partition("=")
        if name not in _SEPARATORS:
            single.append(flag)
            continue
        # V8's flags may have values after a space, so they are not taken apart.
        for item in filter(None, map(str.strip, [value] if name == "js-flags" else value.split(_SEPARATORS[name]))):
            # A feature can carry a trial and parameters, as in *Name<Trial.Group:key/value.
            key = re.split("[<.:=]", item.lstrip("*"))[0] if name in (*_OPPOSITES, "blink-settings") else item
            lists.get(_OPPOSITES.get(name, ""), {}).pop(key, None)
            lists.setdefault(name, {})[key] = item
    return [*(f"--{name}={_SEPARATORS[name].join(items.values())}" for name, items in lists.items()), *single]


def _rejoined(words: Iterable[str]) -> list[str]:
    """Joins flags again that were split at a comma in their value, as a list in an environment variable is."""
    flags: list[str] = []
    for word in words:
        if flags and "=" in flags[-1] and not word.startswith("-"):
            flags[-1] += f",{word}"
        else:
            flags.append(word)
    return flags


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname
    return not host or is_loopback(host) or host.endswith(".test")
