import json
import re
from urllib.parse import urlsplit

import pytest

from tests.support.host import over_stdio, text
from tests.support.site import Site

POST = "const post = (path, body) => fetch(path, {method: 'POST', body: JSON.stringify(body ?? {})});"


class Application(Site):
    """Every write goes on `writes`. `status` is the answer to the next ones."""

    def __init__(self):
        super().__init__()
        self.writes, self.status = [], 200
        self.page("<h1>Start</h1>", "/")
        site = self

        class Handler(self._server.RequestHandlerClass):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
                site.writes.append(f"{urlsplit(self.path).path} {body}")
                site.record("write")
                is_form = self.headers["Sec-Fetch-Mode"] == "navigate"
                self.reply("", 303, {"Location": "/"}) if is_form else self.reply("{}", site.status)

        self._server.RequestHandlerClass = Handler


class Agent:
    def __init__(self, host, app, home):
        self.host, self.app, self.audit = host, app, home / "audit.jsonl"

    async def ref(self, words, nth=0):
        shown = text(await self.host.call("webmcp_snapshot"))
        found = re.findall(rf"{re.escape(words)}.*?\[ref=(\w+)\]", shown)
        assert found, shown
        return found[nth]

    async def act(self, words, action="click", typed=None, nth=0, **more):
        given = {"ref": await self.ref(words, nth), "action": action, "text": typed, **more}
        done = await self.host.call("webmcp_act", {key: each for key, each in given.items() if each is not None})
        assert not done.is_error, text(done)
        return text(done)

    async def save(self, name, parameters=None, **more):
        given = {"name": name, "description": "About " + name, "parameters": parameters or {}, **more}
        saved = await self.host.call("webmcp_save_tool", given)
        assert not saved.is_error, text(saved)
        self.question = self.host.asked[-1]
        self.app.writes.clear()
        self.host.asked.clear()
        return text(saved)

    async def call(self, name, /, **arguments):
        """Gives the outcome and the text."""
        self.result = await self.host.call(name, arguments)
        return self.record["outcome"], text(self.result)

    async def rows(self, name, /, **arguments):
        outcome, said = await self.call(name, **arguments)
        assert outcome == "ok", said
        return [tuple(each.values()) for each in self.result.structured_content["rows"]]

    @property
    def record(self):
        return json.loads(self.audit.read_text().splitlines()[-1])


def serve(home, app, *flags, config=""):
    config = f'audit_log = "{home}/audit.jsonl"\n{config}'
    return over_stdio(home, "serve", app.url, *flags, person=True, config=config)


@pytest.fixture(scope="module")
async def teaching(tmp_path_factory):
    home, files, app = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("files"), Application()
    for name in ("one", "two"):
        (files / f"{name}.txt").write_text(name)
    config = f'upload_dir = "{files}"\nwaive_tools = ["free_*", "trusted"]\ndeny_tools = ["banned"]'
    async with serve(home, app, "--browse", "--forms", config=config) as host:
        yield Agent(host, app, home)
    app.close()


@pytest.fixture
def agent(teaching):
    teaching.host.answer, teaching.host.asked = "accept", []
    teaching.app.writes, teaching.app.status = [], 200
    return teaching
