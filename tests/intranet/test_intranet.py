import json

import pytest

from bridge.browser.launch.flags import NO_UPDATES
from tests.intranet.network import DIRECT, NAMES, basic
from tests.support.host import over_http, over_stdio, run, text, value
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio

LOGIN = "dev:p@ss wörd9"


def allowing(*origins):
    return [word for origin in origins for word in ("--allow-origin", origin)]


def written(path, content):
    path.write_text(content, encoding="utf-8")
    return path


async def pings(host, url):
    landing = text(await host.go(url))
    assert value(await host.call("webmcp_call_tool", {"name": "ping"})) == "pong 200", landing


@pytest.fixture(scope="module")
async def direct(net, tmp_path_factory):
    """A profile's browser with no proxy, given a password in its URL and an authority."""
    home = tmp_path_factory.mktemp("home")
    # Otherwise Chromium follows a name that was not found with a look-up of its own, at a public resolver.
    (folder := home / "profiles" / f"staging.test-{net.servers['staging'].port}" / "browser" / "Default").mkdir(
        parents=True
    )
    written(folder / "Preferences", '{"alternate_error_pages": {"enabled": false}}')
    start = net.staging.replace("//", "//dev:p%40ss%20w%C3%B6rd9@")
    more = (f"http://*.corp.test:{net.servers['wiki'].port}", f"https://wiki.test:{net.servers['wiki'].port}")
    more += (f"http://secure.test:{net.servers['secure'].port}", "http://nowhere.test")
    words = ("--ca-file", net.ca.file, "--audit-log", home / "audit.jsonl", *allowing(*net.urls.values(), *more))
    async with over_http(home, "serve", start, *words, **DIRECT) as bridge, bridge.connect() as host:
        await host.until_tools("ping")
        host.bridge, host.home = bridge, home
        yield host


async def test_a_password_in_the_url_opens_the_site_and_is_shown_and_kept_nowhere(direct, net):
    await pings(direct, net.staging)
    shown = [text(await direct.call(name)) for name in ("webmcp_read_page", "webmcp_list_tools")]
    shown += [json.dumps(direct.bridge.log), *(" ".join(each.cmdline()) for each in direct.descendants("--user-data"))]
    shown += [file.read_text() for file in [direct.home / "audit.jsonl", *direct.home.glob("*/*/*.json")]]
    assert net.staging in shown[0]
    assert not [each for each in shown if "rd9" in each]


async def test_another_origin_that_asks_gets_no_password_even_after_a_redirect(direct, net):
    net.servers["staging"].redirect(net.nosy, "/away")
    said = text(await direct.go(f"{net.staging}/away"))
    assert "401" in said
    assert "--basic-auth-file" in said
    assert net.servers["nosy"].hits["/"]
    assert not net.servers["nosy"].seen


async def test_plain_http_origins_that_the_operator_named_have_tools_and_a_warning(direct, net):
    await pings(direct, net.wiki)
    await pings(direct, net.wiki.replace("wiki", "docs.corp"))
    assert [line["level"] for line in direct.bridge.log if line.get("origin") == net.wiki][:1] == ["warning"]


async def test_a_private_authority_is_trusted(direct, net):
    await pings(direct, net.secure)


async def test_each_failure_is_named_with_its_way_on(direct, net):
    net.servers["wiki"].redirect("/loop", "/loop")
    for url, cause in {
        net.stranger: "unknown authority. If that is your organisation's own",
        net.expired: "has expired",
        net.misnamed: "for another name",
        "http://nowhere.test": "name was not found",
        net.wiki.replace("http:", "https:"): "write http://",
        net.secure.replace("https:", "http:"): "write https://",
        f"{net.wiki}/loop": "redirects in a loop",
    }.items():
        said = text(await direct.go(url))
        assert cause in said
        assert "ERR_" not in said


async def test_a_failure_that_the_page_itself_leads_to_is_named_too(direct, net):
    net.servers["wiki"].page(js("tool('leave', ({to}) => { location = to })"), "/leave")
    for url, cause in {net.expired: "has expired", "http://nowhere.test": "name was not found"}.items():
        await direct.go(f"{net.wiki}/leave")
        await direct.call("leave", {"to": url})
        assert cause in text(await direct.call("webmcp_read_page"))


async def test_a_copy_that_shares_the_browser_gives_its_own_password(direct, net, tmp_path):
    guest = net.staging.replace("staging", "guest")
    file = written(tmp_path / "logins", f"http://localhost:{net.servers['staging'].port} ann:hers9\n{guest} ann:wrong")
    words = ("--basic-auth-file", file, "--profile", f"staging.test-{net.servers['staging'].port}", *allowing(guest))
    async with over_stdio(direct.home, "serve", net.servers["staging"].url, *words, **DIRECT) as host:
        await pings(host, net.servers["staging"].url)
        assert not host.descendants("--user-data-dir")
        assert "missing or wrong" in text(await host.go(guest))


async def test_principals_go_through_the_proxy_each_with_its_own_password(home, net, tmp_path):
    top = written(tmp_path / "top", f"{net.staging} {LOGIN}\n")
    config = f"""
        urls = ["{net.staging}"]
        allow_origins = ["{net.secure}", "{net.expired}", "{net.wiki}"]
        browser_args = ["{NAMES}"]
        basic_auth_file = "{top}"
        ca_file = "{net.ca.file}"
        proxy = "{net.proxy.url}"
        proxy_auth_file = "{written(tmp_path / "proxy", "gate:keeper9")}"
        proxy_bypass = ["wiki.test"]
        [principals.ann]
        token = "ann"
        basic_auth_file = "{written(tmp_path / "ann", f"{net.staging} ann:hers9")}"
        [principals.bob]
        token = "bob"
    """
    seen = net.servers["staging"].seen
    async with over_http(home, "serve", config=config) as bridge:
        for token, login in {"ann": "ann:hers9", "bob": LOGIN}.items():
            seen.clear()
            async with bridge.connect(token=token) as host:
                await host.until_tools("ping")
                assert value(await host.call("ping")) == "pong 200"
                assert seen == {basic(login)}
        async with bridge.connect(token="bob") as host:
            await pings(host, net.secure)
            await pings(host, net.wiki)
            assert "has expired" in text(await host.go(net.expired))
            assert not host.descendants("keeper9")
        assert "keeper9" not in json.dumps(bridge.log)
    assert {"staging.test", "secure.test"} <= net.proxy.hosts
    assert "wiki.test" not in net.proxy.hosts


async def test_a_plain_http_site_that_a_person_allows_works_and_a_wrong_proxy_password_is_named(home, net):
    proxy = net.proxy.url.replace("//", "//gate:wrong9@")
    words = ("--proxy", proxy, "--proxy-bypass", ".direct.test", "--profile", "shared")
    first, second = (net.wiki.replace("wiki", f"{name}.direct") for name in ("one", "two"))
    offline = ",".join([NAMES, *NO_UPDATES])
    async with over_stdio(home, "serve", *words, person=True, TABBRIDGE_BROWSER_ARGS=offline) as host:
        host.answer = "accept"
        assert "ping" in text(await host.call("webmcp_open", {"url": first}))
        assert "--allow-origin and restart" in text(await host.call("webmcp_open", {"url": second}))
        for url in (net.wiki, net.secure):
            assert "--proxy-auth-file" in text(await host.call("webmcp_open", {"url": url}))


def test_doctor_names_a_proxy_that_cannot_be_reached(home, net):
    (down := Site()).close()
    done = run(home, "doctor", net.wiki, "--proxy", down.other, TABBRIDGE_BROWSER_ARGS=NAMES)
    assert done.returncode == 1
    assert "the proxy cannot be reached. Check --proxy" in done.stdout


def test_call_gives_a_profiles_browser_the_proxys_password_and_the_sites(home, net):
    start, proxy = net.staging.replace("//", "//ann:hers9@"), net.proxy.url.replace("//", "//gate:keeper9@")
    net.proxy.hosts.clear()
    done = run(home, "call", start, "ping", "--proxy", proxy, TABBRIDGE_BROWSER_ARGS=NAMES)
    assert "pong 200" in done.stdout, done.stderr
    assert net.proxy.hosts == {"staging.test"}
