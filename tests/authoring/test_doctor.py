import json

import pytest

from tests.support.host import run
from tests.support.site import Site, js

SOUND = """<form toolname=search_books tooldescription="Search the books by title" toolautosubmit>
<label>Title <input name=title></label><button>Go</button></form>""" + js("""
tool('get_book', () => 'ok', {description: 'Get one book by its id', annotations: {readOnlyHint: true},
  inputSchema: {type: 'object', required: ['id'], properties: {id: {type: 'string', description: 'The id'}}}})""")

FLAWED = "<form toolname=subscribe><input name=email></form>" + js("""
tool('get.price', () => 1, {description: 'Price'});
tool('get.price', () => 2).catch(() => {});
tool('delete_account', () => 1, {description: 'Delete the account for good', inputSchema: {
  type: 'object', required: ['reason'], properties: {
    tags: {type: 'array'}, day: {type: 'string', description: 'A day', pattern: '^[0-9]+$', enum: ['mon']}}}});
navigator.modelContext.registerTool({name: 'old', description: 'Made for an early draft', execute() {},
  inputSchema: {type: 'object', properties: {}}});
""")


def findings(home, *words, **env):
    done = run(home, "doctor", "--json", *words, **env)
    return done.returncode, [each for each in json.loads(done.stdout) if each["level"] in ("warning", "problem")]


@pytest.mark.core
def test_without_a_url_it_checks_the_machine(home):
    done = run(home, "doctor")
    assert done.returncode == 0
    assert all(subject in done.stdout for subject in ("display", "profiles", "version", "It is native", "and answered"))
    code, [problem] = findings(home, "--browser", home / "nothing")
    assert (code, "playwright install" in problem["text"]) == (1, True)


def test_it_makes_a_call_of_its_own_whatever_the_rules_are(home):
    assert findings(home, TABBRIDGE_READ_ONLY="true", TABBRIDGE_DENY_TOOLS="*") == (0, [])
    code, [problem] = findings(home, TABBRIDGE_BROWSER_ARGS="--blink-settings=scriptEnabled=false")
    assert (code, problem["subject"]) == (1, "call")


def test_a_sound_page_passes_strictly_and_gets_no_profile(home, site):
    assert findings(home, site.page(SOUND), "--strict") == (0, [])
    assert list(home.glob("profiles/*")) == []


@pytest.mark.core
def test_each_flaw_of_a_tool_is_named_with_its_fix(home, site):
    code, found = findings(home, site.page(FLAWED))
    assert code == 1
    assert all(each["fix"] for each in found)
    lines = [f"{each['level']} {each['subject']}: {each['text']}" for each in found]
    expected = [
        "problem page: The browser refused get.price",
        "problem subscribe: This form did not become a tool",
        "warning page: It uses the early",
        "warning get.price: Hosts see it as get_price",
        "warning get.price: Its description says too little",
        "warning get.price: It has no input schema",
        "warning get.price: It sounds read-only",
        "problem delete_account: Strict hosts would refuse its schema: an array has no items",
        "problem delete_account: It requires reason",
        "warning delete_account: These fields have no description: tags",
        "problem delete_account: The pattern of day rejects its own value 'mon'",
        "warning delete_account: It sounds consequential",
    ]
    assert [start for start in expected if not any(line.startswith(start) for line in lines)] == []
    assert len(lines) == len(expected), lines


def test_warnings_fail_only_when_strict(home, site):
    url = site.page(js("tool('hello', () => 1, {description: 'Says hello to you'})"))
    lenient = run(home, "doctor", url)
    assert (lenient.returncode, lenient.stdout.splitlines()[-1]) == (0, "0 problems, 1 warning.")
    assert run(home, "doctor", url, "--strict").returncode == 1


def test_it_says_why_a_page_has_no_tools(home, site, accounts):
    (down := Site()).close()
    framing = site.page('<iframe src="{other}/"></iframe>')
    for url, why in {
        framing: 'add allow="tools"',
        f"{site.url}/missing": "HTTP 404",
        down.url: "could not be loaded",
        accounts.start: f"tabbridge login {accounts.start}",
    }.items():
        code, found = findings(home, url)
        assert (code, why in " ".join(each["text"] + each["fix"] for each in found)) == (1, True), found
