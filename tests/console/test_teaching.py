"""An operator teaches a saved tool in the live view."""

import json
from urllib.parse import parse_qsl

import pytest
from playwright.async_api import expect

from tests.console.conftest import Console, token_of
from tests.console.test_live_view import GREEN, painted
from tests.support.host import text
from tests.support.site import PRELUDE

pytestmark = pytest.mark.anyio

AT = "style='position: fixed; left: 0; top: %dpx; width: 200px; height: 80px'"
PAGE = f"""<form method=post action=/orders><input name=item aria-label=Item {AT % 0}>
  <input name=key aria-label='API key' {AT % 100}><button {AT % 200}>Order</button></form>
  <button onclick="hit('help')" {AT % 300}>&lt;b>Help</button>
  <table style='margin-left: 300px'><tr><th>Item<th>Number%s</table>"""


@pytest.fixture
def orders(site):
    """The forms that have arrived. The page lists them."""
    placed = []

    def page(request):
        if request.command == "POST":
            placed.append(dict(parse_qsl(request.rfile.read(int(request.headers["Content-Length"])).decode())))
            return request.reply(status=303, headers={"Location": "/orders"})
        items = ["Clay", "Glaze", *(each["item"] for each in placed)]
        rows = "".join(f"<tr><td>{item}<td>N-{n}" for n, item in enumerate(items))
        return request.reply(PRELUDE + painted(GREEN, PAGE % rows))

    site.page(page, "/orders")
    return placed


async def start(console, path="/orders"):
    await expect(console.picture).to_be_visible()
    await console.page.get_by_role("button", name="Teach").click()
    await console.page.get_by_role("button", name="Start", exact=True).click()
    await expect(console.page.locator("#recorded-steps li")).to_have_text([f'Go to "{path}"'])


async def test_a_job_becomes_a_tool_of_that_principal_alone_and_is_called_like_any(own_console, home, site, orders):
    config = "".join(f"[principals.{name}]\ntoken = '{token_of(name)}'\n" for name in ("alice", "bob"))
    async with (
        own_console("serve", f"{site.url}/orders", "--log-level", "debug", config=config) as console,
        console.bridge.connect(token=token_of("alice"), person=True) as alice,
        console.bridge.connect(token=token_of("bob")) as bob,
    ):
        page, review = console.page, console.page.get_by_role("form", name="The new tool")
        await alice.tools()
        await console.open("principal=alice")
        await start(console)
        await console.click(100, 340)
        for y, typed in ((40, "Brushes"), (140, "s3cret")):
            await console.click(100, y)
            await page.keyboard.type(typed)
        await console.click(100, 240)
        await expect(page.locator("#recorded-steps li").last).to_contain_text("It sends POST /orders")
        await expect(page.locator("#recorded-steps")).to_contain_text('Click the button "<b>Help"')
        await page.get_by_role("button", name="Done").click()

        await expect(page.locator("#review-save")).to_be_in_viewport(ratio=1)
        await review.get_by_label("Help").uncheck()
        await expect(review.get_by_label("parameter: Brushes")).to_be_checked()
        await review.get_by_label("Example of the parameter").fill("Nowhere")
        await expect(page.locator("#review-fault")).to_contain_text("Nowhere")
        await expect(review.get_by_role("button", name="Save")).to_be_disabled()
        await review.get_by_label("Example of the parameter").fill("Brushes")
        for box in await review.locator("#review-columns [type=checkbox]").all():
            await box.check()
        await review.get_by_label("Tool's name").fill("order")
        await review.get_by_label("What it does").fill("Order an item.")
        summary = review.get_by_label("What will be saved")
        await expect(summary).to_contain_text('Type "<item>" into the field "Item"')
        await expect(summary).to_contain_text("It returns rows with item, number")
        assert "s3cret" not in await page.content()
        await review.get_by_role("button", name="Save").click()

        form = page.get_by_role("form", name="order")
        await expect(page.locator(".tool", has=form).locator("summary .mark")).to_have_text(["asks first", "saved"])
        await form.get_by_label("item").first.fill("Wire")
        await form.locator("[type=password]").fill("4321")
        await form.get_by_role("button", name="Call").click()
        await console.questions.get_by_role("button", name="Approve").click()
        await expect(form.locator("output .mark")).to_have_text("ok")
        await expect(form.locator("output")).to_contain_text("N-3")

        alice.answer = "accept"
        result = await alice.call("order", {"item": "Sponge", "api_key": "1111"})
        assert result.structured_content["rows"][-1] == {"item": "Sponge", "number": "N-4"}, text(result)
        assert "order" not in await bob.tools()
    assert [tuple(each.values()) for each in orders] == [
        ("Brushes", "s3cret"),
        ("Wire", "4321"),
        ("Sponge", "1111"),
    ]
    assert site.hits["help"] == 1
    stored = [each.read_text() for each in (home / "saved-tools").rglob("*.toml")]
    assert len(stored) == 1 and "s3cret" not in json.dumps([stored, console.bridge.log])


async def test_a_teaching_outlasts_a_reload_replaces_only_when_told_and_can_be_discarded(own_console, site, orders):
    async with own_console("serve", f"{site.url}/orders", "--ephemeral") as console:
        page, review = console.page, console.page.get_by_role("form", name="The new tool")
        await console.open()
        for button in ("Save", "Replace help"):
            await start(console)
            await console.click(100, 340)
            await expect(page.locator("#recorded-steps li")).to_have_count(2)
            await page.reload()
            await expect(page.locator("#recorded-steps li")).to_have_count(2)
            await page.get_by_role("button", name="Done").click()
            await review.get_by_label("What it does").fill("Ask for help.")
            await review.get_by_label("Tool's name").fill("no spaces!")
            await expect(page.locator("#review-fault")).to_contain_text("name")
            await review.get_by_label("Tool's name").fill("help")
            await review.get_by_role("button", name=button).click()
            await expect(page.locator("#tool-list summary code")).to_have_text(["help"])
            await expect(page.locator("#tool-list")).to_be_visible()

        await start(console)
        other = Console(None, console.url, await page.context.new_page())
        await other.open()
        await other.page.get_by_role("button", name="Discard").click()
        await expect(page.locator("#toast")).to_contain_text("The teaching has ended")
        await expect(page.locator("#teaching")).to_be_hidden()


async def test_signing_in_on_the_way_is_left_out_and_the_password_never_reaches_the_console(own_console, site, orders):
    login = f"<form method=post action=/in><input type=password name=word {AT % 0}><button>Sign in</button></form>"
    site.redirect("/orders", "/in")
    async with own_console("serve", site.page(login, "/login"), "--ephemeral") as console:
        page, heard = console.page, []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
        await console.open()
        await start(console, "/login")
        await console.click(100, 40)
        await page.keyboard.type("hunter-two\n")
        await expect(page.locator("#recorded-notes")).to_contain_text("You signed in on the way")
        await console.shows(GREEN)
        await console.click(100, 340)
        await site.hit("help")
        await expect(page.locator("#recorded-steps li")).to_have_text(['Go to "/orders"', 'Click the button "<b>Help"'])
        assert any("Click the button" in each for each in heard) and not any("hunter-" in each for each in heard)
