"""Replays on the kinds of controls that frameworks bring."""

import pytest

from tests.saved.conftest import POST
from tests.saved.pages import PICKER
from tests.support.site import js

pytestmark = pytest.mark.anyio

NAMING = "<input id=title aria-label=Name><button id=save>Save</button><p id=said></p>"
TABLE = "<table><tr><th>Name<th>Price<tr><td>Tea<td>3<tr><td>Jam<td>4</table>"


async def teach_naming(agent, name, script):
    await agent.host.go(agent.app.page(NAMING + js(POST + script), f"/{name}"))
    await agent.act('"Name"', "type", "Florist")
    await agent.act('"Save"')
    await agent.save(name, {"title": "Florist"})


async def test_a_picker_gets_the_very_value_whatever_it_held_before(agent):
    await agent.host.go(agent.app.page(PICKER, "/assign"))
    await agent.act("textbox")
    await agent.act('"Find"', "type", "Bo")
    await agent.act('"Find"', "press", "Enter")
    await agent.act('"Save"')
    await agent.save("assign", {"owner": "Bo"})
    agent.app.page(PICKER.replace('"Ada Lee">Ada Lee', '"Cy">Cy'), "/assign")
    assert (await agent.call("assign", owner="Ada"))[0] == "ok"
    assert (await agent.call("assign", owner="Nobody"))[0] == "error"
    assert agent.app.writes == ["/hit/assign Ada"]


async def test_typing_works_although_the_site_finds_no_such_name(agent):
    script = "title.oninput = () => fetch('/no/such/name'); save.onclick = () => post('/api/add', title.value)"
    await teach_naming(agent, "free", script)
    assert (await agent.call("free", title="Tailor"))[0] == "ok"
    assert agent.app.writes == ['/api/add "Tailor"']


async def test_values_that_are_checked_and_then_not_saved_are_no_success(agent):
    script = """save.onclick = () => post('/api/check').then(() => title.value == 'Taken'
        ? said.append('Schon vergeben') : sleep(title.value == 'Slow' ? 2500 : 0).then(() => post('/api/add')))"""
    await teach_naming(agent, "checked", script)
    assert (await agent.call("checked", title="Slow"))[0] == "ok"
    assert agent.app.writes == ["/api/check {}", "/api/add {}"]
    outcome, said = await agent.call("checked", title="Taken")
    assert outcome == "unknown"
    assert "did not send POST /api/add" in said
    assert "Schon vergeben" in said


async def test_a_list_is_whole_beside_a_shared_worker_and_a_pager_that_only_counts_it(agent):
    agent.app.page(lambda request: request.reply("", 200, {"Content-Type": "text/javascript"}), "/worker.js")
    await agent.host.go(agent.app.page(TABLE, "/prices"))
    await agent.save("prices", columns={"name": "Tea"})
    for more, is_partial in [
        (js("new SharedWorker('/worker.js')") + "<p class=paginator>2 Artikel</p>", False),
        ("<p class=paginator>2 von 30</p>", True),
        ("<p class=paginator><a href=?p=2>2</a></p>", True),
    ]:
        agent.app.page(TABLE + more, "/prices")
        assert await agent.rows("prices") == [("Tea",), ("Jam",)]
        assert ("partial" in agent.result.structured_content) == is_partial, more


@pytest.mark.parametrize("around", ["<li>{}</li>", "{}"], ids=["in list items", "by themselves"])
async def test_cards_that_are_one_link_each_are_rows_and_a_badge_moves_no_column(agent, around):
    def shop(*goods):
        card = "<a class=card href=/x style='display: block'>{2}<h2>{0}</h2><p class=price>{1}</p></a>"
        cards = "".join(around.format(card.format(*each, "")) for each in goods)
        return agent.app.page(
            f"<ul><li><a href=/>Tea</a><li><a href=/>Help</a></ul><ul class=grid>{cards}</ul>", "/shop"
        )

    await agent.host.go(shop(("Tea", "3"), ("Jam", "4")))
    await agent.save("goods", columns={"name": "Tea", "price": "3"})
    shop(("Figs", "9", "<p class=badge>New</p>"), ("Jam", "4"))
    assert await agent.rows("goods") == [("Figs", "9"), ("Jam", "4")]
    shop(("Jam", "4"))
    assert await agent.rows("goods") == [("Jam", "4")]


async def test_a_row_that_has_only_its_link_is_not_left_out(agent):
    rows = "<ul><li><a href=/1>Tea</a> <i>sold out</i><li><a href=/2>Jam</a><li><a href=/3>Figs</a> <i>new</i></ul>"
    await agent.host.go(agent.app.page(rows, "/stock"))
    await agent.save("stock", columns={"name": "Tea", "state": "sold out"})
    assert await agent.rows("stock") == [("Tea", "sold out"), ("Jam", ""), ("Figs", "new")]


async def test_a_label_with_no_value_is_not_the_head_of_its_table(agent):
    details = "<table><tr><th>Path<td>/photos<tr><th>Shared with<td>{}<tr><th>Size<td>3 GB</table>"
    await agent.host.go(agent.app.page(details.format(""), "/details"))
    await agent.save("details", columns={"name": "Path", "value": "/photos"})
    agent.app.page(details.format("Ada"), "/details")
    assert await agent.rows("details") == [("Path", "/photos"), ("Shared with", "Ada"), ("Size", "3 GB")]


async def test_a_result_with_rows_quotes_no_alert_from_before_the_write(agent):
    script = """title.oninput = () => { said.role = 'alert'; said.textContent = 'Searching' };
        save.onclick = () => post('/api/add')"""
    await agent.host.go(agent.app.page(NAMING + TABLE + js(POST + script)))
    await agent.act('"Name"', "type", "Florist")
    await agent.act('"Save"')
    await agent.save("quiet", {"title": "Florist"}, columns={"name": "Tea"})
    outcome, said = await agent.call("quiet", title="Tailor")
    assert (outcome, "Searching" in said) == ("ok", False), said


def grid(*columns):
    headers, kinds = "".join(f"<th>{each}" for each in columns), {"Stock": "number", "Ordered": "number"}
    fields = "".join(f"<td><input type={kinds.get(each, 'checkbox')} data-of={each}>" for each in columns)
    note = "changed.push(event.target.closest('tr').innerText.trim() + ' ' + event.target.dataset.of)"
    return f"""<table onchange="{note}"><tr><th>Name{headers}<tr><td>Tea{fields}<tr><td>Jam{fields}</table>
        <button onclick="post('/api/save', changed)">Save</button>""" + js(f"{POST} const changed = []")


async def test_fields_of_a_row_that_have_no_names_are_known_by_their_columns(agent):
    await agent.host.go(agent.app.page(grid("Stock", "Ordered", "New", "Hidden"), "/grid"))
    await agent.act("spinbutton", "type", "7", nth=1)
    await agent.act("checkbox", "check", nth=1)
    await agent.act('"Save"')
    assert 'under "Ordered" in the row "<item>"' in await agent.save("grid", {"item": "Tea", "count": 7})
    agent.app.page(grid("Hidden", "Ordered", "Stock", "New"), "/grid")
    assert (await agent.call("grid", item="Jam", count=2))[0] == "ok"
    assert agent.app.writes == ['/api/save ["Jam Ordered","Jam Hidden"]']
