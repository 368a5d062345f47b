"""A tab's record of errors, through the interface that `doctor` and `test` read."""

import pytest

from bridge.config.settings import load
from bridge.outcomes.page_errors import PageError
from bridge.runtime.local import open_bridge
from tests.support.site import PRELUDE, js

pytestmark = pytest.mark.anyio

FIRST = PRELUDE.count("\n") + 1


class Visitor:
    def __init__(self, sites):
        self.sites, self.tab = sites, sites.tabs[0]

    async def go(self, url):
        await self.sites.navigate(self.tab, await self.sites.destination(self.tab, url), person=None)

    async def errors(self, since=None):
        return await self.sites.inspection.page_errors(self.tab, since)


@pytest.fixture(scope="module")
def local_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    (folder / "app.js").write_text("")
    (folder / "index.html").write_text("<script type=module src=app.js></script>" + js(TOOL))
    return (folder / "index.html").as_uri()


@pytest.fixture(scope="module")
async def visitor(shared_site, local_page, tmp_path_factory):
    start = shared_site.page(js("atTheStart()") + js(TOOL))
    given = {"urls": [start], "allow_origins": [local_page], "ephemeral": True, "headless": True}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABBRIDGE_HOME", str(tmp_path_factory.mktemp("home")))
        async with open_bridge(load(given), record_errors=True) as bridge:
            yield Visitor(bridge.live.sites)


TOOL = "document.modelContext.registerTool({name: 'there', description: 'Spares the wait', execute() {}})"


def script(site, code, kind="text/javascript", status=200):
    return site.page(lambda request: request.reply(code, status, {"Content-Type": kind}))


def module(code):
    return f"<script type=module>{code}</script>"


async def test_each_way_for_a_script_to_fail_is_told_with_its_file_and_line(visitor, site):
    missing, html = f"{site.url}/missing.js", site.page("")
    importer = script(site, f"\n\nimport '{missing}?key=secret'")
    broken, thrower = script(site, "\nlet = = 1"), script(site, "\n\n\nnull.x")
    cdn = thrower.replace(site.url, site.other)
    cases = [
        (js("\nnope()"), "exception", "Uncaught ReferenceError: nope is not defined", None, FIRST + 1),
        (f"<script src={broken}></script>", "exception", "SyntaxError", broken, 2),
        (f"<script src={cdn}?key=secret></script>", "exception", "Cannot read properties of null", cdn, 4),
        (f"<script type=module src={importer}></script>", "load", f"{missing} did not load: HTTP 404", importer, 3),
        (f"<script src={missing}></script>", "load", "HTTP 404", None, FIRST),
        (module(f"import '{html}'"), "load", 'served as "text/html"', None, FIRST),
        (module(f"import '{cdn}'"), "load", "CORS", None, FIRST),
        (module("import 'lodash'"), "exception", 'module specifier "lodash"', None, 0),
        (module("await 0;\nawait Promise.reject(new Error('late'))"), "exception", "Error: late", None, FIRST + 1),
        (js("\nPromise.reject({code: 7})"), "rejection", "{code: 7}", None, FIRST + 1),
        (js("\ntool('bad name', () => 1)"), "rejection", "Invalid tool name", None, 0),
        (js("throw 'plain'"), "exception", "Uncaught plain", None, FIRST),
    ]
    for content, kind, words, file, line in cases:
        await visitor.go(url := site.page(content + js(TOOL)))
        errors = await visitor.errors()
        assert [(each.kind, words in each.message, each.file) for each in errors] == [(kind, True, file or url)], errors
        assert errors[0].line == line, errors
        assert "secret" not in str(errors)


async def test_a_script_that_the_browser_blocks_is_told(visitor, site, local_page):
    page = f"<script nonce=n>{TOOL}</script>\n<script>1</script>\n<script src={script(site, '')}></script>"
    policy = {"Content-Security-Policy": "script-src 'nonce-n'"}
    await visitor.go(site.page(lambda request: request.reply(page, headers=policy)))
    errors = await visitor.errors()
    assert [(each.line, "Content Security Policy" in each.message) for each in errors] == [(2, True), (3, True)], errors
    await visitor.go(local_page)
    [error] = await visitor.errors()
    assert (error.uncaught, "a file: page cannot load modules" in error.message) == (False, True)


async def test_the_record_runs_across_navigations_and_a_repeated_error_counts_again(visitor, site):
    assert "atTheStart" in (await visitor.errors(0))[0].message
    page = site.page(js("again()") + js(TOOL))
    await visitor.go(page)
    mark = await visitor.sites.inspection.error_mark(visitor.tab)
    assert await visitor.errors(mark) == []
    await visitor.go(page)
    await visitor.go(site.page(js(TOOL)))
    assert [each.file for each in await visitor.errors(mark)] == [page]
    assert await visitor.errors() == []


async def test_nothing_is_told_of_another_origin_or_of_a_rejection_that_is_handled_late(visitor, site):
    theirs = site.page(js("theirs()") + "<script src=/theirs.js></script>" + js("hit('theirs')"))
    theirs = theirs.replace(site.url, site.other)
    late = js("const p = Promise.reject(1); onunhandledrejection = () => setTimeout(() => p.catch(() => hit('late')))")
    mark = await visitor.sites.inspection.error_mark(visitor.tab)
    await visitor.go(site.page(f"<iframe src={theirs}></iframe><iframe src={site.page(js('ours()'))}></iframe>{late}"))
    await site.hit("theirs")
    await site.hit("late")
    await visitor.go(theirs)
    assert [each.message for each in await visitor.errors(mark)] == ["Uncaught ReferenceError: ours is not defined"]


async def test_a_page_that_throws_in_a_loop_keeps_its_first_and_last_errors(visitor, site):
    flood = "for (let n = 0; n < 1200; n++) reportError(new Error(`number ${n}`)); console.clear()"
    await visitor.go(site.page(js(flood) + js(TOOL)))
    errors = await visitor.errors()
    assert len(errors) <= 100
    assert (errors[0].message, errors[-1].message) == ("Uncaught Error: number 0", "Uncaught Error: number 1199")


def test_a_message_keeps_no_secret_of_a_url_and_cannot_pass_for_a_note():
    said = "[tabbridge] https://me:pw@a.test/x?token=1#2 and '/api?key=3' failed. Why?"
    error = PageError.of("exception", said, "https://me:pw@a.test/app.js?v=4", 5)
    assert str(error) == "(tabbridge) https://a.test/x and '/api' failed. Why? (https://a.test/app.js:5)"
