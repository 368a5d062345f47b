"""The browser's command line."""

import random

import pytest

from bridge.browser.launch import flags, user_data
from bridge.config.settings import Settings, load
from tests.support.desktop import browsers
from tests.support.host import over_stdio, value
from tests.support.site import js

pytestmark = pytest.mark.anyio


def lists(words, name):
    """The items of each time that the flag is given. Chromium heeds the last."""
    return [set(word.partition("=")[2].split(",")) for word in words if word.startswith(f"--{name}=")]


def test_the_last_word_on_each_feature_counts_and_none_is_lost():
    for seed in range(200):
        dice, given, wanted = random.Random(seed), [], {}
        for _ in range(dice.randrange(1, 7)):
            way, names = dice.choice(["enable", "disable"]), dice.sample("ABCDEF", dice.randrange(4))
            items = [name + dice.choice(["", ":key/1", "<Trial"]) for name in names]
            given.append(f"{dice.choice(['-', '--'])}{way}-features={dice.choice([',', ', ']).join(items)}")
            wanted |= {name: (way, item) for name, item in zip(names, items, strict=True)}
        for way in ("enable", "disable"):
            found = [items - {""} for items in lists(flags.merged(given), f"{way}-features")] or [set()]
            assert found == [{item for how, item in wanted.values() if how == way}], given


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (["--blink-settings=a=1,b=2", "--blink-settings=a=3"], ["--blink-settings=a=3,b=2"]),
        (["--js-flags=--x 1", "--js-flags=--y 1"], ["--js-flags=--x 1 --y 1"]),
        (["--proxy-bypass-list=a;b", "--proxy-bypass-list=c"], ["--proxy-bypass-list=a;b;c"]),
        (["--lang=de", "--mute-audio", "--lang=fr"], ["--lang=de", "--mute-audio", "--lang=fr"]),
    ],
)
def test_other_lists_merge_by_their_own_separator_and_the_rest_is_left_alone(given, wanted):
    assert flags.merged(given) == wanted


def test_login_merges_too_and_a_variable_may_hold_commas_inside_a_flag():
    words = flags.plain(load({}, {"TABBRIDGE_BROWSER_ARGS": "--enable-features=A,B,--window-size=800,600"}))
    assert lists(words, "enable-features") == [{"WebMCP", "A", "B"}]
    assert words[-1] == "--window-size=800,600"


@pytest.mark.parametrize(
    ("settings", "updates"),
    [
        ({"urls": ["http://localhost:1", "http://[::1]", "http://shop.test", "file:///a.html"]}, False),
        ({"urls": ["localhost:1", "example.com"]}, True),
        ({"urls": ["localhost:1"], "principals": {"ada": {"urls": ["example.com"]}}}, True),
        ({"urls": ["example.com"], "browser_args": list(flags.NO_UPDATES)}, False),
    ],
)
def test_only_a_browser_for_the_real_web_fetches_its_security_updates(settings, updates):
    left_out = set(flags.unwanted(Settings(**settings)))
    assert left_out & set(flags.NO_UPDATES) == (set(flags.NO_UPDATES) if updates else set())


def test_a_profile_that_began_without_partitioning_stays_without(tmp_path):
    (tmp_path / "old/Default").mkdir(parents=True)
    (tmp_path / "new").mkdir()
    for _ in range(2):
        assert [user_data.is_partitioned(tmp_path / name) for name in ("old", "new")] == [False, True]
        user_data.keep_session_cookies(tmp_path / "new")


async def test_a_real_browser_gets_playwrights_features_ours_and_the_users_and_keeps_its_protections(home, site):
    embedded = site.page(js("parent.postMessage(String(localStorage.secret), '*')")).replace(site.url, site.other)
    page = site.page(
        "<form toolname=find tooldescription=Find><input name=q></form>"
        + js("const seen = new Promise(ok => onmessage = event => ok(event.data)); tool('embedded', () => seen)")
        + f"<iframe src='{embedded}'></iframe>"
    )
    own = site.page(js(f"localStorage.secret = 1; location.replace('{page}')")).replace(site.url, site.other)
    config = 'browser_args = ["--enable-features=Mine", "--disable-features=NotMine", "--disable-prompt-on-repost"]'
    async with over_stdio(home, "serve", own, "--allow-origin", site.url, config=config) as host:
        await host.until_tools("find", "embedded")
        assert value(await host.call("embedded")) == "undefined"
        words = " ".join(browsers(host)[0].cmdline()).split()
    for name, more in (("enable-features", {"Mine", "WebMCP"}), ("disable-features", {"NotMine"})):
        *_, playwrights, heeded = lists(words, name)
        assert (playwrights | more) - {flags.PARTITIONING} <= heeded
    playwrights, heeded = lists(words, "blink-settings")
    assert playwrights <= heeded
    assert {"--disable-prompt-on-repost", "--password-store=basic", *flags.NO_UPDATES} <= set(words)
    assert [word for word in words if "unsafe" in word or "flooding" in word] == []
