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
        approve_tools = ["form_search_2"]
        [origins."{shared_site.url}"]
        waive_tools = ["webmcp_act", "form_waived"]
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


async def test_an_act_is_ok_only_with_evidence_and_its_confirm_goes_to_a_person(agent, site):
    page = """<button>Idle</button><button onclick="fetch('/missing', {method: 'POST'})">Fail</button>
        <button onclick="confirm('Sure?') && hit('sure')">Ask</button><button onclick="this.after('Hi')">Show</button>"""
    await agent.go(site.page(page + PING))
    for name, outcome in {"Idle": "unknown", "Fail": "error", "Ask": "declined", "Show": "ok"}.items():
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
    for attempt in [("To", "press", "Enter"), *zip(clicks if "pay" in attributes else ["Submit"])]:
        assert "kept for a person" in text(await act(agent, *attempt)), attempt
    assert not site.hits["sent"]


async def test_with_forms_as_tools_no_act_sends_an_ordinary_one(with_forms, site):
    page = """<form id=f method=post action=/hit/sent><input name=to value=bob><button>Pay</button></form>
        <button onclick=f.submit()>Submit</button>"""
    await with_forms.go(site.page(page + PING))
    for name in ("Pay", "Submit"):
        assert "kept for a person" in text(await act(with_forms, name))
    assert not site.hits["sent"]


@pytest.mark.parametrize(
    ("fields", "action"),
    [
        ("<input name=n aria-label=N onchange=f.submit()></form>", "type"),
        ("<input name=n aria-label=N onchange=f.submit()></form>", "press"),
        ("<input name=n aria-label=N onblur=f.submit()></form>", "type"),
        ("<input name=n></form><input aria-label=N onchange=f.submit()>", "type"),
    ],
)
async def test_what_an_act_typed_is_not_sent_when_the_focus_moves_later(with_forms, site, fields, action):
    page = f"<input id=x><form id=f method=post action=/hit/sent>{fields}"
    await with_forms.go(site.page(page + js("tool('move', () => (x.focus(), hit('moved').then(() => 'moved')))")))
    await act(with_forms, "N", action, "a")
    assert "moved" in text(await with_forms.call("move")) and not site.hits["sent"]


async def test_typing_in_a_kept_form_leaves_its_suggestions_open(with_forms, site):
    page = """<form method=post action=/hit/sent><input name=n aria-label=N oninput="o.textContent = 'Anna'"
        onblur="o.textContent = ''" onchange="c.textContent = 'Changed'"><p id=o></p><p id=c></p></form>"""
    await with_forms.go(site.page(page + js("tool('focused', () => document.activeElement.localName)")))
    result = await act(with_forms, "N", "type", "An")
    assert not result.is_error and "Anna" in text(result) and "Changed" in text(result)
    assert "input" in text(await with_forms.call("focused"))


async def test_showing_or_hiding_a_form_is_evidence_and_marking_it_is_not(agent, site):
    page = """<button onclick="f.hidden = false">Start</button><button onclick="f.className = 'tried'">Mark</button>
        <button onclick="n.style.display = 'block'">More</button><button onclick="f.hidden = true">Close</button>
        <form id=f hidden><input name=a><input id=n style="display: none"></form>"""
    await agent.go(site.page(page + PING))
    for name, outcome in {"Start": "ok", "Mark": "unknown", "More": "ok", "Close": "ok"}.items():
        await act(agent, name)
        assert last_record(agent)["outcome"] == outcome, name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("plain", "kept for a person.* Call form_plain"),
        ("waived", "sent only through its tool.* Call form_waived"),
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


async def test_a_form_that_has_no_tool_goes_only_after_a_yes_to_the_act(with_forms, site):
    page = """<button onclick="const f = document.createElement('form'); f.method = 'post'; f.action = '/hit/sent';
        f.hidden = true; document.body.append(f); f.submit()">Destroy</button>
        <form id=kept method=post action=/hit/kept><input name=n value=abc></form>
        <button onclick="const f = kept.cloneNode(true); f.id = ''; f.hidden = true; document.body.append(f);
        f.submit(); f.remove()">Copy</button>
        <button onclick="kept.hidden = true; kept.submit()">Hide</button>
        <form method=post action=/hit/kept><input type=password name=p><button>Enter</button></form>"""
    await with_forms.go(site.page(page + PING))
    assert "No tool is offered" in text(await act(with_forms, "Destroy")) and not site.hits["sent"]
    await with_forms.go(with_forms.asking.page(page + PING))
    for name in ("Copy", "Hide", "Enter"):
        assert "kept for a person" in text(await act(with_forms, name))
    assert not (await act(with_forms, "Destroy")).is_error
    assert with_forms.asking.hits["sent"] == 1 and not with_forms.asking.hits["kept"]


async def test_an_act_may_press_the_search_button_of_a_form_that_has_others(with_forms, site):
    form = (
        "<form action=/hit/{}><input name=q aria-label={}><button>{}</button><button name=clear>Clear</button></form>"
    )
    url = site.page(form.format("found", "Q", "Search") + form.format("asks", "R", "Find") + PING)
    await with_forms.go(url)
    for name in ("Clear", "Find"):
        assert "kept for a person" in text(await act(with_forms, name))
    assert not (await act(with_forms, "Search")).is_error
    await with_forms.go(url)
    await act(with_forms, "Q", "type", "tea")
    assert "/hit/found?q=tea" in text(await act(with_forms, "Q", "press", "Enter"))
    assert site.hits["found"] == 2 and not site.hits["asks"]


async def test_only_a_get_to_a_forms_own_address_counts_as_sending_it(with_forms, site):
    page = """<form method=post action=/hit/sent><input name=who aria-label=Who
        oninput="fetch('/hit/suggest?who=' + value)"></form>
        <form action=/hit/delete><input name=page value=2><button>Delete</button></form>
        <form action=/hit/found onsubmit="fetch('/hit/found?q=tea'); return false"><input name=q value=tea>
        <button>Search</button><button name=clear>Clear</button></form>
        <button onclick="fetch('/hit/more?page=2')">More</button>
        <button onclick="fetch('/hit/delete?page=2')">Same</button>
        <button onclick="fetch('/hit/found?q=tea&clear=')">Other</button>"""
    await with_forms.go(site.page(page + PING))
    for attempt in [("Who", "type", "Ann"), ("More",), ("Search",)]:
        assert not (result := await act(with_forms, *attempt)).is_error, text(result)
    for name in ("Same", "Other"):
        assert "kept for a person" in text(await act(with_forms, name))
    assert [site.hits[name] for name in ("suggest", "more", "found", "delete")] == [1, 1, 1, 0]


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
