import re

import anyio
import pytest

from tests.saved.conftest import POST, Agent, Application, serve
from tests.support.host import run, text
from tests.support.site import js

pytestmark = pytest.mark.anyio

ADD = """<label>Payee <input id=payee></label><label>Amount <input id=amount type=number step=any></label>
<button onclick="post('/api/add', [payee.value, amount.value]).then(r => said.textContent = r.ok ? 'Booked' : '')">Save</button>
<p id=said role=status></p>""" + js(POST)
FORMS = """<table><tr><th>Name<th>Stock</tr>ROWS</table>"""
FORM_ROW = """<tr><td>{1}<td><form method=post action=/stock><input type=hidden name=id value={0}>
<input type=number name=count aria-label=Count><button>Set</button></form>"""


def stock(*rows):
    return FORMS.replace("ROWS", "".join(FORM_ROW.format(*each) for each in rows))


async def teach_adding(agent, name, page=ADD):
    await agent.host.go(agent.app.page(page, f"/{name}"))
    await agent.act('"Payee"', "type", "Florist")
    await agent.act('"Amount"', "type", "12.5")
    await agent.act('"Save"')
    await agent.save(name, {"payee": "Florist", "amount": 12.5})


async def test_a_job_becomes_one_short_call_with_one_question(agent):
    heard = agent.host.changes
    await teach_adding(agent, "add")
    assert agent.host.changes > heard
    assert "It sends POST /api/add" in agent.question
    assert 'Type "<payee>" into the field "Payee"' in agent.question

    done = await agent.call("add", payee="{amount} & <b>", amount=31.0)
    assert done == ("ok", 'The page said: "Booked"\nDone. Sent: POST /api/add -> 200')
    assert agent.app.writes == ['/api/add ["{amount} & <b>","31"]']
    assert len(agent.host.asked) == 1
    assert (agent.record["source"], agent.record["requests"]) == ("saved", ["POST /api/add -> 200"])

    agent.app.status = 422
    outcome, said = await agent.call("add", payee="Tailor", amount=1)
    assert (outcome, len(agent.app.writes)) == ("error", 2)
    assert re.search(r"step 4 of 4.*refused it with HTTP 422", said, re.DOTALL)

    agent.host.answer = "decline"
    assert (await agent.call("add", payee="Tailor", amount=1))[0] == "declined"
    assert "amount must be" in (await agent.call("add", payee="Tailor", amount="much"))[1]
    assert len(agent.app.writes) == 2


async def test_calls_take_turns_and_report_their_steps(agent):
    await teach_adding(
        agent,
        "turns",
        ADD.replace("post('/api/add', [payee.value, amount.value])", "slow()")
        + js("const slow = () => sleep(900).then(() => post('/api/add', [payee.value, amount.value]))"),
    )
    progress = []

    async def note(done, total, message):
        progress.append(message)

    async def add(payee):
        done = await agent.host.call("turns", {"payee": payee, "amount": 1}, progress_callback=note)
        assert not done.is_error, text(done)

    async with anyio.create_task_group() as calls:
        calls.start_soon(add, "One")
        calls.start_soon(add, "Two")
        await agent.app.hit("/turns", agent.app.hits["/turns"] + 1)
        await agent.host.go("/")
    assert sorted(agent.app.writes) == ['/api/add ["One","1"]', '/api/add ["Two","1"]']
    assert any(re.search(r"step \d of 4", each) for each in progress), progress


async def test_a_stopped_job_is_finished_by_hand_and_saved_again(agent):
    await teach_adding(agent, "mend")
    agent.app.page(ADD.replace(">Save<", ">Book<"), "/mend")
    outcome, said = await agent.call("mend", payee="Tailor", amount=7)
    assert (outcome, agent.app.writes) == ("error", [])
    assert re.search(r'step 4 of 4 \(Click the button "Save"\): the site has changed.*\nNothing was sent', said)

    await agent.act('"Book"')
    await agent.save("mend", {"payee": "Tailor", "amount": 7})
    assert agent.question.startswith("Replace the saved tool")
    assert (await agent.call("mend", payee="Baker", amount=2))[0] == "ok"
    assert agent.app.writes == ['/api/add ["Baker","2"]']


async def test_a_job_that_meets_a_sign_in_page_or_sends_nothing_says_so(agent):
    await teach_adding(agent, "lapsed")
    agent.app.page("<form method=post><input name=user><input type=password><button>Go</button></form>", "/lapsed")
    outcome, said = await agent.call("lapsed", payee="Tailor", amount=7)
    assert outcome == "error"
    assert "signed out" in said

    agent.app.page(re.sub('onclick=".*"', "onclick=\"said.textContent = 'Too much'\"", ADD), "/lapsed")
    outcome, said = await agent.call("lapsed", payee="Tailor", amount=7)
    assert outcome == "error"
    assert re.search('did not send POST /api/add.*"Too much"', said)


async def test_a_write_is_not_repeated_even_if_the_page_tries(agent):
    await teach_adding(agent, "once")
    agent.app.page(ADD.replace(".then(", ".then(() => post('/api/add')).then("), "/once")
    outcome, said = await agent.call("once", payee="Tailor", amount=7)
    assert (outcome, agent.app.writes) == ("unknown", ['/api/add ["Tailor","7"]']), said


async def test_every_kind_of_act_is_replayed(agent):
    page = """<select id=size aria-label=Size><option>Small<option>Large</select>
    <label><input type=checkbox id=urgent>Urgent</label><label><input type=checkbox id=agreed>Agreed</label>
    <div id=notes contenteditable aria-label=Notes style="min-height: 2em"></div><input type=file id=file aria-label=File>
    <ul><li draggable=true ondragstart="dragged = 'Pear'">Pear<li draggable=true ondragstart="dragged = 'Plum'">Plum</ul>
    <button ondragover="event.preventDefault()" ondrop="dropped = dragged">Basket</button>
    <iframe src=/framed></iframe>""" + js(f"""{POST} let dragged, dropped;
    const send = () => confirm(`Order ${{dropped}} for 12 coins?`) && post('/api/order',
        [size.value, urgent.checked, agreed.checked, notes.innerText.trim(), file.files[0].name, dropped])""")
    agent.app.page("<input aria-label=Send onkeydown=\"event.key === 'Enter' && parent.eval('send()')\">", "/framed")
    await agent.host.go(agent.app.page(page, "/order"))
    steps = [
        {"ref": await agent.ref('"Size"'), "action": "select", "text": "Large"},
        {"ref": await agent.ref('"Urgent"'), "action": "check"},
        {"ref": await agent.ref('"Agreed"'), "action": "click"},
        {"ref": await agent.ref('"Notes"'), "action": "type", "text": "Ring twice"},
        {"ref": await agent.ref('"File"'), "action": "upload", "text": "one.txt"},
        {"ref": await agent.ref('"Pear"'), "action": "drag", "to": await agent.ref('"Basket"')},
        {"ref": await agent.ref('"Send"'), "action": "click"},
        {"action": "press", "text": "Enter"},
    ]
    assert re.search(r"Job steps \d+ to \d+", text(await agent.host.call("webmcp_act", {"steps": steps})))
    await agent.save(
        "order", {"size": "Large", "urgent": True, "notes": "Ring twice", "file": "one.txt", "fruit": "Pear"}
    )

    agent.app.page(page.replace("id=urgent", "id=urgent checked").replace("id=agreed", "id=agreed checked"), "/order")
    outcome, said = await agent.call("order", size="Small", urgent=False, notes="Knock", file="two.txt", fruit="Plum")
    assert (outcome, agent.app.writes) == ("ok", ['/api/order ["Small",false,true,"Knock","two.txt","Plum"]']), said
    assert len(agent.host.asked) == 1


async def test_a_write_that_the_page_puts_off_belongs_to_its_step(agent):
    page = "<textarea aria-label=Note oninput='worker.postMessage(this.value)'></textarea>" + js(
        """const code = `let t; onmessage = ({data}) => { clearTimeout(t);
            t = setTimeout(() => fetch('${origin}/api/note', {method: 'POST', body: data}), 1500) }`;
        const worker = new Worker(URL.createObjectURL(new Blob([code])))"""
    )
    await agent.host.go(agent.app.page(page))
    await agent.act('"Note"', "type", "Milk")
    while not agent.app.writes:  # The next call brings its question.
        await agent.host.call("webmcp_snapshot")
    assert "It sends POST /api/note" in await agent.save("note", {"words": "Milk"})
    assert await agent.call("note", words="Eggs") == ("ok", "Done. Sent: POST /api/note -> 200")
    assert agent.app.writes == ["/api/note Eggs"]


async def test_rows_come_from_a_slow_list_of_cards_with_the_argument_in_the_url(agent):
    page = "<nav><ul><li><a href=/>Home</a><li><a href=/a>About</a></ul></nav><div id=list></div>" + js(
        """const q = new URLSearchParams(location.search).get('q');
        const all = [['Tea & milk', '2'], ['Tea cake', '3'], ['Jam', '4']].filter(([name]) => name.includes(q));
        fetch('/slow').then(() => list.innerHTML = all.map(([name, price]) => `<div class=card>
            ${price > 2 ? '<div class=badge>New</div>' : ''}<a href=/x>${name}</a><div class=price>${price}</div></div>`).join(''))"""
    )
    agent.app.page(lambda request: agent.app.wait(lambda: False, 0.8) or request.reply(), "/slow")
    await agent.host.go(agent.app.page(page, "/shop") + "?q=Tea")
    while "Tea cake" not in text(await agent.host.call("webmcp_snapshot")):
        pass
    await agent.save("find", {"words": "Tea"}, columns={"name": "Tea cake", "price": 3})
    assert await agent.rows("find", words="a") == [("Tea & milk", "2"), ("Tea cake", "3"), ("Jam", "4")]
    assert await agent.rows("find", words="& milk") == [("Tea & milk", "2")]
    assert await agent.rows("find", words="Zoo") == []
    assert "partial" not in agent.result.structured_content

    agent.app.page(page + "<a rel=next href=/shop?page=2>Next</a>", "/shop")
    await agent.rows("find", words="a")
    assert agent.result.structured_content["partial"]
    assert not agent.host.asked


async def test_a_record_that_the_site_redirects_from_is_not_replaced_by_another(agent):
    page = "<button onclick=\"post('/api' + location.pathname)\">Close</button>" + js(POST)
    await agent.host.go(agent.app.page(page, "/ticket/17"))
    await agent.act('"Close"')
    await agent.save("close", {"number": 17})
    agent.app.page(page, "/ticket/18")
    agent.app.redirect("/ticket/17", "/ticket/1")
    assert "no page for" in (await agent.call("close", number=1))[1]
    assert "HTTP 404" in (await agent.call("close", number=2))[1]
    assert (await agent.call("close", number=18))[0] == "ok"
    assert agent.app.writes == ["/api/ticket/18 {}"]


async def test_steps_are_numbered_and_a_failed_one_is_left_out(agent):
    first = re.search(r"Job step (\d+)", text(await agent.host.go(agent.app.page(ADD))))[1]
    assert (
        await agent.host.call("webmcp_act", {"ref": await agent.ref('"Save"'), "action": "type", "text": "x"})
    ).is_error
    assert f"Job step {int(first) + 1}." in await agent.act('"Payee"', "type", "Florist")
    await agent.host.go(agent.app.page(ADD))
    assert len(re.findall(r"^\d\. ", await agent.save("last"), re.MULTILINE)) == 1
    assert len(re.findall(r"^\d\. ", await agent.save("all", from_step=int(first)), re.MULTILINE)) == 3
    assert "has no step 9999" in (await agent.call("webmcp_save_tool", name="x", description="", from_step=9999))[1]


async def test_an_agent_cannot_save_its_way_past_a_rule_or_take_a_sites_name(agent):
    await agent.host.go(agent.app.page(ADD + js("tool('checkout', () => 1)")))
    await agent.act('"Save"')
    agent.host.asked.clear()
    for name, why in [
        ("checkout", "site has a tool"),
        ("banned", "deny"),
        ("free_money", "waivers"),
        ("webmcp_x", "own"),
    ]:
        outcome, said = await agent.call("webmcp_save_tool", name=name, description="")
        assert outcome in ("error", "denied")
        assert why in said
    assert not agent.host.asked
    await agent.save("trusted")
    assert "will run unasked" in agent.question
    assert ((await agent.call("trusted"))[0], agent.host.asked) == ("ok", [])


async def test_after_a_restart_with_no_flags_a_form_is_found_by_its_row(home):
    app = Application()
    async with serve(home, app, "--browse", "--forms") as host:
        host.answer, agent = "accept", Agent(host, app, home)
        await host.go(app.page(stock((1, "Tea"), (2, "Jam")), "/stock"))
        [form] = [name for name, tool in (await host.tools()).items() if "Jam" in tool.description]
        assert (await agent.call(form, count=5))[0] == "ok"
        await agent.save("set_stock", {"item": "Jam", "count": 5})
        await host.go("/stock")
        await agent.save("items", columns={"name": "Tea"})

    app.page(stock((7, "Jam tart"), (8, "Rice"), (9, "Jam")), "/stock")
    [file] = home.glob("saved-tools/*/*/set_stock.toml")
    async with serve(home, app) as host:
        host.answer, agent = "accept", Agent(host, app, home)
        outcome, said = await agent.call("set_stock", item="Rice", count=3)
        assert (outcome, app.writes, len(host.asked)) == ("ok", ["/stock id=8&count=3"], 1), said
        await host.go("/stock")
        await host.until_tools("set_stock", "items")

        whole = file.read_text()
        file.write_text(whole.replace("[[steps]]", "[[step]]"))
        assert await host.signal.until(lambda heard=host.changes: host.changes > heard, 30)
        assert re.search("set_stock.toml is not offered: .*step", text(await host.call("webmcp_list_tools")))
        assert await agent.rows("items") == [("Jam tart",), ("Rice",), ("Jam",)]
        file.write_text(whole)

    listed = run(home, "tools", app.url, "--read-only")
    assert ("items" in listed.stdout, "set_stock" in listed.stdout) == (True, False), listed.stderr
    assert "Jam tart" in run(home, "call", app.url, "items").stdout
    app.close()
