"""Try tabbridge on a bundled course shop. It needs no network, account or model.

By itself it walks through the shop with a real MCP client. A host starts 'tabbridge demo --serve'.
"""

import argparse
import secrets
import sys
from functools import partial
from typing import TYPE_CHECKING

from bridge.cli import flags, running, serve, terminal

if TYPE_CHECKING:
    from bridge.config.settings import Settings

_SITE_PORT = 8940

_HOW_TO_CONNECT = """
To use the shop from your own host:   tabbridge install claude-desktop demo
(or claude-code, cursor, vscode, codex, gemini, opencode; add --print to see the config)

To use a real site:                   tabbridge login https://example.com
                                      tabbridge install claude-desktop https://example.com

To teach it a job by hand:            tabbridge teach https://example.com my_job"""

_WHAT_TO_TRY = """
The console stays up until you press Ctrl-C. Call a tool by hand, or click Account in the live view and sign in
(any email, the password kiln, the code 246810), and watch the tool list change."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--serve", action="store_true", help="be an MCP server for the shop, with no tour")
    parser.add_argument("--site", action="store_true", help="only serve the shop's pages, on --port (default: 8940)")
    flags.add_bridge_flags(parser)
    flags.add(parser, transport=flags.TRANSPORT)


def run(arguments: argparse.Namespace) -> int:
    settings = running.settings_from(arguments, [])
    if arguments.site:
        running.run(partial(_site, settings.port if arguments.port else _SITE_PORT), "error")
        return 0
    if arguments.serve or settings.transport == "http":
        from bridge.base import log
        from bridge.demo.shop import running_shop

        # The shop's port and its accounts are new each time, so there is no sign-in worth keeping.
        with running_shop() as url:
            log.configure(settings.log_level)
            log.log.info("shop", url=url)
            shop = {"urls": [url], "ephemeral": not settings.profile}
            return serve.serve(lambda: running.settings_from(arguments, []).model_copy(update=shop))
    running.run(partial(_tour, settings, flags.as_words(arguments)), "error")
    return 0


async def _site(port: int) -> None:
    from bridge.demo.shop import running_shop

    with running_shop(port) as url:
        print(f"The shop is at {url} and a page with no WebMCP at {url}supplies/ until you press Ctrl-C.", flush=True)
        await running.next_signal()


async def _tour(settings: "Settings", words: list[str]) -> None:
    from bridge import browser
    from bridge.cli.tour import Tour
    from bridge.server.client import start_bridge
    from bridge.web import listening

    async with browser.open_browsers(settings) as browsers:
        await browsers.check()
    environment = {"TABBRIDGE_LOG_LEVEL": "error", "TABBRIDGE_PERSON_TIMEOUT": "600" if settings.console else "45"}
    by_hand = terminal.is_interactive() and (settings.console or not browser.is_headless(settings))
    where = "at the host (this terminal)" if not by_hand else "in the console" if settings.console else "in the browser"
    link = ""
    if settings.console:
        with listening.bind(settings.host, settings.console_port, "--console-port") as free:
            token, address, port = secrets.token_urlsafe(24), listening.address(free), free.getsockname()[1]
        link = f"{address}/#token={token}"
        environment |= {"TABBRIDGE_CONSOLE_TOKEN": token, "TABBRIDGE_HEADLESS": "true"}
        words = [*words, "--console-port", str(port)]

    print("Starting the shop, a browser and the bridge, with this terminal as the MCP host.", flush=True)
    pause = 2.5 if settings.console else 1.2  # Long enough to look from the terminal to the console.
    tour = Tour(pause=pause if sys.stdout.isatty() else 0)
    asks = None if by_hand else tour.on_question
    async with start_bridge(["demo", "--serve", "--browse", *words], environment, tour.on_list_changed, asks) as host:
        if link:
            print(f"\nThe console is at {terminal.styled(link, 'cyan')}", flush=True)
            if by_hand:
                await terminal.read_line("Open it, then press Enter to start the tour. ")
        await tour.walk(host, where)
        await tour.teach(host, where)
        print(_HOW_TO_CONNECT, flush=True)
        if link:
            await host.call("webmcp_navigate", {"url": "/"})
            print(_WHAT_TO_TRY, flush=True)
            await running.next_signal()
