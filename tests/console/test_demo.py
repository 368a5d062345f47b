import anyio
import pytest
from playwright.async_api import expect

from tests.support.host import over_stdio, text

pytestmark = pytest.mark.anyio


async def test_an_operator_signs_in_through_the_live_view_and_approves_a_purchase(own_console, tmp_path, audit_rows):
    audit = tmp_path / "audit.jsonl"
    words = ("demo", "--serve", "--audit-log", audit, "--log-level", "debug")
    async with own_console(*words) as console, console.agent(client_name="shopper") as agent:
        page = console.page
        await agent.call("open_account")
        await console.open()
        await expect(page.locator("#address")).to_contain_text((await console.bridge.logged("shop"))["url"])
        await expect(console.picture).to_be_visible()
        await page.get_by_role("button", name="Use keyboard").press("Enter")
        await page.keyboard.type("buyer@example.com")
        await page.keyboard.press("Tab")
        await page.keyboard.type("kiln\n")
        with anyio.fail_after(30):  # The second step changes no tool and no URL, so only reading the page shows it.
            while "One more step" not in text(await agent.call("webmcp_read_page")):
                pass
        await page.keyboard.type("246810\n")
        await expect(page.locator("#tool-list")).to_contain_text("my_orders")

        await agent.call("go_home")
        await agent.call("open_course", {"id": "sourdough"})
        await agent.call("add_to_cart")
        await agent.call("view_cart")
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(agent.call, "checkout", {"name": "Test Buyer", "email": "buyer@example.com"})
            await expect(console.questions.locator("pre")).to_have_text(
                'Name: "Test Buyer"\nEmail: "buyer@example.com"'
            )
            await console.questions.get_by_role("button", name="Submit").click()

        row = page.locator("#rows > .call").filter(has_text="Test Buyer")
        await expect(row.locator(".mark")).to_have_text("ok")
        await row.locator("summary.line").click()
        await expect(row).to_contain_text("console:operator")
        await expect(row).to_contain_text("K-1001")
        await expect(console.row("+my_orders")).to_have_count(1)
        await agent.call("open_account")
        assert "K-1001" in text(await agent.call("my_orders"))
        timeline = await page.locator("#rows").text_content()

    (bought,) = [row for row in audit_rows(audit) if row["tool"] == "checkout"]
    assert (bought["outcome"], bought["approved_by"], bought["client"]) == ("ok", "console:operator", "shopper")
    assert bought["id"] in timeline
    assert console.token not in str(console.bridge.log)
    assert "246810" not in str(console.bridge.log) + audit.read_text()


async def test_beside_stdio_the_link_is_in_a_private_file_that_goes_at_exit(home, page, capfd):
    async with over_stdio(home, "demo", "--serve", "--console") as host:
        assert "view_cart" in await host.tools()
        (file,) = (home / "console").iterdir()
        link = file.read_text().strip()
        assert file.stat().st_mode & 0o777 == 0o600
        await page.goto(link)
        await expect(page.locator("#picture")).to_be_visible()
        assert "token" not in page.url
        await host.call("view_cart")
        await expect(page.locator("#rows > .call")).to_contain_text("view_cart")
        await page.reload()
        await expect(page.locator("#rows > .call")).to_contain_text("view_cart")
    await expect(page.locator("#connection")).to_have_text("Reconnecting")
    await page.get_by_role("button", name="Reload").click()
    await expect(page.locator("#toast")).to_contain_text("The bridge does not answer")
    assert not file.exists()
    assert link.partition("#token=")[2] not in capfd.readouterr().err
