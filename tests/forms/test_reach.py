"""Which fields of an ordinary form a call reaches, and which of them keep a search from running by itself."""

from urllib.parse import parse_qs

import pytest

from tests.support.host import text
from tests.support.site import js

pytestmark = pytest.mark.anyio


@pytest.fixture
def saved(site):
    bodies = []

    def take(request):
        bodies.append(parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode()))
        request.reply("Taken")

    site.page(take, "/save")
    return bodies


def record(inside):
    return f"<form id=record method=post action=/save>{inside}<button id=save>Save</button></form>"


async def test_a_search_with_a_field_that_gives_an_order_waits_for_a_yes(agent, site):
    orders = [
        "<input type=checkbox name=delete_matches value=1>",
        "<label><input type=checkbox name=x>Also remove them</label>",
        "<input type=radio name=then value=show checked><input type=radio name=then value=purge>",
        "<select name=then><option>Show<option value=2>Delete them</select>",
        "<input type=hidden name=act value=archive>",
        "<input type=hidden name=mode value=bulkUpdate>",
        "<input type=hidden name=delete value=1>",
        "<input name=replace_with>",
    ]
    filters = [
        "<label><input type=checkbox name=include_deleted>Include deleted</label>",
        "<input type=radio name=to value=buy><input type=radio name=to value=rent>",
        "<select name=by><option value=update_time>Last update<option>Cancelled</select>",
        "<input type=hidden name=sort value=create_date><input type=hidden name=query value='how to delete'>",
        "<input type=date name=send_date><input type=hidden name=act value=search>",
    ]
    form = "<form action=/found aria-label='Case {}'><input type=search name=q>{}<button>Go</button></form>"
    await agent.go(site.page("".join(form.format(*each) for each in enumerate(orders + filters))))
    tools = {int(tool.description.split('"')[1][5:]): name for name, tool in (await agent.tools()).items()}
    searches = [each for n, each in enumerate(orders + filters) if tools[n].startswith("form_search")]
    assert searches == filters
    assert "declined" in text(await agent.call(tools[0], {"q": "a", "delete_matches": True}))
    assert not site.hits["/found"]


async def test_fields_that_a_person_can_unfold_are_filled_and_traps_are_not(agent, site, saved):
    fields = """<style>.collapsed > div, .collapse, .trap {display: none}</style><input name=title>
        <div role=tabpanel hidden><input name=tab><input name=title><input name=trap1 class=trap></div>
        <div class=collapsed><h3>Modify</h3><div><select name=rank><option>low<option>high</select>
            <p class=trap><input name=trap2></div></div>
        <a href=#more>More</a><div id=more class=collapse><input name=more><input name=trap3 style=visibility:hidden></div>
        <details><summary>Rare</summary><input name=rare><input name=trap4 class=trap></details>
        <h3>Contact</h3><div class=trap><input name=trap5><input type=checkbox name=trap6></div>"""
    await agent.go(site.page(record(fields)))
    given = {"title": "a", "tab": "b", "rank": "high", "more": "c", "rare": "d"}
    assert list((await agent.tools())["form_record"].input_schema["properties"]) == list(given)
    agent.answer = "accept"
    assert not (await agent.call("form_record", given)).is_error
    assert saved == [{name: [each] for name, each in given.items()}]


def places(when):
    lists = "<select id=land name=land><option>UK<option>FR</select><select id=city name=city><option>London</select>"
    options = "land.value == 'FR' ? '<option>Paris<option>Lyon' : '<option>London'"
    return record(lists) + js(f"land.addEventListener('change', () => {when}.then(() => city.innerHTML = {options}))")


async def test_a_list_takes_an_option_that_an_earlier_field_brings(agent, site, saved):
    await agent.go(site.page(places("sleep(20)")))
    agent.answer = "accept"
    assert not (await agent.call("form_record", {"city": "Lyon", "land": "FR"})).is_error
    assert saved == [{"land": ["FR"], "city": ["Lyon"]}] and len(agent.asked) == 1


async def test_a_list_takes_an_option_that_has_to_be_fetched(agent, site, saved):
    await agent.go(site.page(places("hit('cities-' + land.value)")))
    agent.answer = "accept"
    assert not (await agent.call("form_record", {"land": "FR", "city": "Lyon"})).is_error
    assert saved == [{"land": ["FR"], "city": ["Lyon"]}] and len(agent.asked) == 1


async def test_a_button_that_a_key_enables_is_pressed_and_the_key_sends_nothing_early(agent, site, saved):
    field = (
        "<input name=note onkeyup=\"save.disabled = !value; value && fetch('/hit/typed-' + value, {method: 'POST'})\">"
    )
    await agent.go(site.page(record(field) + js("save.disabled = true")))
    await agent.call("form_record", {"note": "no"})
    agent.answer = "accept"
    assert not (await agent.call("form_record", {"note": "yes"})).is_error
    assert saved == [{"note": ["yes"]}] and not site.hits["typed-no"]


@pytest.mark.parametrize("declared", ["", "toolname=form_record tooldescription=Saves"])
async def test_widgets_that_a_call_cannot_fill_are_named(agent, site, declared):
    fields = """<b id=label>Country</b><div role=combobox aria-labelledby=label aria-required=true></div><ul role=listbox></ul>
        <button type=button role=switch aria-label=News></button><input role=combobox readonly placeholder=Size>
        <input role=combobox name=typed><div role=radiogroup><input type=radio name=real></div>
        <select name=dressed aria-hidden=true><option>a</select><span><span role=combobox></span></span>"""
    await agent.go(site.page(record(fields).replace("<form", f"<form {declared}")))
    named = (await agent.tools())["form_record"].description.partition("cannot fill")[2]
    assert named.split('"')[1::2] == ["Country", "News", "Size"] and '"Country" (required, a widget' in named
