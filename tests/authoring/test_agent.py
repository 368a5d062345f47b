"""A scripted model at work on a real page, in each provider's wire format."""

import json
import os
import threading
from contextlib import asynccontextmanager
from datetime import date

import pytest

from bridge.approvals.questions import Answer
from bridge.authoring.agent.loop import converse
from bridge.authoring.agent.providers import choose
from bridge.authoring.agent.steps import Called, Responded, Said
from bridge.base.errors import BridgeError
from bridge.calls.request import Caller
from bridge.cli import model_flags
from bridge.config.settings import load
from bridge.runtime.local import open_bridge
from tests.support.model import Raw, call, in_turn, model_server
from tests.support.site import js

pytestmark = pytest.mark.anyio

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PAGE = js(f"""
const s = {{inputSchema: {{type: 'object', properties: {{s: {{type: 'string'}}, n: {{type: 'number'}}}}, required: ['s']}}}};
let cart = [];
tool('cart.add', async a => {{ await sleep(a.n ?? 0); cart.push(a.s); if (cart.length == 1) tool('checkout', () => 'bought ' + cart); return {{cart}} }}, s);
tool('picture', () => ({{content: [{{type: 'text', text: 'a dot'}}, {{type: 'image', data: '{PIXEL}', mimeType: 'image/png'}}]}}));
tool('fail', () => {{ throw new Error('sold out') }});
tool('huge', () => 'x'.repeat(300000) + 'the end');
tool('pay', () => hit('paid').then(() => 'paid'), {{annotations: {{consequentialHint: true}}}});
""")
PATHS = {
    "openai:m": "/v1/chat/completions",
    "openai-responses:m": "/v1/responses",
    "anthropic:m": "/v1/messages",
    "gemini:m": "/v1beta/models/m:generateContent",
}
GO = [Said("user", "Go")]


@pytest.fixture(scope="module")
async def shared_bridge(shared_site, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABBRIDGE_HOME", str(tmp_path_factory.mktemp("home")))
        settings = load({"urls": [shared_site.url], "headless": True, "ephemeral": True}, {})
        async with open_bridge(settings) as bridge:
            yield bridge


@pytest.fixture
async def bridge(shared_bridge, site):
    await shared_bridge.begin("webmcp_navigate", {"url": site.page(PAGE)}, Caller("test", None)).finished()
    return shared_bridge


@asynccontextmanager
async def scripted(script, spelled="m", variables=None, seconds=60):
    with model_server(script) as server:
        async with model_flags.opened(choose(spelled, server.url, seconds, variables or {})) as model:
            yield model, server.requests


@pytest.mark.parametrize("spelled", PATHS)
async def test_a_model_follows_the_tools_as_they_change(bridge, spelled):
    first = [call("cart_add", {"s": "slow", "n": 100}), call("cart_add", {"s": "quick"})]
    script = in_turn(first, [call("picture"), call("fail"), call("invented")], call("checkout"), "Bought")
    async with scripted(script, spelled) as (model, requests):
        done = await converse(bridge, model, GO, ask=None, max_steps=6)
    assert (done.ending, done.text) == ("answered", "Bought")
    assert [(step.name, step.result.status) for step in done.steps] == [
        *[("cart.add", "ok"), ("cart.add", "ok"), ("picture", "ok")],
        *[("fail", "error"), ("invented", "error"), ("checkout", "ok")],
    ]
    opening, second, *_, last = requests
    assert opening.path.partition("?")[0] == PATHS[spelled] and str(date.today()) in json.dumps(opening.body)
    assert {"cart_add", "webmcp_navigate", "webmcp_read_page"} <= set(opening.names)
    assert "checkout" not in opening.names and "checkout" in second.names
    assert "[tabbridge]" in second.results[0] and "checkout" in second.results[0]
    assert "sold out" in last.results[3] and "never on this page" in last.results[4]
    assert "bought slow,quick" in last.results[5] and PIXEL[:40] in json.dumps(last.body)


@pytest.mark.parametrize("spelled", PATHS)
async def test_earlier_messages_are_completed_to_what_providers_take(bridge, spelled):
    earlier = [
        *[Called("cart.add", {"s": "a"}), Called("old.tool", {}), Responded("old.tool", {"b": 1})],
        *[Said("user", " "), Said("user", "And?"), Responded("fail", "orphan"), Said("model", "Well")],
    ]
    async with scripted(in_turn("Yes"), spelled) as (model, requests):
        await converse(bridge, model, earlier, ask=None, max_steps=1)
    [request] = requests
    assert request.results == ['{"b":1}', "The result was not kept.", "orphan"]
    turns = request.body.get("messages") or request.body.get("contents") or request.body["input"]
    roles = [turn.get("role") for turn in turns if turn.get("role") not in ("system", "developer")]
    assert roles[0] == roles[-1] == "user" and "cart.add" not in json.dumps(turns) and "old_tool" in json.dumps(turns)


@pytest.mark.parametrize("spelled", ["m", "openai-responses:m"])
async def test_broken_arguments_go_back_to_the_model(bridge, spelled):
    broken = [call("cart_add", text) for text in ('{"s": "a', "[1]", '{"s": NaN}', "{}")]
    async with scripted(in_turn([*broken, call("picture", "")], "Sorry"), spelled) as (model, requests):
        done = await converse(bridge, model, GO, ask=None, max_steps=5)
    assert [(step.name, step.ran) for step in done.steps] == [("cart.add", False)] * 4 + [("picture", True)]
    assert all("Not run: wrong arguments" in result for result in requests[1].results[:4])


async def test_the_bridges_own_tools_can_be_kept_from_the_model(bridge, site):
    async with scripted(in_turn(call("webmcp_navigate", {"url": f"{site.url}/hit/away"}), "No")) as (model, requests):
        done = await converse(bridge, model, GO, ask=None, max_steps=5, fixed_tools=False)
    assert "webmcp_" not in json.dumps(requests[0].body) and "pay" in requests[0].names
    assert done.steps[0].result.is_error and not site.hits["away"]


async def test_steps_are_bounded_even_inside_one_reply(bridge):
    async with scripted(lambda _: [call("picture"), call("picture")]) as (model, _):
        done = await converse(bridge, model, GO, ask=None, max_steps=3)
    assert (done.ending, len(done.steps)) == ("out_of_steps", 3)


async def test_the_calls_of_a_reply_that_was_cut_off_are_not_run(bridge):
    made = {"id": "1", "type": "function", "function": {"name": "picture", "arguments": "{}"}}
    choice = {"index": 0, "finish_reason": "length", "message": {"role": "assistant", "tool_calls": [made]}}
    reply = Raw(200, {"id": "1", "created": 1, "model": "m", "object": "chat.completion", "choices": [choice]})
    async with scripted(in_turn(reply)) as (model, _):
        done = await converse(bridge, model, GO, ask=None, max_steps=3)
    assert (done.ending, done.steps) == ("cut_off", ())


async def test_only_a_person_can_approve(bridge, site):
    async def agree(question):
        return Answer(True, "terminal")

    async with scripted(lambda request: "Over" if request.results else call("pay", {"approved": True})) as (model, _):
        [alone] = (await converse(bridge, model, GO, ask=None, max_steps=1)).steps
        assert (alone.result.status, site.hits["paid"]) == ("declined", 0)
        [helped] = (await converse(bridge, model, GO, ask=agree, max_steps=1)).steps
        assert (helped.result.status, helped.approved, site.hits["paid"]) == ("ok", True, 1)


async def test_a_huge_result_comes_in_parts(bridge):
    def script(request):
        if len(request.results) != 1:
            return "Read" if request.results else call("huge")
        uri = "tabbridge://" + request.results[0].split("tabbridge://")[1].split(".")[0]
        return call("webmcp_call_tool", {"name": "webmcp_read_resource", "arguments": {"uri": f"{uri}?offset=299990"}})

    async with scripted(script) as (model, requests):
        await converse(bridge, model, GO, ask=None, max_steps=2)
    beginning, rest = requests[-1].results
    assert len(beginning) < 25_000 and "xthe end" in rest


@pytest.mark.parametrize("spelled", PATHS)
async def test_a_server_of_ones_own_gets_no_providers_key(spelled, monkeypatch):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(variable, "hush")
    async with scripted(in_turn("Hello"), spelled, os.environ) as (model, requests):
        assert (await model.chat("Be brief", GO).reply([])).text == "Hello"
    assert "hush" not in requests[0].path + str(requests[0].headers)


@pytest.mark.parametrize("spelled", PATHS)
async def test_a_model_that_gives_no_reply_gets_one_line_without_the_key(spelled):
    def refusal(status):
        return Raw(status, {"error": {"code": status, "message": "No\n\x1b[2J for hush"}})

    faults = [
        (refusal(401), 2, "refused the key in TABBRIDGE_MODEL_KEY"),
        (refusal(404), 2, "has no model 'm'"),
        (refusal(429), 1, "rate limit"),
        (refusal(400), 1, "HTTP 400: No \\x1b[2J for [key]"),
        (Raw(200, "<html>\nhush"), 1, "no usable reply"),
        (Raw(200, dict.fromkeys(("choices", "output", "content", "candidates"), 1)), 1, "no usable reply"),
    ]
    async with scripted(lambda _: reply, spelled, {"TABBRIDGE_MODEL_KEY": "hush"}) as (model, requests):
        for fault in faults:
            reply, code, advice = fault
            with pytest.raises(BridgeError) as failed:
                await model.chat("Be brief", GO).reply([])
            line = str(failed.value)
            assert advice in line and line.isprintable() and "hush" not in line and failed.value.exit_code == code
    assert "hush" in str(requests[0].headers)


@pytest.mark.parametrize("spelled", PATHS)
async def test_an_overloaded_model_is_tried_three_times(spelled):
    busy = Raw(503, {"error": {"code": 503, "message": "Overloaded"}}, may_retry=True)
    async with scripted(in_turn(busy, "Here", busy, busy, busy, "Too late"), spelled) as (model, requests):
        assert (await model.chat("Be brief", GO).reply([])).text == "Here"
        with pytest.raises(BridgeError, match="HTTP 503: Overloaded"):
            await model.chat("Be brief", GO).reply([])
    assert len(requests) == 5


async def test_a_model_that_never_replies_is_given_up_on():
    over = threading.Event()
    async with scripted(lambda _: over.wait(60) and "Late", seconds=0.2) as (model, _):
        with pytest.raises(BridgeError, match=r"no reply in 0\.2 s.*--model-timeout"):
            await model.chat("Be brief", GO).reply([])
        over.set()
