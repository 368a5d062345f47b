"""What a tool's form sends, and how a result reads."""

import json

import pytest
from playwright.async_api import expect

from bridge.console import results
from bridge.outcomes.results import Result
from tests.console.interference import stop_the_clock
from tests.console.test_live_view import RED, painted
from tests.support.site import js

pytestmark = pytest.mark.anyio


async def test_a_form_sends_text_and_numbers_as_they_were_typed(console, agent, site):
    properties = {
        "letter": {"type": "string"},
        "title": {"type": "string"},
        "nickname": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": None},
        "cleared": {"type": ["string", "null"]},
        "omitted": {"type": "string"},
        "anything": {},
        "count": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "share": {"type": "number"},
        "ids": {"type": "array"},
    }
    schema = json.dumps({"type": "object", "properties": properties, "required": ["title"]})
    await agent.go(site.page(js(f"tool('exact', given => given, {{inputSchema: {schema}}})")))
    await console.open()
    form, keyboard = await console.form("exact"), console.page.keyboard
    await form.get_by_label("letter").fill("one\ntwo")
    await keyboard.press("Shift+Enter")
    await keyboard.type("three")
    await form.locator(".argument", has_text="cleared").get_by_label("send if empty").check()
    typed = {"nickname": "Ada", "anything": "plain words", "share": "-.5", "count": "9007199254740993"}
    for name, text in (typed | {"ids": "[12345678901234567891]"}).items():
        await form.get_by_label(name).fill(text)
    await form.get_by_label("nickname").press("Enter")
    await expect(form.locator("output")).to_contain_text("count is 9007199254740993")
    await expect(form.locator("output")).to_contain_text("is 12345678901234567891")

    await form.get_by_label("ids").fill("")
    await form.get_by_label("count").fill("007")
    await keyboard.press("Enter")
    await expect(form.locator("output .mark")).to_have_text("ok")
    sent = {"letter": "one\ntwo\nthree", "title": "", "cleared": "", "share": -0.5, "count": 7}
    assert json.loads(await form.locator("output pre").text_content()) == typed | sent


async def test_enter_twice_is_one_call_whether_that_is_quick_or_slow(console, agent, site):
    schema = json.dumps({"type": "object", "properties": {"to": {"type": "string"}}})
    await agent.go(site.page(js(f"tool('post', ({{to}}) => gate(to).then(() => to), {{inputSchema: {schema}}})")))
    page, calls = console.page, []
    page.on("request", lambda each: "/api/call" in each.url and calls.append(each.post_data_json["arguments"]["to"]))
    await stop_the_clock(page)
    await console.open()
    form = await console.form("post")
    for to, pause in (("slow", 2000), ("quick", 0)):
        await form.get_by_label("to").first.fill(to)
        await page.keyboard.press("Enter")
        if pause:
            await page.clock.run_for(pause)
            await page.keyboard.press("Enter")
        site.open_gate(to)
        await expect(form.locator("output pre")).to_have_text(to)
    await page.keyboard.press("Enter")
    await page.clock.run_for(2000)
    async with page.expect_response("**/api/call*"):
        await page.keyboard.press("Enter")
    assert calls == ["slow", "quick", "quick"]


async def test_a_result_has_its_json_laid_out_its_image_shown_and_its_notes_apart(console, agent, site):
    script = """tool('chart', () => {
      tool('later', () => 1);
      const data = Object.assign(document.createElement('canvas'), {width: 37}).toDataURL().split(',')[1];
      return {content: [{type: 'text', text: '{"id":12345678901234567891}'}, {type: 'image', data, mimeType: 'image/png'}]};
    })"""
    await agent.go(site.page(js(script)))
    await console.open()
    form = await console.form("chart")
    await form.get_by_role("button", name="Call").click()
    for result in (form.locator("output"), await console.fact("an image", "Result")):
        await expect(result.locator("img")).to_have_js_property("naturalWidth", 37)
        assert await result.locator("pre").all_text_contents() == ['{\n  "id": 12345678901234567891\n}']
        await expect(result.locator(".notes")).to_be_hidden()
        await expect(result.locator(".notes")).to_contain_text("later")


async def test_an_alert_is_shown_over_the_live_view_and_in_the_timeline(console, agent, site):
    await agent.go(site.page(painted(RED, "<button class=corner onclick='alert(`<b>Sold out</b>\u202e`)'></button>")))
    await console.open()
    await console.shows(RED)
    await console.click(100, 50)
    await expect(console.page.locator("#alert p")).to_have_text("<b>Sold out</b>\\u202e")
    await console.page.get_by_role("button", name="Dismiss").click()
    await expect(console.page.locator("#alert")).to_be_hidden()
    await console.page.reload()
    await expect(console.page.locator("#rows > .alert")).to_contain_text("Sold out")
    await expect(console.page.locator("#alert")).to_be_hidden()


def test_a_long_result_is_laid_out_before_it_is_cut_and_old_images_make_room():
    (block,) = results.shown(Result.of_text(json.dumps({"rows": [1] * 10_000})), 100, str)["blocks"]
    assert block["text"].startswith('{\n  "rows": [\n    1,') and len(block["text"]) == 100
    images = results.Images()
    kept = [images.keep("x" * size) for size in (7_000_000, 7_000_000, 7_000_000, 17_000_000)]
    assert [images.get(each) is not None for each in kept] == [False, True, True, False]


LISTS = """<form %s onsubmit="event.preventDefault(); hit([...new FormData(this).values()].join('-'))"><h2>Pick</h2>
  <select name=size><option value=''>Choose<option value=s>Small<option value=l>Large</select>
  <select name=tags multiple><option value=1>Red<option value=2>Green<option value=3>Blue</select>
  <label><input type=radio name=way value=a>By air</label><label><input type=radio name=way value=b>By boat</label>
  <button>Pick</button></form>"""


async def test_lists_show_their_labels_and_send_their_values(own_console, site):
    url = site.page(LISTS % "toolname=pick tooldescription=Pick" + LISTS % "id=plain")
    async with own_console("serve", url, "--forms") as console, console.agent() as agent:
        await console.open()
        names = await agent.tools()
        assert len(names) == 2 and "x-tabbridge" not in str(names)
        for times, name in enumerate(names, 1):
            form = await console.form(name)
            for field, labels in {"size": ["Large"], "tags": ["Red", "Blue"], "way": ["By boat"]}.items():
                await form.get_by_label(field).first.select_option(label=labels)
            await form.get_by_role("button", name="Call").click()
            await console.questions.get_by_role("button", name="Submit", exact=True).click()
            await site.hit("l-1-3-b", times)


async def test_a_prompt_that_the_operator_opens_takes_their_keys_and_hides_a_secret(console, agent, site):
    await agent.go(site.page(painted(RED, "<button class=corner onclick='hit(prompt(`Password?`, `old`))'></button>")))
    await console.open()
    await console.shows(RED)
    await console.click(100, 50)
    field = console.questions.get_by_label("Your answer")
    await expect(field).to_be_focused()
    await expect(field).to_have_attribute("type", "password")
    await console.page.keyboard.type("sesame\n")
    await site.hit("sesame")
