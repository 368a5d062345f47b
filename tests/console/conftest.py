import json
from contextlib import asynccontextmanager

import anyio
import pytest
from playwright.async_api import expect

from tests.console.interference import Proxy
from tests.support.host import over_http
from tests.support.own_browser import own_browser

OPERATOR, AGENT = "operator+token/0123456789", "agent-token-0123456789"
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


def token_of(name):
    return f"{name}-token-0123456789"


class Console:
    """A bridge with a console, and the operator's own browser on it."""

    def __init__(self, bridge, url, page):
        self.bridge, self.url, self.page = bridge, url, page
        self.token, self.agent_token = OPERATOR, AGENT
        self.picture = page.locator("#picture")
        self.questions = page.locator(".question:not(.settled)")

    def agent(self, **options):
        return self.bridge.connect(token=AGENT, **options)

    async def open(self, link="", token=OPERATOR):
        await self.page.goto(f"{self.url}#{link}{link and '&'}token={token}")
        await expect(self.page.locator("#connection")).to_have_text("Live")

    async def point(self, x, y):
        """Where a point of the bridged tab is on the operator's screen."""
        await expect(self.picture).to_be_visible()
        await self.picture.evaluate("image => image.decode().catch(() => {})")
        box = await self.picture.bounding_box()
        scale = box["width"] / await self.picture.evaluate("image => image.naturalWidth")
        return box["x"] + x * scale, box["y"] + y * scale

    async def click(self, x, y):
        await self.page.mouse.click(*await self.point(x, y))

    async def shows(self, rgb):
        """Waits until the bottom right of the live view has that colour."""
        with anyio.fail_after(30):
            await self.picture.evaluate(_UNTIL_COLOUR, rgb)

    def row(self, text):
        return self.page.locator("#rows > li").filter(has_text=text)

    async def fact(self, text, name):
        """What the newest call with that text has under `name`, once it has."""
        row = self.row(text).filter(has=self.page.locator("dl")).first
        await row.locator("details").first.evaluate("details => details.open = true")
        return row.locator(f"dt:text-is('{name}') + dd")

    async def calling(self, tasks, agent, name, arguments=None):
        """Has the agent make a call that a question holds up. The list that this returns gets its result."""
        results, waiting = [], await self.questions.count()

        async def call():
            results.append(await agent.call(name, arguments))

        tasks.start_soon(call)
        await expect(self.questions).to_have_count(waiting + 1)
        return results

    async def form(self, name):
        await self.page.locator(".tool summary code").get_by_text(name, exact=True).click()
        return self.page.get_by_role("form", name=name)


_UNTIL_COLOUR = """(image, rgb) => new Promise(done => {
  const check = () => {
    if (!image.naturalWidth) return;
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    pen.drawImage(image, 20 - image.naturalWidth, 20 - image.naturalHeight);
    const seen = pen.getImageData(0, 0, 1, 1).data;
    if (rgb.every((part, n) => Math.abs(part - seen[n]) < 12)) done();
  };
  image.addEventListener('load', check);
  check();
})"""


@pytest.fixture(scope="session")
async def operators_browser():
    async with own_browser() as browser:
        yield browser


@pytest.fixture
def device():
    return DESKTOP


@pytest.fixture
async def page(operators_browser, device):
    """A tab of the operator's, in which no script may fail and nothing may break the CSP."""
    context = await operators_browser.new_context(**device)
    page, faults = await context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    await context.close()
    assert not faults


@asynccontextmanager
async def _bridge(home, *words, config="", **env):
    env |= {"TABBRIDGE_CONSOLE_TOKEN": OPERATOR} | ({} if "principals" in config else {"TABBRIDGE_TOKEN": AGENT})
    async with over_http(home, *words, "--console", config=config, **env) as bridge:
        yield bridge, (await bridge.logged("console"))["url"]


@pytest.fixture
def own_console(home, page):
    """Starts `tabbridge WORDS --console` for one test."""

    @asynccontextmanager
    async def start(*words, **options):
        async with _bridge(home, *words, **options) as (bridge, url):
            yield Console(bridge, url, page)

    return start


@pytest.fixture(scope="session")
async def shared_bridge(shared_site, tmp_path_factory):
    words = ("serve", shared_site.url, "--ephemeral", "--deny-tool", "forbidden", "--log-level", "debug")
    async with _bridge(tmp_path_factory.mktemp("home"), *words) as started:
        yield started


@pytest.fixture
def console(shared_bridge, page):
    return Console(*shared_bridge, page)


@pytest.fixture
async def proxy(console):
    """Puts itself in front of `console`."""
    async with await anyio.create_tcp_listener(local_host="127.0.0.1") as listener, anyio.create_task_group() as tasks:
        tasks.start_soon((proxy := Proxy(console, listener)).serve)
        yield proxy
        tasks.cancel_scope.cancel()


@pytest.fixture(scope="session")
async def team_bridge(shared_site, tmp_path_factory):
    """With the principals alice and bob, and a second operator, grace. Each one's token is `token_of` the name."""
    home = tmp_path_factory.mktemp("home")
    tables = {"alice": "principals", "bob": "principals", "grace": "operators"}
    config = "".join(f"[{table}.{name}]\ntoken = '{token_of(name)}'\n" for name, table in tables.items())
    words = ("serve", shared_site.url, "--ephemeral", "--audit-log", home / "audit.jsonl")
    async with _bridge(home, *words, config=config) as (bridge, url):
        bridge.audit = home / "audit.jsonl"
        yield bridge, url


@pytest.fixture
def team(team_bridge, page):
    return Console(*team_bridge, page)


@pytest.fixture
async def agent(console):
    async with console.agent() as host:
        yield host


@pytest.fixture
def audit_rows():
    return lambda file: [row for row in map(json.loads, file.read_text().splitlines()) if "outcome" in row]
