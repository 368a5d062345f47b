"""The demo shop, as a person uses it by hand."""

import anyio
import httpx2
import pytest
from playwright.async_api import expect

from bridge.demo.shop import running_shop

pytestmark = pytest.mark.anyio


@pytest.fixture
def shop():
    with running_shop() as url:
        yield url


def test_bad_requests_are_refused_in_words_and_an_odd_cookie_does_no_harm(shop):
    with httpx2.Client(base_url=shop, trust_env=False, verify=False) as http:
        sign_in = {"email": "ada@example.com", "password": "kiln"}
        for bad in ({"content": "{}"}, {"json": []}, {"json": sign_in | {"padding": "x" * 9000}}):
            assert "Send a JSON object" in http.post("/api/sign-in", **bad).json()["error"]
        for path in ("/nothing", "/api/sign-out"):
            assert (http.get(path).status_code, http.get(path).json()) == (404, {"error": "There is no such page."})
        cookie, *attributes = http.post("/api/sign-in", json=sign_in).headers["set-cookie"].split("; ")
        assert "HttpOnly" in attributes
        verified = http.post("/api/verify", json={"code": "246810"}, headers={"Cookie": f'odd={{"a b; {cookie}'})
        assert verified.json() == {"signedIn": True, "email": "ada@example.com"}


async def sign_in(page, shop, email):
    await page.request.post(f"{shop}api/sign-in", data={"email": email, "password": "kiln"})
    await page.request.post(f"{shop}api/verify", data={"code": "246810"})


async def test_a_double_click_or_a_second_enter_acts_once(page, shop):
    await sign_in(page, shop, "ada@example.com")
    for course in ("wheel-throwing", "sourdough"):
        await page.goto(f"{shop}#/course/{course}")
        await page.get_by_role("button", name="Add to cart").dblclick()
        await expect(page.get_by_role("button", name="In your cart")).to_be_visible()

    pressed = anyio.Event()

    async def slowly(route):
        await pressed.wait()
        await route.continue_()

    await page.route("**/api/gift", slowly)
    await page.get_by_label("Their email").fill("friend@example.com")
    await page.get_by_role("button", name="Buy the gift").dblclick()
    await page.keyboard.press("Enter")
    pressed.set()
    await expect(page.locator(".gift .good")).to_contain_text("K-1001")

    await page.goto(f"{shop}#/cart")
    await page.get_by_role("button", name="Remove").first.dblclick()
    await expect(page.locator(".lines li")).to_have_count(1)
    assert len((await (await page.request.get(f"{shop}api/orders")).json())["orders"]) == 1


async def test_no_orders_is_said_only_once_that_is_known(page, shop):
    await sign_in(page, shop, "ada@example.com")
    held = []
    await page.route("**/api/orders", lambda route: held.append(route))
    async with page.expect_request("**/api/orders"):
        await page.goto(f"{shop}#/account")
    await expect(page.get_by_role("heading", name="Your orders")).to_be_visible()
    await expect(page.get_by_text("No orders yet")).to_be_hidden()
    await held[0].continue_()
    await expect(page.get_by_text("No orders yet")).to_be_visible()


async def test_two_shops_keep_their_sign_ins_apart(page, shop):
    with running_shop() as other:
        visitors = {shop: "ada@example.com", other: "grace@example.com"}
        for url, email in visitors.items():
            await sign_in(page, url, email)
        for url, email in visitors.items():
            assert (await (await page.request.get(f"{url}api/account")).json()).get("email") == email


def test_orders_belong_to_the_account_in_whichever_browser(shop):
    def visit(email, *, buys_first=False):
        with httpx2.Client(base_url=shop, trust_env=False, verify=False) as http:
            if buys_first:
                http.post("/api/checkout", json={"name": "Guest", "email": email, "courses": ["sourdough"]})
            http.post("/api/sign-in", json={"email": email, "password": "kiln"})
            http.post("/api/verify", json={"code": "246810"})
            orders = [each["order"] for each in http.get("/api/orders").json()["orders"]]
            return orders, http.post("/api/refund", json={"order": "K-1002"}).status_code

    assert visit("ada@example.com", buys_first=True) == (["K-1001"], 404)
    assert visit("grace@example.com", buys_first=True) == (["K-1002"], 200)
    assert visit("Ada@example.com") == (["K-1001"], 404)
    assert visit("grace@example.com") == (["K-1002"], 409)


async def test_back_leads_to_the_search_as_it_was_and_a_link_to_a_fresh_one(page, shop):
    await page.goto(shop)
    query, level, matches = page.locator("[name=query]"), page.locator("[name=level]"), page.locator(".matches")
    await query.fill("bread")
    await level.select_option("beginner")
    await expect(matches).to_contain_text("Showing 1 of")
    await page.locator(".grid a").click()
    await expect(page.get_by_role("button", name="Add to cart")).to_be_visible()
    for step in (page.go_back, page.reload):
        await step()
        await expect(query).to_have_value("bread")
        await expect(level).to_have_value("beginner")
        await expect(matches).to_contain_text("Showing 1 of")
    await page.go_forward()
    await page.get_by_role("link", name="All courses").click()
    await expect(query).to_have_value("")
