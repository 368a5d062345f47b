"""A page that warns of unsaved changes is left only if they cannot be a person's."""

import anyio
import pytest

from tests.support.chrome import running_chrome
from tests.support.host import over_stdio, text
from tests.support.site import js

pytestmark = pytest.mark.anyio

EDITOR = "<textarea id=draft aria-label=Draft></textarea><a href=/elsewhere>Away</a>" + js(
    """onbeforeunload = event => {if (draft.value) event.preventDefault()}; tool('ping', () => 'pong')"""
)
KEPT = "a person has been working in it"


async def act(host, name, action, **more):
    shown = text(await host.call("webmcp_snapshot", {"find": name}))
    reference = shown.partition("[ref=")[2].partition("]")[0]
    return await host.call("webmcp_act", {"ref": reference, "action": action, **more})


def type_a_draft(chrome, url):
    (tab,) = [each["targetId"] for each in chrome.send("Target.getTargets")["targetInfos"] if each["url"] == url]
    chrome.run(tab, "draft.value = ''; draft.focus()")
    chrome.send("Input.insertText", tab, text="Mine")
    return tab


async def test_an_agent_discards_its_own_draft_but_not_a_persons(tmp_path, home, display, site):
    url = site.page(EDITOR) + "#draft"
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, "--browse", person=True) as host,
    ):
        await host.until_tools("ping")
        await act(host, "Draft", "type", text="The agent's")
        left = await host.call("webmcp_navigate", {"url": "reload"})
        assert not left.is_error and "left anyway" in text(left)

        tab = type_a_draft(chrome, url)
        for where in ("reload", site.page("Another page")):
            kept = await host.call("webmcp_navigate", {"url": where})
            assert kept.is_error and KEPT in text(kept), text(kept)
        assert KEPT in text(await act(host, "Away", "click"))
        assert chrome.run(tab, "draft.value") == "Mine"

        chrome.run(tab, "draft.value = ''")
        assert not (await host.go(site.page(js("tool('next', () => 1)")))).is_error


async def test_a_draft_that_a_person_typed_during_a_call_is_kept(tmp_path, home, display, site):
    url = site.page(EDITOR + js("tool('slow', async () => {hit('began'); await gate('typed'); return 'done'})"))
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http) as host,
    ):
        await host.until_tools("ping", "slow")
        async with anyio.create_task_group() as calling:
            calling.start_soon(host.call, "slow")
            await site.hit("began")
            tab = type_a_draft(chrome, url)
            site.open_gate("typed")
        kept = await host.go("reload")
        assert kept.is_error and KEPT in text(kept), text(kept)
        assert chrome.run(tab, "draft.value") == "Mine"


async def test_a_draft_that_a_person_typed_while_an_act_waited_for_them_is_kept(tmp_path, home, display, site):
    url = site.page(EDITOR + "<button onclick=\"fetch('/hit/starred', {method: 'POST'})\">Star</button>")
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, "--browse", person=True) as host,
    ):

        async def type_and_agree(_):
            tab = type_a_draft(chrome, url)
            # The page reports input only so often, and has just reported the act's click.
            chrome.send("Runtime.evaluate", tab, expression="sleep(200)", awaitPromise=True)
            chrome.send("Input.insertText", tab, text=" too")
            return "accept"

        host.answer = type_and_agree
        await host.until_tools("ping")
        await act(host, "Star", "click")
        assert site.hits["starred"] == 1
        kept = await host.go("reload")
        assert kept.is_error and KEPT in text(kept), text(kept)


async def test_a_person_who_submits_a_waiting_form_leaves_the_page_that_warns(tmp_path, home, display, site):
    form = f"<form method=post action={site.page('Saved', '/saved')} toolname=note tooldescription=Notes>"
    url = site.page(form + EDITOR.replace("id=draft", "id=draft name=draft") + "<button id=save>Save</button></form>")
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, person=True) as host,
    ):

        async def type_and_submit(_):
            tab = type_a_draft(chrome, url)
            chrome.run(tab, "save.focus()")
            chrome.send("Input.dispatchKeyEvent", tab, type="keyDown", key="Enter", text="\r", wait=False)
            await anyio.sleep_forever()

        host.answer = type_and_submit
        await host.until_tools("ping", "note")
        sent = await host.call("note", {"draft": "The agent's"})
        assert not sent.is_error and site.hits["/saved"] == 1, text(sent)


@pytest.mark.parametrize("declared", ["toolname=form_note tooldescription=Notes", ""], ids=["declared", "ordinary"])
async def test_a_no_takes_the_agents_values_out_and_leaves_what_a_person_typed(tmp_path, home, display, site, declared):
    fields = (
        "<input id=subject name=subject aria-label=Subject><textarea id=draft name=draft aria-label=Draft></textarea>"
    )
    url = site.page(f"<form method=post action=/saved aria-label=Note {declared}>{fields}<button>Note</button></form>")
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, "--forms", person=True) as host,
    ):
        tabs = []

        async def type_and_decline(_):
            tabs.append(type_a_draft(chrome, url))
            return "decline"

        host.answer = type_and_decline
        await host.until_tools("form_note")
        assert (await host.call("form_note", {"subject": "The agent's"})).is_error
        assert chrome.run(tabs[0], "[subject.value, draft.value].join()") == ",Mine"
        assert not site.hits["/saved"]


async def test_a_person_who_leaves_while_a_form_waits_gets_the_pages_warning(tmp_path, home, display, site):
    form = "<form method=post action=/saved toolname=note tooldescription=Notes><button>Save</button></form>"
    url = site.page(EDITOR + form)
    site.page("Elsewhere", "/elsewhere")
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http, person=True) as host,
    ):

        async def type_and_leave(_):
            tab = type_a_draft(chrome, url)
            chrome.send("Page.enable", tab)
            chrome.run(tab, "document.links[0].click()", wait=False)
            chrome.wait_for("Page.javascriptDialogOpening")
            await host.tools()  # This gives the bridge its chance to answer first.
            chrome.send("Page.handleJavaScriptDialog", tab, accept=True)
            await anyio.sleep_forever()

        host.answer = type_and_leave
        await host.until_tools("ping", "note")
        left = await host.call("note")
        assert text(left).startswith("Not run") and KEPT not in text(left), text(left)
        assert (site.hits["/elsewhere"], site.hits["/saved"]) == (1, 0)


async def test_an_agent_does_not_answer_the_warning_that_a_person_is_looking_at(tmp_path, home, display, site):
    url = site.page(EDITOR)
    async with (
        running_chrome(tmp_path / "chromium", display) as chrome,
        over_stdio(home, "serve", url, "--cdp-url", chrome.http) as host,
    ):
        await host.until_tools("ping")
        tab = type_a_draft(chrome, url)
        chrome.send("Page.enable", tab)
        chrome.send("Page.reload", tab, wait=False)
        chrome.wait_for("Page.javascriptDialogOpening")
        await host.tools()  # By its reply the bridge has heard of the warning too.
        kept = await host.go(site.page("Another page"))
        assert kept.is_error and KEPT in text(kept), text(kept)
        assert chrome.run(tab, "draft.value") == "Mine"
