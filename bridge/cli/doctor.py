"""Check this machine and, given a URL, that page and its tools. Each finding comes with its fix.

Exit codes: 0 no problem, 1 problems (with --strict, warnings too), 2 wrong usage.
"""

import argparse
import dataclasses
import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.base.errors import BridgeError, UsageError, innermost
from bridge.cli import flags, running, terminal

if TYPE_CHECKING:
    from bridge.authoring.lint.page import Finding
    from bridge.config.settings import Settings

_STYLES = {"ok": "green", "note": "dim", "warning": "yellow", "problem": "red"}
_OWN_PAGE = """<!doctype html><script>
document.modelContext.registerTool({name: "echo", description: "Repeats a word", execute: ({word}) => word});
</script>"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="URL")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--json", action="store_true", help="print the findings as a JSON list")
    flags.add_crawl(parser)
    flags.add(parser, browser=flags.BROWSER, policy=flags.PAGES)


def run(arguments: argparse.Namespace) -> int:
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url] if arguments.url else []))
    if arguments.crawl and not settings.urls:
        raise UsageError("--crawl needs a URL to start from")
    findings = running.run(partial(_examine, settings, arguments.crawl), settings.log_level)
    if arguments.json:
        rows = ({k: v for k, v in dataclasses.asdict(each).items() if k != "page" or v} for each in findings)
        print(json.dumps(list(rows), indent=2))
    else:
        _show(findings)
    failing = ("problem", "warning") if arguments.strict else ("problem",)
    return int(any(finding.level in failing for finding in findings))


def _show(findings: list["Finding"]) -> None:
    heading = ""
    for page, subject in dict.fromkeys((finding.page, finding.subject) for finding in findings):
        if page != heading:
            print(f"\n{terminal.styled(terminal.one_line(page, 200), 'cyan')}" if page else "")
            heading = page
        for finding in (each for each in findings if (each.page, each.subject) == (page, subject)):
            level = terminal.styled(f"{finding.level:8}", _STYLES[finding.level])
            name = terminal.styled(terminal.one_line(subject, 200), "bold")
            print(level, f"{name}: {terminal.one_line(finding.text, 600)}")
            if finding.fix:
                print(f"{'':8} Fix: {terminal.one_line(finding.fix, 600)}")
    counts = {level: sum(finding.level == level for finding in findings) for level in ("problem", "warning")}
    print("\n" + ", ".join(f"{n} {level}{'s' * (n != 1)}" for level, n in counts.items()) + ".")


async def _examine(settings: "Settings", crawl: int | None) -> list["Finding"]:
    from bridge.authoring.lint.page import Finding

    findings: list[Finding] = []
    try:
        findings += _of_machine(settings)
        findings += await _of_browser(settings)
        for url in settings.urls:
            findings += [finding async for finding in _of_site(settings.model_copy(update={"urls": [url]}), crawl)]
    except* BridgeError as errors:
        findings.append(Finding("problem", "set-up", str(innermost(errors))))
    return findings


def _of_machine(settings: "Settings") -> Iterator["Finding"]:
    from bridge import browser
    from bridge.authoring.lint.page import Finding
    from bridge.base.origins import site_of
    from bridge.sign_in.profiles import Profile
    from bridge.storage import home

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


async def _of_browser(settings: "Settings") -> list["Finding"]:
    """Calls a tool in a page of our own, so that neither a site nor the operator's rules can be the cause."""
    from bridge import browser
    from bridge.authoring.lint.page import Finding
    from bridge.calls.request import Caller
    from bridge.config.settings import Rules
    from bridge.outcomes import wording
    from bridge.outcomes.types import PageView
    from bridge.runtime.local import open_bridge

    with tempfile.TemporaryDirectory() as folder:
        (page := Path(folder, "doctor.html")).write_text(_OWN_PAGE)
        own = {"urls": [page.as_uri()], "ephemeral": True, "profile": None, "audit_log": None, "origins": {}}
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


async def _of_site(settings: "Settings", crawl: int | None) -> AsyncIterator["Finding"]:
    from bridge.authoring.crawl.crawler import survey
    from bridge.authoring.lint import page, site
    from bridge.base import shell
    from bridge.base.origins import site_of
    from bridge.runtime.local import open_bridge
    from bridge.sign_in.profiles import Profile

    url = settings.urls[0]
    login = shell.command(["tabbridge", "login", url, *(["--profile", settings.profile] if settings.profile else [])])
    if Profile(settings.profile or site_of(url)) not in Profile.all():  # Looking at a page makes no profile.
        settings = settings.model_copy(update={"ephemeral": True, "profile": None})
    async with open_bridge(settings, record_errors=True) as bridge:
        sites = bridge.live.sites
        tab = next(iter(sites.tabs), None)
        found = await survey(bridge.live, crawl, terminal.visiting)
        if tab:
            await sites.inspection.discard(tab)
    place = found.visits[0].place
    pages = (each if crawl else dataclasses.replace(each, page="") for each in site.of_pages(found, login))
    for finding in (
        *page.of_adapters(bridge.adapters.current, place),
        *pages,
        *site.of_manifest(found, crawled=bool(crawl)),
        *(site.of_crawl(found, login) if crawl else ()),
    ):
        yield finding
