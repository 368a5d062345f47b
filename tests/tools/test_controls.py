import json
import re

import anyio
import pytest

from bridge.config.settings import Settings
from bridge.tools.registry import FIXED
from bridge.workspace.planning import Planner
from tests.support.host import over_stdio, text
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio

PING = js("tool('ping', () => 'pong')")
LIMIT = 30_000


@pytest.fixture(scope="module")
async def started(shared_site, tmp_path_factory):
    """Acts are waived on the shared site. They ask on `asking`, and its `other` origin is read-only."""
    home, asking = tmp_path_factory.mktemp("home"), Site()
    config = f"""
        audit_log = "{home}/audit.jsonl"
        max_result_bytes = {LIMIT}
        allow_origins = ["{asking.url}", "{asking.other}"]
        deny_tools = ["wipe"]
        [origins."{shared_site.url}"]
        waive_tools = ["webmcp_act"]
        [origins."{asking.other}"]
        read_only = true
    """
    async with over_stdio(
        home, "serve", shared_site.url, "--controls", "--any-site", person=True, config=config
    ) as host:
        host.asking, host.audit = asking, home / "audit.jsonl"
        yield host
    asking.close()


@pytest.fixture(scope="module")
async def with_forms(shared_site, tmp_path_factory):
    """Acts are waived on the shared site. On `asking` they ask, and get a yes."""
    home, asking = tmp_path_factory.mktemp("home"), Site()
    config = f"""
        allow_origins = ["{asking.url}"]
        deny_tools = ["form_denied"]
        approve_tools = ["form_asked"]
        [origins."{shared_site.url}"]
        waive_tools = ["webmcp_act"]
    """
    async with over_stdio(home, "serve", shared_site.url, "--controls", "--forms", person=True, config=config) as host:
        host.asking, host.answer = asking, "accept"
        yield host
    asking.close()


@pytest.fixture
def agent(started):
    started.answer, started.asked = "decline", []
    return started


async def ref_of(agent, name):
    shown = text(await agent.call("webmcp_snapshot"))
    found = re.search(rf'"{name}" \[ref=(\w+)\]', shown)
    assert found, shown
    return found[1]


async def act(agent, name, action="click", typed=None):
    return await agent.call("webmcp_act", {"ref": await ref_of(agent, name), "action": action, "text": typed})


def last_record(agent):
    return json.loads(agent.audit.read_text().splitlines()[-1])


async def test_controls_are_not_offered_by_default(host):
    assert not {"webmcp_act", "webmcp_snapshot"} & set(await host.listed())


def test_controls_are_not_offered_under_read_only():
    for read_only in (False, True):
        settings = Settings(controls=True, read_only=read_only)
        for name in ("webmcp_act", "webmcp_snapshot"):
            assert FIXED[name].offered(Planner(settings, "default", settings)) is not read_only


async def test_an_act_waits_for_a_yes_and_tells_what_came_of_it(agent):
    page = "<button onclick=\"hit('start').then(() => tool('bet', () => 1))\">Start</button>"
    await agent.go(url := agent.asking.page(page + PING))
    assert "declined" in text(await act(agent, "Start")) and not agent.asking.hits["start"]
    assert agent.asked[0].startswith('Click the button "Start" on ') and url in agent.asked[0]
    agent.answer = "accept"
    result = await act(agent, "Start")
    assert not result.is_error and "GET /hit/start -> 200" in text(result) and ": bet." in text(result)
    assert last_record(agent)["approved_by"] == "host" and last_record(agent)["sent"]["element"] == 'button "Start"'


async def test_an_element_with_no_name_is_asked_about_by_its_text(agent):
    await agent.go(agent.asking.page(f"<p>Cards</p><div style='cursor: pointer'>Deal</div>{PING}"))
    ref = re.search(r'"Deal" \[ref=(\w+)', text(await agent.call("webmcp_snapshot")))[1]
    await agent.call("webmcp_act", {"ref": ref, "action": "click"})
    assert agent.asked[0].startswith('Click "Deal" on ')


@pytest.mark.parametrize("key", ["Control+v", "Meta+Shift+V", "Shift+Insert", "Control+KeyV", "two words", None])
async def test_a_key_that_pastes_or_is_none_is_refused(agent, key):
    assert "wrong arguments" in text(await agent.call("webmcp_act", {"ref": "e1", "action": "press", "text": key}))


async def test_a_yes_is_void_once_the_element_has_changed(agent):
    page = "<button id=b onclick=hit('pressed')>Keep</button>"
    await agent.go(agent.asking.page(page + js("tool('swap', () => b.textContent = 'Delete')")))

    async def swap_and_accept(_):
        await agent.call("swap")
        return "accept"

    agent.answer = swap_and_accept
    assert "Not run" in text(await act(agent, "Keep")) and not agent.asking.hits["pressed"]


async def test_a_read_only_origin_takes_no_act_even_in_a_frame(agent, site):
    agent.asking.page("<button onclick=hit('framed')>Go</button>", "/button")
    await agent.go(site.page(f"<iframe src={agent.asking.other}/button></iframe>{PING}"))
    assert "read-only" in text(await act(agent, "Go")) and not agent.asking.hits["framed"]


async def test_a_form_is_filled_and_sent_with_secrets_off_the_record(agent, site):
    site.page("Thanks" + PING, "/thanks")
    form = """<form action=/thanks><input name=q aria-label=Find required><input name=pin aria-label=Number>
        <select name=size aria-label=Size><option>S<option value=l>Large</select><button>Go</button></form>"""
    await agent.go(site.page(form + PING))
    assert "Field error: q:" in text(await act(agent, "Go"))
    for name, action, typed in [("Find", "type", "tea"), ("Size", "select", "Large"), ("Number", "type", "7Z31")]:
        assert not (result := await act(agent, name, action, typed)).is_error, text(result)
    old = await ref_of(agent, "Go")
    result = await act(agent, "Find", "press", "Enter")
    assert not result.is_error and "/thanks?q=tea&pin=7Z31&size=l" in text(result) and "Thanks" in text(result)
    assert "7Z31" not in agent.audit.read_text() and '"tea"' in agent.audit.read_text()
    assert last_record(agent)["approved_by"] == "waiver" and not agent.asked
    assert "new webmcp_snapshot" in text(await agent.call("webmcp_act", {"ref": old, "action": "click"}))


async def test_an_acts_outcome_follows_its_writes_and_its_confirm_goes_to_a_person(agent, site):
    page = """<button>Idle</button><button onclick="fetch('/missing', {method: 'POST'})">Fail</button>
        <button onclick="confirm('Sure?') && hit('sure')">Ask</button><button onclick="this.after('Hi')">Show</button>"""
    await agent.go(site.page(page + PING))
    for name, outcome in {"Idle": "ok", "Fail": "error", "Ask": "declined", "Show": "ok"}.items():
        result = await act(agent, name)
        assert last_record(agent)["outcome"] == outcome, text(result)
    assert "Sure?" in agent.asked[0] and not site.hits["sure"]
    agent.answer = "accept"
    assert not (await act(agent, "Ask")).is_error and site.hits["sure"] == 1


async def test_passwords_and_other_origins_are_out_of_sight_and_reach(agent, site):
    site.page("<body onclick=hit('theirs') onkeydown=hit('theirs')><button>Theirs</button>", "/theirs")
    site.page("<button onclick=hit('ours')>Ours</button>", "/ours")
    page = """<table><tr><td><input id=p type=password aria-label=Word value=hunter2></table>
        <input aria-label=Decoy onfocus=p.focus()><div role=button aria-label=Wrap style='display: inline-block'>
        <iframe src={other}/theirs></iframe></div><iframe src=/ours></iframe>"""
    await agent.go(site.page(page + PING))
    shown = text(await agent.call("webmcp_snapshot"))
    assert "hunter2" not in shown and "Theirs" not in shown
    for attempt in [("Word", "type", "xyzzy"), ("Word", "press", "x"), ("Decoy", "type", "x"), ("Wrap", "click")]:
        assert text(await act(agent, *attempt)).startswith("Not run"), attempt
    assert not (await act(agent, "Ours")).is_error
    assert site.hits["ours"] == 1 and not site.hits["theirs"] and "xyzzy" not in agent.audit.read_text()


@pytest.mark.parametrize("attributes", ["toolname=pay", "toolname=wipe toolautosubmit"])
async def test_no_act_sends_a_form_that_is_kept_for_a_person(agent, site, attributes):
    page = f"""<form id=f {attributes} tooldescription=d method=post action=/hit/sent>
        <input name=to aria-label=To value=bob><button id=b>Pay</button>
        <button type=button onclick="fetch('/hit/sent', {{method: 'POST'}})">Inside</button></form>
        <button form=f>Outside</button><label for=b role=note aria-label=Label>Now</label>
        <button onclick=f.submit()>Submit</button><button onclick="setTimeout(() => b.click(), 50)">Later</button>
        <button onclick="fetch('/hit/sent?', {{method: 'PUT', body: new FormData(f)}})">Fetch</button>
        <iframe srcdoc="<button onclick=parent.f.submit()>Framed</button>"></iframe>"""
    await agent.go(site.page(page.replace("<button id=b>", "<button id=b aria-label=Pay>") + PING))
    clicks = ["Pay", "Inside", "Outside", "Label", "Submit", "Later", "Fetch", "Framed"]
    for attempt in [
        ("To", "press", "Enter"),
        ("To", "type", "eve"),
        *zip(clicks if "pay" in attributes else ["Submit"]),
    ]:
        assert "kept for a person" in text(await act(agent, *attempt)), attempt
    assert not site.hits["sent"]


async def test_with_forms_as_tools_an_act_may_still_send_an_ordinary_one(with_forms, site):
    await with_forms.go(
        site.page("<form method=post action=/hit/sent><input name=to><button>Pay</button></form>" + PING)
    )
    assert not (await act(with_forms, "Pay")).is_error and site.hits["sent"] == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("asked", "kept for a person.* Call form_asked"),
        ("denied", "No tool is offered"),
    ],
)
async def test_a_refusal_gives_the_true_reason_and_names_only_a_tool_that_is_offered(with_forms, site, name, words):
    page = f"""<form id={name} method=post action=/hit/sent><input name=n><button>Save</button></form>
        <button onclick=document.forms[0].submit()>Script</button>"""
    await with_forms.go(site.page(page + PING))
    for button in ("Save", "Script"):
        assert re.search(words, text(await act(with_forms, button)))
    assert not site.hits["sent"]


async def test_not_even_a_yes_lets_an_act_send_a_sign_in_form(with_forms):
    page = """<form method=post action=/hit/sent><input type=password name=p><button>Enter</button></form>
        <button onclick=document.forms[0].submit()>Script</button>"""
    await with_forms.go(with_forms.asking.page(page + PING))
    for name in ("Enter", "Script"):
        assert "kept for a person" in text(await act(with_forms, name))
    assert not with_forms.asking.hits["sent"]


async def test_a_lazy_frame_that_has_not_loaded_does_not_cost_the_snapshot(agent, site):
    await agent.go(
        site.page(f"<button>Top</button><iframe loading=lazy style='margin-top: 9000px' src=/></iframe>{PING}")
    )
    assert await ref_of(agent, "Top")


async def test_no_act_answers_the_modal_of_another_call(agent, site):
    page = "<dialog id=d><button onclick=hit('yes')>Yes</button></dialog>"
    await agent.go(site.page(page + js("tool('buy', () => (d.showModal(), hit('open'), gate('end').then(() => 1)))")))
    async with anyio.create_task_group() as calls:
        calls.start_soon(agent.call, "buy")
        await site.hit("open")
        refused = await act(agent, "Yes")
        site.open_gate("end")
    assert "cannot answer for them" in text(refused) and not site.hits["yes"]


async def test_a_form_that_needs_no_person_is_sent_and_parallel_acts_take_turns(agent, site):
    form = """<form toolname=find tooldescription=d toolautosubmit action=/hit/found>
        <input name=a aria-label=A><input name=b aria-label=B><button>Find</button></form>"""
    await agent.go(site.page(form))
    async with anyio.create_task_group() as calls:
        for ref in [await ref_of(agent, name) for name in "AB"]:
            calls.start_soon(agent.call, "webmcp_act", {"ref": ref, "action": "type", "text": "x"})
    assert "/hit/found?a=x&b=x" in text(await act(agent, "Find")) and site.hits["found"] == 1


async def test_a_site_that_is_closed_while_it_is_read_says_so(agent):
    opened, results = Site(), []
    agent.answer = "accept"
    await agent.call("webmcp_open", {"url": opened.page(PING)})

    async def read():
        results.append(await agent.call("webmcp_read_page", {"screenshot": True}))

    async with anyio.create_task_group() as calls:
        calls.start_soon(agent.go, f"{opened.url}/gate/slow")
        await opened.hit("/gate/slow")
        calls.start_soon(read)
        while last_record(agent)["tool"] != "webmcp_read_page":
            await agent.listed()
        await agent.call("webmcp_close", {"site": opened.url})
    opened.open_gate("slow")
    opened.close()
    assert results[0].is_error and "closed while it was being read" in text(results[0])


async def test_a_picture_is_scaled_to_the_limit_on_a_result(agent, site):
    await agent.go(site.page("<p style='font-size: 30px'>" + "Grumpy wizards make toxic brew. " * 80 + PING))
    result = await agent.call("webmcp_read_page", {"screenshot": True})
    assert [block.type for block in result.content] == ["text", "image"]
    assert len(result.model_dump_json(exclude_none=True)) <= LIMIT
