import anyio
import pytest
from playwright.async_api import expect

from tests.console.conftest import PHONE
from tests.console.test_live_view import BLUE, GREEN, RED, painted
from tests.support.site import js

pytestmark = pytest.mark.anyio


@pytest.fixture
def device():
    return PHONE


async def touch(page, *fingers, rest=0.0):
    """Each finger is where it lands and where it lifts."""
    session, steps = await page.context.new_cdp_session(page), 6
    now = await page.evaluate("Date.now() / 1000")
    for step in range(steps + 1):
        points = [
            {"id": n, "x": x + (to_x - x) * step / steps, "y": y + (to_y - y) * step / steps}
            for n, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]
        kind, when = ("touchMove", now + rest + step / 100) if step else ("touchStart", now)
        await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": when})
    await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


async def test_fingers_scroll_drag_enlarge_tap_and_type(console, agent, site):
    body = """<input type=range class=corner style='width: 600px' value=0 onchange='hit(`at` + this.value)'>
      <form style='position: fixed; left: 700px; top: 300px' onsubmit='hit(`sent-` + field.value); return false'>
      <input id=field style='width: 40px; height: 20px'></form><div style='height: 9000px'></div>"""
    await agent.go(site.page(painted(GREEN, body + js("onscroll = () => scrollY >= 300 && hit('scrolled')"))))
    await console.open()
    await console.shows(GREEN)
    page, point = console.page, console.point
    await touch(page, (await point(12, 52), await point(800, 52)), rest=1)
    await site.hit("at100")
    await touch(page, (await point(300, 600), await point(300, 200)))
    await site.hit("scrolled")

    fitted = (await console.picture.bounding_box())["width"]
    x, y = await point(720, 310)
    await touch(page, ((x - 20, y), (x - 60, y)), ((x + 20, y), (x + 60, y)))
    await expect(page.get_by_role("button", name="Enlarge")).to_have_attribute("aria-pressed", "true")
    enlarged = await console.picture.bounding_box()
    assert enlarged["width"] > 2 * fitted and await page.evaluate("visualViewport.scale") == 1
    await touch(page, ((200, y), (140, y)))
    assert (await console.picture.bounding_box())["x"] < enlarged["x"] - 30

    await page.touchscreen.tap(*await point(720, 310))
    await page.get_by_role("button", name="Use keyboard").tap()
    await expect(page.locator("#keys")).to_have_attribute("inputmode", "text")
    await page.keyboard.insert_text("kilns")
    for edit in ("deleteContentBackward", "insertLineBreak"):  # As Android's keyboards send them, with no key.
        await page.locator("#keys").evaluate(
            "(keys, inputType) => keys.dispatchEvent(new InputEvent('beforeinput', {inputType}))", edit
        )
    await site.hit("sent-kiln")
    await page.get_by_role("button", name="Enlarge").tap()
    assert (await console.picture.bounding_box())["width"] == fitted


async def test_a_foreign_pages_host_is_shown_whole(console, agent, site):
    away = site.page(painted(BLUE)).replace(site.url, site.other) + "?" + "x" * 300
    await agent.go(site.page(painted(RED, f"<a class=corner href='{away}'></a>")))
    await console.open()
    await console.shows(RED)
    await console.page.touchscreen.tap(*await console.point(100, 50))
    await expect(console.page.locator("#address b")).to_have_text(site.other.removeprefix("http://"))
    for part in ("#address b", "#away"):
        await expect(console.page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert await console.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


async def test_an_approval_is_on_the_screen_wherever_the_page_is_scrolled_to(console, agent, site):
    tools = "tool('pay', () => hit('paid').then(() => 1), {annotations: {consequentialHint: true}});"
    await agent.go(site.page(js(tools + "for (let n = 0; n < 30; n++) tool('t' + n, () => 1)")))
    await console.open()
    page, approve = console.page, console.questions.get_by_role("button", name="Approve")
    await expect(page.locator("#tool-list .tool")).to_have_count(31)
    await page.evaluate("scrollTo(0, 1e6)")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "pay")
        await expect(approve).to_be_in_viewport(ratio=0.99)
        await page.get_by_role("button", name="Hide").tap()
        await expect(approve).to_be_hidden()
        await page.get_by_role("button", name="Show", exact=True).tap()
        await console.questions.locator(".page").tap()
        for part in (approve, console.picture):
            await expect(part).to_be_in_viewport(ratio=0.99)
        await approve.tap()
    assert site.hits["paid"] == 1
