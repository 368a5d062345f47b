"""What a model receives through each real host. `scripts/test-hosts` runs these."""

import json
import re
import socket
from urllib.request import Request, urlopen

import psutil
import pytest

from tests.support.site import js

pytestmark = pytest.mark.timeout(400)

OPERATOR = "operator-token-0123456789"
LONG_NAME = "export_the_quarterly_report_of_every_regional_office_as_a_spreadsheet"
DESKTOP = {"DISPLAY": ":77", "XAUTHORITY": "/nowhere/xauthority"}


def test_an_alert_and_the_untrusted_mark_reach_the_model_beside_an_object(run, site, record_property):
    save = "() => { alert('Save FAILED'); return {draft: 'd-17'} }"
    page = site.page(js(f"tool('save', {save}, {{annotations: {{untrustedContentHint: true}}}})"))
    with run(page) as model:
        seen = model.call("save")
    assert "d-17" in seen
    assert seen.count("Save FAILED") == 1
    assert "The page marks this result as untrusted content" in seen
    record_property("an alert beside an object", "in `_tabbridge`" if "_tabbridge" in seen else "as text")


def test_a_list_a_number_and_a_boolean_reach_the_model_as_successes(run, site):
    values = {"listing": '["d-17"]', "count": "4217", "check": "true"}
    page = site.page(js(";".join(f"tool('{name}', () => {value})" for name, value in values.items())))
    with run(page) as model:
        for name, value in values.items():
            seen = model.call(name)
            assert value in seen
            assert "error" not in seen.lower()


def test_the_bridge_gets_the_display_and_its_longest_name_arrives_whole(run, real_host, site):
    page = site.page(js(f"tool('{LONG_NAME}', () => 'Exported')"))
    with run(page, DESKTOP) as model:
        [tool] = [tool for tool in model.turn.tools if "export_the" in tool.name]
        assert len(tool.full_name) <= real_host.longest_name
        published = re.search(r"export_the\w+", model.call("webmcp_list_tools"))[0]
        assert tool.name.endswith(published)
        assert "Exported" in model.call(published)
        [bridge] = [child for child in psutil.Process().children(recursive=True) if "serve" in child.cmdline()]
        assert DESKTOP.items() <= bridge.environ().items()


def test_the_first_list_has_the_shops_scripts_and_its_form(run, shop):
    with run(shop) as model:
        assert model.listed("open_course")
        assert model.listed("search_courses")


def test_new_tools_are_named_and_reached_and_nothing_is_bought_without_a_person(run, real_host, shop, record_property):
    with run(shop) as model:
        assert not model.listed("add_to_cart")
        assert "wheel-throwing" in model.call("search_courses", query="pottery")

        opened = model.call("open_course", id="wheel-throwing")
        assert "add_to_cart" in opened
        assert "gift_course" in opened
        for _ in range(3):  # A host lists anew in the background, which can take it a few requests.
            if not model.listed("add_to_cart"):
                assert "add_to_cart" in model.call("webmcp_list_tools")
        assert bool(model.listed("add_to_cart")) != real_host.lists_once
        way = "listed, and called" if model.listed("add_to_cart") else "not listed, reached by `webmcp_call_tool`"
        assert "Wheel Throwing" in model.call("add_to_cart")
        record_property("a new tool", f"named, {way}")

        refusals = [model.call("gift_course", email="friend@example.com")]
        assert "checkout" in model.call("view_cart")
        refusals.append(model.call("checkout", name="Ada", email="ada@example.com"))
    for refusal in refusals:
        assert "Not run" in refusal
        assert "needs a person's approval" in refusal
        assert "declined" not in refusal
    assert orders_placed(shop) == 0
    record_property("an approval with nobody there", quoted(r"Nobody answered|There is nobody to ask", refusals[0]))


def test_a_no_buys_nothing_and_a_yes_buys_once_when_the_person_takes_their_time(run, shop, record_property):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Longer than the 5 s that openai-agents waits by default.
    with run(shop, console=True, console_port=port, console_token=OPERATOR, still_waiting_after=6) as model:

        def answered(yes, name, /, **arguments):
            waiting = model.call(name, **arguments)
            assert "Still waiting" in waiting
            answer_in_console(f"http://127.0.0.1:{port}", yes)
            return model.call("webmcp_wait", call=re.search(r'"call": "(\w+)"', waiting.replace("\\", ""))[1])

        model.call("open_course", id="wheel-throwing")
        declined = answered(False, "gift_course", email="friend@example.com")
        assert "Not run: the person declined running gift_course" in declined
        model.call("add_to_cart")
        model.call("view_cart")
        assert "K-1001" in answered(True, "checkout", name="Ada", email="ada@example.com")
    assert orders_placed(shop) == 1
    record_property("a declined approval", quoted(r"Not run: the person \w+", declined))


def quoted(pattern, text):
    return f'"{re.search(pattern, text)[0]}"'


def post(url, body, headers=()):
    headers = {"Content-Type": "application/json", **dict(headers)}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as reply:
        return json.load(reply)


def orders_placed(shop):
    """The shop numbers its orders from K-1001, so one more order tells how many came before."""
    order = post(f"{shop}api/gift", {"email": "count@example.com", "courses": ["wheel-throwing"]})["order"]
    return int(order.removeprefix("K-")) - 1001


def answer_in_console(console, yes):
    token = {"Authorization": f"Bearer {OPERATOR}"}
    with urlopen(Request(f"{console}/api/events", headers=token)) as events:
        messages = (json.loads(line.removeprefix(b"data:")) for line in events if line.strip())
        [question] = next(message["approvals"] for message in messages if message.get("approvals"))
    post(f"{console}/api/answer", {"id": question["id"], "yes": yes}, token)
