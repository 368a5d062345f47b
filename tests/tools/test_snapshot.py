"""What an agent is shown of a page: snapshots, short views and what an act has changed."""

import re

import pytest

from tests.support.host import over_stdio, text
from tests.support.site import Site, js

pytestmark = pytest.mark.anyio

PING = js("tool('ping', () => 'pong')")
PDF = b"%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
LONG = (
    "<table id=crates>"
    + "".join(f"<tr><td>Crate {n}<td>{n} kg<td><button onclick=ship(this)>Ship {n}</button>" for n in range(900))
    + "</table>"
)


@pytest.fixture(scope="module")
async def agent(shared_site, tmp_path_factory):
    """Browses the shared site, and also `partner`, which is another site to the browser."""
    partner = Site()
    words = ("serve", shared_site.url, "--browse", "--allow-origin", partner.other)
    async with over_stdio(tmp_path_factory.mktemp("home"), *words, person=True) as host:
        host.partner = partner
        yield host
    partner.close()


async def show(agent, site, page):
    return text(await agent.go(site.page(page + PING)))


async def snapshot(agent, **arguments):
    return text(await agent.call("webmcp_snapshot", arguments))


async def click(agent, shown, words):
    return text(await agent.call("webmcp_act", {"ref": ref(shown, words), "action": "click"}))


def ref(shown, words):
    found = re.search(rf"{re.escape(words)}.*?\[ref=(\w+)\]", shown)
    assert found, shown
    return found[1]


def elements(shown):
    """The lines that have a reference, without it."""
    return [re.sub(r" \[ref=\w+\]", "", line) for line in shown.splitlines() if "[ref=" in line]


async def test_wrappers_go_and_a_row_is_one_line(agent, site):
    page = """<main><div><div><h1>Ledger</h1></div><p>Two <b>new</b> entries</div>
        <form><label>Payee <input name=id value=Ada><div role=listbox><div role=option>Bob</div></div></label><input name=firstChild type=hidden>
        <div><div>Size</div><select><option>S<option selected>L</select></div></form>
        <table><tr><td>Bakery<td>4.20<td><button disabled>Remove</button></table></main>
        <p hidden>A</p><p aria-hidden=true>B</p><p inert>C</p><details><summary>More</summary>D</details>
        <div style='height: 0; overflow: hidden'>E</div>"""
    shown = await show(agent, site, page)
    assert elements(shown) == [
        'heading "Ledger"',
        '"Two new entries"',
        'textbox "Payee": "Ada"',
        "listbox",
        ' option "Bob"',
        'combobox "Size": "L" (or "S")',
        "table",
        ' row "Bakery | 4.20"',
        '  button "Remove" [disabled]',
        'button "More" [collapsed]',
    ]
    assert elements(await snapshot(agent, ref=ref(shown, "Bakery")))[1:3] == [' cell "Bakery"', ' cell "4.20"']
    assert ref(await snapshot(agent), "Remove") == ref(shown, "Remove")


async def test_whatever_can_be_used_has_a_reference_and_a_name(agent, site):
    page = """<style>.fa::before {content: "\\f1f8"}</style><p>Read the <span id=terms>terms</span> first</p>
        <div contenteditable><p>Draft</p></div><button><i class='fa fa-trash'></i></button>
        <button data-tooltip=Pause>\ue001</button><label><input type=checkbox hidden checked> Gift</label>
        <svg height=60><g><rect id=shape width=90 height=40 /><text y=20 pointer-events=none>Pump</text></g></svg>
        <div id=host><span slot=word>Slotted</span></div>"""
    code = """host.attachShadow({mode: 'open'}).innerHTML = '<button><slot name=word></slot></button><u>Inner</u>';
        const named = {terms, shape, slotted: host.shadowRoot.firstChild, inner: host.shadowRoot.lastChild};
        for (const [name, each] of Object.entries(named)) each.addEventListener('click', () => hit(name))"""
    shown = await show(agent, site, page + js(code))
    usable = {'textbox: "Draft"', 'button "trash"', 'button "Pause"', 'checkbox "Gift" [checked]'}
    assert usable <= {line.strip() for line in elements(shown)}, shown
    for words in ('clickable "terms"', 'clickable "Pump"', 'button "Slotted"', 'clickable "Inner"'):
        await click(agent, shown, words)
    assert [site.hits[name] for name in ("terms", "shape", "slotted", "inner")] == [1, 1, 1, 1]


async def test_a_name_is_given_once_and_the_hidden_panel_of_another_tab_not_at_all(agent, site):
    page = """<div role=group aria-label=Save><button>Save</button></div><button><img alt=Python><p>Python</button>
        <div role=tabpanel aria-label=Other onclick=hit('other')
            style='position: absolute; inset: 0; background: white; content-visibility: hidden; opacity: 0'>A</div>"""
    shown = await show(agent, site, page)
    assert elements(shown) == ['button "Save"', 'button "Python"'] and "overlay" not in shown


async def test_the_first_snapshot_waits_for_a_splash_screen_to_go(site, tmp_path):
    site.page(lambda request: request.reply("", headers={"Content-Type": "text/javascript"}), "/app.js")
    start = "gate('start').then(() => sleep(500)).then(() => splash.outerHTML = '<button>Start</button>')"
    url = site.page("<script src=/app.js></script><p id=splash>Loading</p>" + PING + js(start))
    async with over_stdio(tmp_path, "serve", url, "--browse") as host:
        await host.call("ping")
        site.open_gate("start")
        assert elements(await snapshot(host)) == ['button "Start"']


async def test_a_code_editor_is_one_textbox_with_its_text(agent, site):
    page = """<div style='position: relative; height: 80px'><div style='height: 0; width: 3px; overflow: hidden; position: relative'>
        <textarea style='position: absolute'></textarea></div><div aria-hidden=true>return 1;</div></div>"""
    assert elements(await show(agent, site, page)) == ['textbox "editor": "return 1;"']


async def test_a_secret_is_in_no_name_or_value(agent, site):
    page = """<label><input type=radio> Card <input autocomplete=cc-number value=4111111111111111></label>
        <input type=password value=hunter2><p>You typed hunter2</p><input aria-label='API key' value=sk-12345>"""
    shown = await show(agent, site, page) + await snapshot(agent, find="card")
    assert "You typed" in shown and not re.search("4111|hunter2|sk-12345", shown)
    assert "Nothing that is shown" in await snapshot(agent, find="hunter")


@pytest.mark.parametrize(
    ("opens", "closes", "dialog"),
    [
        ("d.showModal()", "d.close()", "<dialog id=d>{}</dialog>"),
        ("d.hidden = false", "d.hidden = true", "<div id=d hidden role=dialog aria-modal=true>{}</div>"),
        (
            "d.hidden = false",
            "d.hidden = true",
            "<div id=d hidden><div style='position: fixed; inset: 0; background: #0008'></div><div style='position: fixed; top: 40%'>{}</div></div>",
        ),
    ],
    ids=["native", "aria", "overlay"],
)
async def test_a_dialog_hides_the_page_and_closing_it_does_not_repeat_the_page(agent, site, opens, closes, dialog):
    inside = f"Sure? <button onclick='{closes}'>No</button>"
    shown = await show(agent, site, f"<p>Behind</p><button onclick='{opens}'>Open</button>{dialog.format(inside)}")
    for _ in range(2):
        opened = await click(agent, shown, "Open")
        assert "Sure?" in opened and "Behind" not in opened + await snapshot(agent)
        closed = await click(agent, opened, 'button "No"')
        assert "has closed" in closed and not elements(closed), closed


async def test_a_fixed_background_hides_nothing_and_a_menu_comes_first(agent, site):
    page = """<div style='position: fixed; inset: 0; z-index: -1; background: #0002'></div><p>Front</p>
        <div style='height: 20px; overflow: auto'><p style='height: 90px'>Tall</div>
        <div role=menu style='position: absolute'><div role=menuitem>Cut</div></div>"""
    assert elements(await show(agent, site, page)) == [
        "menu",
        ' menuitem "Cut"',
        '"Front"',
        'group "Tall" [more below]',
    ]


async def test_an_acts_result_is_what_changed_with_the_pages_message_first(agent, site):
    page = """<p>Standing</p><p id=old>Old</p><input type=checkbox id=box aria-label=Done><p role=status id=says></p>
        <button onclick="old.remove(); box.checked = true; says.textContent = 'Saved'; this.textContent = 'Undo'">Do</button>"""
    shown = await show(agent, site, page)
    result = await click(agent, shown, '"Do"')
    assert elements(result) == ['status "Saved"', 'checkbox "Done" [checked]', 'button "Undo"']
    assert 'Gone: "Old"' in result and "Standing" not in result and ref(result, "Done") == ref(shown, "Done")
    assert "new webmcp_snapshot" in await click(agent, shown, '"Do"')


async def test_a_new_part_of_the_page_is_told_once(agent, site):
    page = "<button onclick='d.hidden = false'>More</button><div id=d hidden><p>North<p>East<p>South<p>West</div>"
    assert (await click(agent, await show(agent, site, page), "More")).count("South") == 1


ORDER = """<h1>Orders</h1><button onclick="box.hidden = false">New order</button><a href=/help>Help</a>
    <div id=box hidden><p>Say what you need<p><input aria-label=Article><input aria-label=Note><button disabled>Save</button>
    <p role=alert>Closed on Sundays</div>"""


async def test_find_on_a_navigation_or_an_act_shows_only_the_matches_and_any_new_alert(agent, site):
    shown = text(await agent.call("webmcp_navigate", {"url": site.page(ORDER + PING), "find": "new ORDER"}))
    assert elements(shown) == ['button "New order"']
    click = {"ref": ref(shown, "New order"), "action": "click"}
    shown = text(await agent.call("webmcp_act", click | {"find": "article|save|price"}))
    assert elements(shown) == ['alert "Closed on Sundays"', 'textbox "Article"', 'button "Save" [disabled]']
    assert 'has the text "price"' in shown
    assert elements(await snapshot(agent, find="note|help")) == ['link "Help" [url="/help"]', 'textbox "Note"']


async def test_find_gives_way_to_the_usual_view_if_nothing_matches_or_a_step_fails(agent, site):
    shown = text(await agent.call("webmcp_navigate", {"url": site.page(ORDER + PING), "find": "invoice"}))
    assert 'has the text "invoice"' in shown and 'heading "Orders"' in elements(shown)
    steps = [{"ref": ref(shown, "New order"), "action": "click"}, {"ref": ref(shown, "Help"), "action": "check"}]
    result = await agent.call("webmcp_act", {"steps": steps, "find": "save"})
    assert result.is_error and 'textbox "Note"' in elements(text(result))


async def test_a_shape_is_found_with_its_drawing(agent, site):
    drawing = "<svg width=300 height=300><g><rect width=80 height=30 onclick=0 /><text y=20>Pump</text></g></svg>"
    await show(agent, site, f"<p>Plant</p>{drawing}")
    assert elements(await snapshot(agent, find="pump")) == ["graphic", ' clickable "Pump"']


async def test_after_a_change_of_route_only_links_keep_their_references(agent, site):
    page = "<a href=#/one>One</a> <a href=#/two>Two</a><button onclick=hit('removed')>Remove</button>"
    shown = await show(agent, site, page)
    moved = await click(agent, shown, "Two")
    assert "#/two" in moved and elements(moved) == ['button "Remove"']
    assert "Not run" in await click(agent, shown, "Remove") and not site.hits["removed"]
    assert "#/one" in await click(agent, shown, "One")


async def test_a_long_table_is_searched_given_in_parts_and_followed_far_down(agent, site):
    code = "const ship = () => crates.rows[850].cells[1].textContent = 'Shipped'"
    assert len(await show(agent, site, LONG + js(code))) < 3500
    found = await snapshot(agent, find="crate 777")
    assert elements(found) == ["row", ' cell "Crate 777"', ' cell "777 kg"', ' button "Ship 777"']
    result = await click(agent, found, "Ship 777")
    assert 'row "Crate 850 | Shipped"' in result and len(result) < 400
    parts = [await snapshot(agent)]
    while more := re.search(r"pass offset (\d+)", parts[-1]):
        parts.append(await snapshot(agent, offset=int(more[1])))
    assert len(parts) > 1 and re.findall(r'"Ship (\d+)"', "".join(parts)) == [str(n) for n in range(900)]


async def test_frames_are_in_their_place_or_say_why_not(agent, site):
    agent.partner.page("<button onclick=hit('paid')>Pay</button>", "/pay")
    site.page("<p>Theirs", "/theirs")
    page = f"""<iframe src={agent.partner.other}/pay></iframe><iframe src={{other}}/theirs></iframe>
        <iframe loading=lazy style='margin-top: 9000px' src=/></iframe>"""
    await show(agent, site, page)
    shown = await snapshot(agent)
    assert "not allowed" in shown and "it has not loaded" in shown and "Theirs" not in shown
    await click(agent, shown, "Pay")
    assert agent.partner.hits["paid"] == 1


@pytest.mark.parametrize("way", ["address", "blob", "frame"])
async def test_a_pdf_gives_its_file(agent, site, way):
    url = site.page(lambda request: request.reply(PDF, headers={"Content-Type": "application/pdf"}), "/bill.pdf")
    if way == "blob":
        code = "fetch('/bill.pdf').then(r => r.blob()).then(file => window.open(window.URL.createObjectURL(file)))"
        shown = await show(agent, site, f'<button onclick="{code}">Bill</button>')
        result = await agent.call("webmcp_act", {"ref": ref(shown, "Bill"), "action": "click"})
    else:
        result = await agent.go(url if way == "address" else site.page(f"<iframe src={url}></iframe>{PING}"))
    links = [block for block in result.content if block.type == "resource_link"]
    assert [(each.mime_type, each.size) for each in links] == [("application/pdf", len(PDF))], text(result)
