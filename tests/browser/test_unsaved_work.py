"""A page that warns of unsaved changes is left only if they cannot be a person's."""

import pytest

from tests.support.chrome import running_chrome
from tests.support.host import over_stdio, text
from tests.support.site import js

pytestmark = pytest.mark.anyio

EDITOR = "<textarea id=draft aria-label=Draft></textarea><a href=/elsewhere>Away</a>" + js(
    """onbeforeunload = event => {if (draft.value) event.preventDefault()}; tool('ping', () => 'pong')"""
)


async def test_an_agent_discards_its_own_draft_but_not_a_persons(tmp_path, home, display, site):
    url = site.page(EDITOR) + "#draft"
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, "--browse", person=True) as host,
    ):

        async def act(name, action, **more):
            shown = text(await host.call("webmcp_snapshot", {"find": name}))
            reference = shown.partition("[ref=")[2].partition("]")[0]
            return await host.call("webmcp_act", {"ref": reference, "action": action, **more})

        await host.until_tools("ping")
        await act("Draft", "type", text="The agent's")
        left = await host.call("webmcp_navigate", {"url": "reload"})
        assert not left.is_error and "left anyway" in text(left)

        (tab,) = [each["targetId"] for each in chrome.send("Target.getTargets")["targetInfos"] if each["url"] == url]
        chrome.run(tab, "draft.value = ''; draft.focus()")
        chrome.send("Input.insertText", tab, text="Mine")
        await host.call("ping")
        for where in ("reload", site.page("Another page")):
            kept = await host.call("webmcp_navigate", {"url": where})
            assert kept.is_error and "a person has been working in it" in text(kept), text(kept)
        assert "a person has been working in it" in text(await act("Away", "click"))
        assert chrome.run(tab, "draft.value") == "Mine"

        chrome.run(tab, "draft.value = ''")
        assert not (await host.go(site.page(js("tool('next', () => 1)")))).is_error
