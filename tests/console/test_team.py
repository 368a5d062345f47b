"""Several principals and operators: whose page a question is about, and who is on record."""

import anyio
import pytest
from playwright.async_api import expect

from bridge.browser.tabs.live_view_input import LiveViewInput
from tests.console.conftest import Console, token_of
from tests.support.site import js

pytestmark = pytest.mark.anyio

BOX = "position: absolute; left: 0; width: 200px; height: 100px"
CHECKOUT = f"""<form toolname=checkout tooldescription=Buy onsubmit="event.preventDefault(); hit('sent')">
  <input name=who style='{BOX}; top: 0' oninput="hit(this.value)"><button style='{BOX}; top: 100px'>Order</button>
</form>"""


def course(price):
    buy = f"tool('buy', () => hit('bought{price}').then(() => 1), {{annotations: {{consequentialHint: true}}}})"
    return js(f"document.title = 'A ${price} course'; {buy}; tool('slow', () => hit('begun').then(never))")


@pytest.fixture
async def alice(team):
    async with team.bridge.connect(token=token_of("alice")) as host:
        yield host


@pytest.fixture
async def bob(team):
    async with team.bridge.connect(token=token_of("bob")) as host:
        yield host


async def test_a_card_names_its_page_and_takes_a_yes_only_beside_it(team, alice, bob, site):
    await alice.go(cheap := site.page(course(49)))
    await bob.go(dear := site.page(course(119)))
    await team.open("principal=alice")
    page, approve = team.page, team.questions.get_by_role("button", name="Approve")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(bob.call, "buy")
        await expect(team.questions.locator(".page")).to_have_text(f"{dear}A $119 courseNot the page in the live view")
        await expect(page.locator("#address")).to_have_text(cheap)
        await expect(approve).to_have_count(0)
        await team.questions.get_by_role("button", name="Show its page").click()
        await expect(page.locator("#address")).to_have_text(dear)
        await expect(page.get_by_label("Principal")).to_have_value("bob")
        await approve.click()
    assert (site.hits["bought49"], site.hits["bought119"]) == (0, 1)


async def test_a_card_leads_to_its_own_tab_among_one_principals(console, agent, site):
    popup = site.page(course(119))
    await agent.go(
        opener := site.page(
            js(f"tool('more', () => {{ window.opened = open('{popup}') }}); tool('less', () => opened.close())")
        )
    )
    await agent.call("more")
    await console.open()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(agent.call, "buy")
        await expect(console.page.locator("#address")).to_have_text(opener)
        await console.questions.get_by_role("button", name="Show its page").click()
        await expect(console.page.locator("#address")).to_have_text(popup)
        await console.questions.get_by_role("button", name="Approve").click()
    await agent.call("less")
    await expect(console.page.locator("#tabs")).to_be_hidden()


async def test_a_link_opens_a_principals_browser_and_approval_after_the_token_is_typed(team, bob, site):
    await bob.go(url := site.page(course(119)))
    page = team.page
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(bob.call, "buy")
        await team.open("principal=alice")
        await expect(team.questions).to_have_count(1)
        await page.get_by_role("button", name="Sign out").click()
        await page.goto(f"{team.url}#principal=bob")
        await page.reload()
        await page.get_by_label("Operator's token").fill(team.token)
        await page.keyboard.press("Enter")
        await expect(page.locator("#address")).to_have_text(url)
        await expect(team.questions).to_be_focused()
        assert page.url == team.url
        await team.questions.get_by_role("button", name="Decline").click()
    await page.goto(f"{team.url}#principal=bob&approval=0123")
    await expect(page.locator("#toast")).to_have_text("That approval is no longer waiting.")
    await page.goto(f"{team.url}#principal=nobody")
    await expect(page.locator("#toast")).to_have_text("The bridge has no principal named nobody.")
    await expect(page.locator("#connection")).to_have_text("Live")


async def test_the_operator_who_pressed_the_pages_button_is_on_record_with_what_was_sent(team, alice, site, audit_rows):
    await alice.go(site.page(CHECKOUT))
    grace = Console(None, team.url, await team.page.context.new_page())
    await team.open("principal=alice")
    await grace.open("principal=alice", token_of("grace"))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(alice.call, "checkout", {"who": "Ada"})
        await expect(team.questions).to_have_count(1)
        await team.click(190, 50)
        await team.page.keyboard.type("m")
        await site.hit("Adam")
        await grace.click(100, 150)
    row = audit_rows(team.bridge.audit)[-1]
    assert (row["version"], row["approved_by"], row["approved_in"]) == (1, "console:grace", "live_view")
    assert row["arguments"] == row["sent"] == {"who": "Adam"}
    await expect(await team.fact(row["id"], "Approved by")).to_contain_text("console:grace")
    await expect(await team.fact(row["id"], "Asked for")).to_have_text('{"who": "Ada"}')
    await expect(await team.fact(row["id"], "Sent")).to_contain_text('"who": "Adam"')

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(alice.call, "checkout", {"who": "Eve"})
        await expect(grace.questions).to_contain_text("Eve")
        await grace.click(190, 50)
        await team.questions.get_by_role("button", name="Submit", exact=True).click()
    row = audit_rows(team.bridge.audit)[-1]
    assert row["approved_by"] == "console:operator" and "approved_in" not in row


async def test_an_operator_is_named_only_when_the_press_can_have_been_nobody_elses(monkeypatch):
    hands, now = LiveViewInput(), 10.0
    with monkeypatch.context() as patch:
        patch.setattr(anyio, "current_time", lambda: now)
        with hands.pressing("ada"):
            assert hands.who_pressed(0, has_window=True) == "ada"
        now = 20
        assert [hands.who_pressed(0, has_window=each) for each in (True, False)] == ["", "ada"]
        assert hands.who_pressed(15, has_window=False) == ""
        with hands.pressing("ada"), hands.pressing("grace"):
            assert hands.who_pressed(0, has_window=False) == ""


async def test_a_question_that_a_host_never_showed_goes_to_the_console_but_a_real_no_does_not(team, site):
    async def after_reading_it(_):
        await anyio.sleep(0.6)
        return "decline"

    async with team.bridge.connect(token=token_of("bob"), person=True, client_name="claude-code") as bob:
        await bob.go(site.page(course(119)))
        await team.open("principal=bob", token_of("grace"))
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(bob.call, "buy")
            await bob.signal.until(lambda: bob.asked)
            await team.questions.get_by_role("button", name="Approve").click()
        assert site.hits["bought119"] == 1

        bob.answer = after_reading_it
        assert "declined" in (await bob.call("buy")).content[0].text
        assert site.hits["bought119"] == 1


async def test_a_no_and_a_cancel_say_whose_they_were(team, site, audit_rows):
    async def recorded(name):
        row = audit_rows(team.bridge.audit)[-1]
        assert row["approved_by"] is None
        return row[name], await (await team.fact(row["id"], name.replace("_", " ").capitalize())).text_content()

    async with team.bridge.connect(token=token_of("bob"), person=True) as bob:
        await bob.go(site.page(course(119)))
        await team.open("principal=bob", token_of("grace"))
        await bob.call("buy")
        assert await recorded("declined_by") == ("host", "the person at the host")

        bob.answer = "cancel"
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(bob.call, "buy")
            await team.questions.get_by_role("button", name="Decline").click()
        assert await recorded("declined_by") == ("console:grace", "console:grace")

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(bob.call, "slow")
            await site.hit("begun")
            tasks.cancel_scope.cancel()
        await expect(team.row("Cancelled by")).to_have_count(1)
        assert await recorded("cancelled_by") == ("host", "the host, which gave up on it or left")
