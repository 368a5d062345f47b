"""The checks of `tabbridge doctor`: this machine, the browser, and each site that the settings name."""

import dataclasses
import os
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from pathlib import Path

from bridge import browser
from bridge.adapters.files import AdapterFiles
from bridge.authoring.crawl import crawler
from bridge.authoring.lint import page, site
from bridge.authoring.lint.page import Finding
from bridge.base import shell
from bridge.base.errors import BridgeError, innermost
from bridge.base.origins import site_of
from bridge.calls.request import Caller
from bridge.config.settings import Rules, Settings
from bridge.outcomes import wording
from bridge.outcomes.types import PageView
from bridge.runtime.local import open_bridge
from bridge.sign_in.profiles import Profile
from bridge.storage import home

_TEST_PAGE = """<!doctype html><script>
document.modelContext.registerTool({name: "echo", description: "Repeats a word", execute: ({word}) => word});
</script>"""


async def examine(
    settings: Settings, crawl: int | None, signed_in_pages: Sequence[str], on_visit: Callable[[str], None]
) -> list[Finding]:
    """`crawl` is the most pages to visit on each site, and `on_visit` is given the URL of each."""
    findings: list[Finding] = []
    try:
        findings += _of_machine(settings)
        findings += await _of_browser(settings)
        for url in settings.urls:
            one_site = settings.model_copy(update={"urls": [url]})
            findings += [finding async for finding in _of_site(one_site, crawl, signed_in_pages, on_visit)]
    except* BridgeError as errors:
        findings.append(Finding("problem", "set-up", str(innermost(errors))))
    return findings


def _of_machine(settings: Settings) -> Iterator[Finding]:
    if browser.has_display():
        yield Finding("ok", "display", "There is one, so a person can see the tab.")
    else:
        yield Finding("ok", "display", "There is none, so the browser is headless. --console shows the tab.")
    if not browser.is_sandboxed(settings):
        # Not a warning, or --strict could never pass in a container that runs as root.
        yield Finding(
            "note", "sandbox", "Chromium's sandbox is off.", "Run as a user other than root, with sandbox unset."
        )
    folder = home.private_folder(home.home())
    if not os.access(folder, os.W_OK):
        yield Finding("problem", "profiles", f"{folder} is not writable.", "Correct that, or set TABBRIDGE_HOME.")
    else:
        yield Finding("ok", "profiles", f"{len(Profile.all())} in {folder}")
    for url in [] if settings.ephemeral or settings.cdp_url else settings.urls:
        profile = Profile(settings.profile or site_of(url))
        if profile in Profile.all():
            yield Finding(
                "ok", "profile", f"{profile.name} is {'in use, and shared' if profile.in_use() else 'saved'}."
            )
        else:
            yield Finding("ok", "profile", f"There is no {profile.name} yet, so the page is seen signed out.")


async def _of_browser(settings: Settings) -> list[Finding]:
    """Calls a tool in a page of our own, so that neither a site nor the operator's rules can be the cause."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "doctor.html")).write_text(_TEST_PAGE)
        own = {"urls": [file.as_uri()], "ephemeral": True, "profile": None, "audit_log": None, "origins": {}}
        async with open_bridge(settings.model_copy(update=own | Rules().model_dump())) as bridge:
            sites = bridge.live.sites
            if not sites.tabs:
                raise BridgeError("the browser started, but its tab did not stay open")
            tab = sites.tabs[0]
            version, place = sites.inspection.browser_version(tab), await sites.read(tab)
            result = await bridge.begin("echo", {"word": "heard"}, Caller("tabbridge doctor", None)).finished()
            await sites.inspection.discard(tab)
    elsewhere = "attached" if settings.cdp_url else "remote" if settings.browser_endpoints else ""
    program = elsewhere or browser.installed(settings.browser) or "Playwright's own build"
    found = [Finding("ok", "browser", f"{program}, version {version}")]
    if elsewhere and not isinstance(place, PageView):
        return [*found, Finding("note", "call", "None was tried: this browser cannot open a file of this machine.")]
    if isinstance(place, PageView):
        missing = Finding("warning", "WebMCP", "It is not native in this browser.", wording.NO_NATIVE)
        found.append(Finding("ok", "WebMCP", "It is native in this browser.") if place.native else missing)
    if result.data == "heard":
        return [*found, Finding("ok", "call", "A tool in a test page was called, and answered.")]
    fix = "Update the browser, or name another with --browser."
    return [*found, Finding("problem", "call", f"A tool in a test page could not be called. {result.text}", fix)]


async def _of_site(
    settings: Settings, crawl: int | None, signed_in_pages: Sequence[str], on_visit: Callable[[str], None]
) -> AsyncIterator[Finding]:
    url = settings.urls[0]
    login = shell.command(["tabbridge", "login", url, *(["--profile", settings.profile] if settings.profile else [])])
    if Profile(settings.profile or site_of(url)) not in Profile.all():  # Looking at a page makes no profile.
        settings = settings.model_copy(update={"ephemeral": True, "profile": None})
    if crawl:
        found = await crawler.crawl(settings, crawl, signed_in_pages, on_visit)
    else:
        async with open_bridge(settings, record_errors=True) as bridge:
            sites = bridge.live.sites
            tab = next(iter(sites.tabs), None)
            found = await crawler.look_at_start_page(bridge.live)
            if tab:
                await sites.inspection.discard(tab)
    place = found.visits[0].place
    pages = (each if crawl else dataclasses.replace(each, page="") for each in site.of_pages(found, login))
    for finding in (
        *page.of_adapters(AdapterFiles([settings]).current, place),
        *pages,
        *site.of_manifest(found, crawled=bool(crawl)),
        *(site.of_crawl(found, login) if crawl else ()),
    ):
        yield finding
