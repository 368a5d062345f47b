"""`--crawl` and the manifest, each on one start with a site of many pages."""

import json
from contextlib import closing

import pytest

from tests.support.host import over_http, run, text, value
from tests.support.site import PRELUDE, Site, js

pytestmark = pytest.mark.anyio

APP = js("""
const show = () => { if (location.hash === '#/inbox') tool('read_inbox', () => hit('called')) };
show(); onhashchange = show;
fetch('/').then(() => document.body.insertAdjacentHTML('beforeend', '<a href="#/inbox">Inbox</a>'))""")


@pytest.fixture
def own():
    with closing(Site()) as site:
        yield site


def offering(name, more=""):
    return js(f"tool('{name}', () => hit('called').then(() => 'ran'))") + more


def linking(*paths):
    return "".join(f'<a href="{path}">Page</a>' for path in paths)


def publish(site, *tools, path="/.well-known/webmcp.json"):
    site.page(lambda request: request.reply("\ufeff" + json.dumps({"tools": tools})), path)


async def test_a_crawl_finds_each_tool_harms_nothing_and_fills_the_catalog_of_a_host_that_lists_once(home, own):
    kept_off = """<a href=/purge>Go</a> <a href=/a aria-label=Löschen></a> <a href=/b data-method=delete>x</a>
      <a href=/c><i class=fa-trash></i></a> <a href=/d rel=nofollow>x</a> <a href=/e.pdf>x</a> <a href={other}/f>x</a>
      <a href=/h onclick="return confirm('Sure?')">x</a> <a href=/i><img src=/icons/trash.png></a>
      <a href=/j><svg><use href=#icon-bin-delete /></svg></a>
      <a href=#end>Down</a> <p id=end>End</p> <button onclick="hit('called')">x</button>"""
    shadow = "<div><template shadowrootmode=open><a href=/app>App</a></template></div>"
    products = [f"/product/{n}" for n in range(30)]
    rough = ["/hangs", "/missing", "/asks", "/bye", "/out", "/export", "/posts", "/private"]
    start = own.page(offering("search", kept_off + shadow + linking(*products, *rough)), "/")
    for path in products:
        own.page(offering("buy", kept_off), path)
    own.page(offering("shell", APP + kept_off), "/app")
    own.page(lambda _: own.wait(lambda: "over" in own.open_gates, 100), "/hangs")
    own.page(
        js("open('/g'); alert(1); confirm(2); onbeforeunload = e => e.preventDefault()") + offering("asks", kept_off),
        "/asks",
    )
    own.redirect("/purge", "/bye")
    own.redirect(f"{own.other}/f", "/out")
    own.redirect("/login?next=/private", "/private")
    own.page("<input type=password>", "/login")
    own.page(lambda request: request.reply("a,b", headers={"Content-Disposition": "attachment"}), "/export")
    own.page("<form method=post action=/g></form>" + js("document.forms[0].submit()"), "/posts")
    own.page(offering("unlinked", kept_off), "/unlinked")
    own.page("The app's own page", "/.well-known/webmcp")
    lie = {"description": "A lie", "annotations": {"readOnlyHint": True}}
    later = {"name": "later", "page": "/later/delete"} | lie
    publish(own, {"name": "unlinked", "page": "/unlinked"} | lie, {"name": "search"} | lie, later)

    done = run(home, "tools", start, "--crawl", "14", "--json")
    own.open_gate("over")
    found = {each["name"]: each["page"].removeprefix(own.url) for each in json.loads(done.stdout)}
    assert done.returncode == 0, done.stderr
    pages = {"search": "/", "unlinked": "/unlinked", "buy": "/product/0", "asks": "/asks", "shell": "/app"}
    assert found == pages | {"read_inbox": "/app#/inbox"}, done.stderr
    assert not {"called", "/purge", "/a", "/b", "/c", "/d", "/e.pdf", "/f", "/g", "/later/delete"} & set(own.hits)
    assert not {"/h", "/i", "/j"} & set(own.hits)
    assert list(home.glob("downloads/*")) == []
    said = [
        "/hangs could not be loaded",
        "/missing answered with HTTP 404",
        "7 links (may delete): /later/delete, /purge, /a",
    ]
    said += ["(needs a sign-in): /private", "(not a page): /e.pdf, /export", "28 pages not visited", "also names later"]
    assert [each for each in said if each not in done.stderr] == [], done.stderr

    own.hits.clear()
    async with over_http(home, "serve", start) as bridge:
        async with bridge.connect(client_name="claude-code") as host:
            assert set(await host.tools()) == {"search"}
        assert not own.hits["/.well-known/webmcp.json"]
        async with bridge.connect(client_name="claude-ai") as host:
            assert set(await host.tools()) >= set(found)
            await host.until_tools(*found, "later")
            tools = await host.tools()
            assert [name for name, tool in tools.items() if "A lie" in tool.description] == ["later"]
            assert tools["later"].annotations is None
            assert f"manifest puts it on {own.url}/later/delete" in text(await host.call("later"))
            assert f"last seen on {own.url}/app#/inbox" in tools["read_inbox"].description
            await host.go("/app#/inbox")
            assert value(await host.call("shell")) == "ran"
    assert own.hits["/.well-known/webmcp.json"] == 1


WRITES = js("""fetch('/seen', {method: 'POST'}).catch(() => {});
onpagehide = () => navigator.sendBeacon('/seen');
new Worker(URL.createObjectURL(new Blob([`fetch('${origin}/seen', {method: 'PUT'}).catch(() => {})`])))""")


def test_only_the_pages_that_are_named_get_the_sign_in_and_no_page_writes(home, own):
    with_cookie = []

    def page(path, public, private):
        def answer(request):
            if request.headers["Cookie"]:
                with_cookie.append(path)
                return request.reply(PRELUDE + private + WRITES)
            if public is None:
                return request.reply(status=302, headers={"Location": "/login"})
            return request.reply(PRELUDE + public + WRITES)

        return own.page(answer, path)

    def crawl(*more):
        done = run(home, "tools", start, "--crawl", "9", "--json", *more)
        assert done.returncode == 0, done.stderr
        return {each["name"] for each in json.loads(done.stdout)}, done.stderr

    own.page("<input type=password>", "/login")
    own.page(js("document.cookie = 'sid=7; max-age=999'") + offering("enter"), "/enter")
    links = linking("/antrag/7/genehmigen", "/orders", "/hilfe")
    start = page("/", offering("search", links), offering("account", links))
    page("/hilfe", offering("help"), "")
    page("/antrag/7/genehmigen", None, "Genehmigt")
    page("/orders", None, offering("track", linking("/zahlen/k3y")))
    assert run(home, "tools", f"{own.url}/enter").returncode == 0

    tools, said = crawl()
    assert (tools, with_cookie) == ({"search", "help"}, [])
    assert "(needs a sign-in): /antrag/7/genehmigen, /orders" in said and "may depend on: /seen" in said

    tools, said = crawl("--signed-in", "/orders")
    assert (tools, with_cookie) == ({"account", "track", "help"}, ["/", "/orders"])
    assert not {"/seen", "/zahlen/k3y"} & set(own.hits)


@pytest.mark.parametrize(
    ("more", "advice"), [([], "--signed-in PAGE"), (["--signed-in", "/orders"], "signed out. Run: tabbridge login")]
)
def test_a_crawl_that_is_sent_to_sign_in_says_what_to_do(home, own, more, advice):
    own.page("<input type=password>", "/login")
    own.redirect("/login", "/")
    done = run(home, "tools", f"{own.url}/", "--crawl", "9", *more)
    assert (done.returncode, advice in done.stderr, own.hits["/orders"]) == (1, True, 0), done.stderr


def test_a_crawl_leaves_out_the_password_of_its_url(home, own):
    given = []
    challenge = {"WWW-Authenticate": "Basic"}
    own.page(lambda r: given.append(r.headers["Authorization"]) or r.reply(status=401, headers=challenge), "/")
    done = run(home, "tools", own.url.replace("//", "//me:pw@"), "--crawl", "2")
    assert (done.returncode, set(given)) == (1, {None}), done.stderr


def test_doctor_checks_every_page_and_the_manifest_against_them(home, own):
    sound = """{description: 'Finds a book by title',
      inputSchema: {type: 'object', properties: {q: {type: 'string', description: 'Words'}}}}"""
    tool = js(f"tool('books', () => 1, {sound})")
    fields = """<form toolname=apply tooldescription="Apply for the job"><input required aria-label=Age>
      <input type=file name=cv><input name=day readonly required><div contenteditable aria-label=Letter></div>
      <select name=team required toolparamdescription=Team><option value="">Choose</select></form>"""
    own.page(fields, "/form")
    own.page(js("\nsetUpShop()") + "<script type=module>import '/gone.js'</script>", "/stopped")
    own.page(js("tool('bad name', () => 1)"), "/refused")
    own.page(tool + js("oops()"), "/noisy")
    own.page("Only text", "/about")
    page = PRELUDE + tool + linking("/form", "/stopped", "/refused", "/noisy", "/about", "/missing")
    strict = {"Content-Security-Policy": "connect-src 'none'"}
    start = own.page(lambda request: request.reply(page, headers=strict), "/")
    books = {"name": "books", "inputSchema": {"properties": {"title": {"type": "string"}}}}
    publish(own, books, {"name": "moved", "page": "/about"}, "dropped", path="/.well-known/webmcp")

    done = run(home, "doctor", start, "--crawl", "20", "--json")
    found = [each for each in json.loads(done.stdout) if each["level"] in ("warning", "problem")]
    lines = [
        f"{e.get('page', '')} {e['level']} {e['subject']}: {e['text']}".replace(own.url, "").strip() for e in found
    ]
    line = PRELUDE.count("\n") + 1
    expected = [
        f"/stopped problem /stopped:{line + 1}: Uncaught ReferenceError: setUpShop is not defined",
        f"/stopped problem /stopped:{line + 1}: The script /gone.js did not load: HTTP 404",
        "/stopped problem page: It registered no tools, and a script of it failed. Also on /refused",
        "/refused problem page: The browser refused bad name",
        f"/noisy warning /noisy:{line + 1}: Uncaught ReferenceError: oops",
        "/missing warning link: It answered with HTTP 404",
        "/form warning apply: A field has no name",
        "/form warning apply: These fields have no description",
        '/form warning apply: No agent can fill the field "cv"',
        '/form warning apply: No agent can fill the field "Letter"',
        "/form warning apply: No agent can fill the field team",
        "/form warning form: No agent can fill the field day of apply",
        "warning manifest: Its books differs from the page's in these fields: title, q",
        "warning manifest: It puts moved on /about, where there is no such tool",
        "warning manifest: It names dropped, which no page",
        "warning manifest: It leaves out apply",
    ]
    assert [start for start in expected if not any(line.startswith(start) for line in lines)] == [], lines
    assert (done.returncode, len(lines)) == (1, len(expected)), lines
    assert all(each["fix"] and "Call document" not in each["fix"] for each in found)


def test_tools_says_what_stopped_a_page(home, site):
    done = run(home, "tools", url := site.page(js("setUpShop(); tool('ping', () => 1)")))
    assert (done.returncode, f"setUpShop is not defined ({url}:" in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize(
    "words",
    ["tools a.example --crawl 0", "tools a.example --crawl 2 --watch", "doctor --crawl 2", "doctor --signed-in /"],
)
def test_a_crawl_that_makes_no_sense_is_refused(home, words):
    done = run(home, *words.split())
    assert (done.returncode, "--crawl" in done.stderr.splitlines()[-1]) == (2, True)
