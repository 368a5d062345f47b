"""What is recorded of a person's input."""

import asyncio
import re

import pytest

from bridge.approvals.questions import Answer
from bridge.base.errors import BridgeError
from bridge.browser import timing
from bridge.calls.request import Caller
from bridge.saved import plain_words
from bridge.saved.recording import CannotSave
from tests.saved.pages import PICKER
from tests.support.desktop import eventually
from tests.support.site import js

pytestmark = pytest.mark.anyio

POST = js("const post = (path, body = '') => fetch('/hit/' + path, {method: 'POST', body});")


async def steps(teaching):
    """Without the first, which goes to the page, and without their numbers."""
    first, *rest = [line.partition(". ")[2] for line in (await teaching.review()).lines()]
    assert first == 'Go to "/job"'
    return rest


async def ready(teaching):
    """A hand is slower than a new page."""
    await teaching.tab.signal.until(lambda: teaching.tab.ready and not teaching.tab.frames.main.departure)


async def test_a_form_gives_one_step_for_each_fields_final_value(showing):
    form = """<form onsubmit="post('save'); this.reset(); return false">
        <label>Payee <input></label> <label>Kind <select><option>Food<option>Rent</select></label>
        <label>Note <textarea></textarea></label> <label>Day <input type=date></label>
        <label><input type=checkbox> Paid</label>
        <label><input type=radio name=by checked> Cash</label> <label><input type=radio name=by> Card</label>"""
    async with showing(POST + form + "<button>Save</button></form>") as (teaching, page):
        await page.get_by_label("Payee").click()
        await page.keyboard.type("Bakrey\b")
        for key in ("Tab", "ArrowDown", "Tab", "a", "Enter", "b", "Tab", *"01022024"):
            await page.keyboard.press(key)
        await page.get_by_label("Payee").dblclick()
        for key in ("ControlOrMeta+a", *"Bakeryy", "Backspace"):
            await page.keyboard.press(key)
        for _ in range(3):
            await page.get_by_text("Paid").click()
        await page.get_by_label("Cash").focus()
        await page.keyboard.press("ArrowDown")
        await eventually(lambda: "Card" in teaching.so_far().lines()[-1])
        await page.get_by_label("Payee").press("Enter")
        assert await steps(teaching) == [
            'Type "Bakery" into the field "Payee"',
            'Choose "Rent" from the field "Kind"',
            'Type "a↵b" into the field "Note"',
            'Type "2024-01-02" into the field "Day"',
            'Tick the tick box "Paid"',
            'Tick the option "Card"',
            'Press "Enter" on the field "Payee". It sends POST /hit/save',
        ]
        values = [(each.name, each.text) for each in teaching.so_far().values() if each.was_entered]
        assert values == [("payee", "Bakery"), ("kind", "Rent"), ("note", "a\nb"), ("day", "2024-01-02")]


async def test_a_target_is_described_as_it_was_before_the_gesture(showing):
    remove = "confirm('Remove ' + this.closest('tr').cells[0].innerText + '?') && (post('7/remove'), this.closest('tr').remove())"
    rows = "".join(f'<tr><td>{name}<td><button onclick="{remove}"><b>Remove</b></button>' for name in ("Tea", "Jam"))
    others = """<button onpointerdown="this.textContent = 'Gone'">Here</button> <p>Only words</p>
        <button disabled>Off</button> <div ondblclick="this.textContent = 'Open'">Folder</div>
        <div oncontextmenu="this.append('!'); return false">File</div>"""
    async with showing(f"{POST}<table><tr><th>Item<th>{rows}</table>{others}") as (teaching, page):
        for row, answer in enumerate(("dismiss", "accept")):
            teaching.tab.dialogs.used_by_operator(lambda dialog, answer=answer: dialog.close(f"{answer}ed"))
            await page.get_by_text("Remove").nth(row).click()
        await page.get_by_text("Here").click()
        await page.get_by_text("Only words").click()
        await page.get_by_text("Off").click(force=True)
        await page.get_by_text("Folder").dblclick()
        await page.get_by_text("File").click(button="right")
        assert await steps(teaching) == [
            'Click the button "Remove" in the row "Jam", and say yes to "Remove Jam?". It sends POST /hit/*/remove',
            'Click the button "Here"',
            'Double-click the element "Folder"',
            'Right-click the element "File"',
        ]
        job = await teaching.review()
        assert (job.values()[0].name, job.values()[0].text) == ("item", "Jam")
        assert job.tool("remove", "", {"item": "Jam"}).steps[1].target.within[0].columns == {"Item": "{item}"}


async def test_a_page_cannot_forge_a_step(showing):
    forger = js("""function forge() {
        for (const type of ['pointerdown', 'click', 'dblclick', 'keydown', 'beforeinput', 'input', 'change', 'paste'])
          for (const each of [buy, box, field]) each.dispatchEvent(new KeyboardEvent(type, {bubbles: true, key: 'Enter'}));
        box.click(); buy.click(); field.focus(); document.execCommand('insertText', false, 'forged');
        performance.dispatchEvent(new CustomEvent('tabbridge:fact', {detail: JSON.stringify(
          {call: 'teaching', fact: {type: 'taught', n: 9, action: 'click'}}) + '\\n'}));
        window.tellBridge?.('{"type": "taught", "n": 9, "action": "click"}')}""")
    content = "<button id=buy>Buy</button><input id=box type=checkbox><input id=field><a href=# onclick=forge()>Go</a>"
    async with showing(content + forger) as (teaching, page):
        await page.click("#field")
        await page.evaluate("forge()")
        await page.get_by_text("Go").click()
        assert "forged" in await page.input_value("#field")
        assert await steps(teaching) == ['Click the link "Go"']


async def test_the_pages_polling_is_left_out_and_its_autosave_is_not(showing, site):
    script = js("""let n = 0, dirty = false; setInterval(() => post('poll', ++n), 50);
        setInterval(() => dirty && (dirty = false, post('autosave', note.value)), 200)""")
    content = """<input id=note aria-label=Note oninput="dirty = true">
        <button onclick="setTimeout(() => post('first').then(() => post('second')), 300)">Save</button>"""
    async with showing(POST + content + script) as (teaching, page):
        await page.fill("#note", "Call Ada")
        await site.hit("autosave")
        await page.get_by_text("Save").click()
        await site.hit("second")
        assert await steps(teaching) == [
            'Type "Call Ada" into the field "Note". It sends POST /hit/autosave',
            'Click the button "Save". It sends POST /hit/first, POST /hit/second',
        ]
        assert site.hits["poll"] > 5


async def test_a_review_waits_for_a_write_that_the_last_click_has_put_off(showing):
    async with showing(POST + "<button onclick=\"setTimeout(post, 200, 'later')\">Save</button>") as (teaching, page):
        await page.get_by_text("Save").click()
        assert await steps(teaching) == ['Click the button "Save". It sends POST /hit/later']


async def test_an_address_that_the_person_entered_is_a_step_and_one_that_a_click_led_to_is_not(showing, site):
    site.page("<form method=post action=/sent><button>Send</button></form>", "/linked")
    site.redirect("/after", "/sent")
    site.page("<button onclick=\"history.pushState(0, '', '/route')\">Route</button>", "/after")
    site.page("<a href=/popup target=_blank>Open</a>", "/orders/42")
    site.page("<button>Inside</button>", "/popup")
    async with showing("<a href=/linked>Next</a>") as (teaching, page):
        for name, path in (("Next", "/linked"), ("Send", "/after"), ("Route", "/route")):
            await page.get_by_text(name).click()
            await page.wait_for_url(site.url + path)
            await ready(teaching)
        await page.goto(site.url + "/linked")
        await page.goto(site.url + "/orders/42?view=full")
        await ready(teaching)
        async with page.expect_popup() as opened:
            await page.get_by_text("Open").click()
        await eventually(lambda: len(teaching.site.tabs) == 2 and teaching.site.tabs[1].ready)
        await (await opened.value).get_by_text("Inside").click()
        assert await steps(teaching) == [
            'Click the link "Next"',
            'Click the button "Send". It sends POST /sent',
            'Click the button "Route"',
            'Go to "/orders/42?view=full"',
            'Click the link "Open"',
            'Click the button "Inside"',
        ]
        assert {"42", "full"} <= {each.text for each in teaching.so_far().values()}
        await (await opened.value).close()


async def test_going_back_is_a_step_only_by_the_browsers_button_and_never_to_a_clicked_record(showing, site):
    site.page("<a href=#edit>Edit</a> <button onclick=history.back()>Close</button>", "/records/5")
    async with showing("<a href=/records/5>Open</a>") as (teaching, page):
        for name, path in (
            ("Open", "/records/5"),
            ("Edit", "/records/5#edit"),
            ("Close", "/records/5"),
            ("Edit", "/records/5#edit"),
        ):
            await page.get_by_text(name).click()
            await page.wait_for_url(site.url + path)
            await ready(teaching)
        await page.go_back()
        *clicks, back = await steps(teaching)
        assert [each.split('"')[1] for each in clicks] == ["Open", "Edit", "Close", "Edit"]
        assert "cannot be saved" in back and "another record" in back
        await page.go_back()
        assert (await steps(teaching))[4:] == ['Go to "/job"']


async def test_signing_in_is_no_part_of_the_job(showing, site):
    site.page(
        "<form method=post action=/code><input name=user aria-label=User><input type=password aria-label=Password>"
        "<button>Sign in</button></form>",
        "/login",
    )
    site.page("<form method=post action=/checked><input aria-label=Code><button>Verify</button></form>", "/code")
    site.redirect("/home", "/checked")
    site.page("<button>Work</button>", "/home")
    async with showing("<a href=/login>Account</a>") as (teaching, page):
        for fields, button, path in (
            ({}, "Account", "/login"),
            ({"User": "ada", "Password": "hunter2"}, "Sign in", "/code"),
            ({"Code": "246810"}, "Verify", "/home"),
        ):
            for label, text in fields.items():
                await page.get_by_label(label).press_sequentially(text)
            await page.get_by_text(button).click()
            await page.wait_for_url(site.url + path)
            await ready(teaching)
        await page.get_by_text("Work").click()
        job = await teaching.review()
        assert job.lines() == ['1. Go to "/home"', '2. Click the button "Work"']
        assert "signed in" in job.notes[0]
        assert not re.search("hunter|246810", repr([each.step for each in teaching._recording._noted.values()]))


async def test_a_secret_in_the_job_is_a_parameter_and_a_password_cannot_be_saved(showing):
    content = """<input aria-label="API key"> <input type=password autocomplete=new-password aria-label=New>
        <div id=host></div>""" + js("host.attachShadow({mode: 'closed'}).innerHTML = '<input style=width:100%>'")
    async with showing(content) as (teaching, page):
        await page.get_by_label("API key").press_sequentially("sk-hidden")
        await page.get_by_label("New").press_sequentially("hidden")
        await page.click("#host")
        await page.keyboard.type("hidden")
        job = await teaching.review()
        assert [each.action for each in job.steps] == ["go", "type", "type", "type"]
        assert "hidden" not in repr(job) and job.values() == []
        with pytest.raises(CannotSave, match="step 3: passwords are never recorded"):
            job.tool("set_key", "", {})
        tool = job.tool("set_key", "", {}, without={3, 4})
        assert tool.parameters["api_key"].secret and tool.steps[1].text == "{api_key}"


async def test_editors_keys_and_suggestions(showing):
    content = """<div contenteditable aria-label=Body></div>
        <textarea aria-label=Chat onkeydown="if (event.key == 'Enter') { post('say'); this.value = ''; return false }"></textarea>
        <input aria-label=City onkeydown="if (event.key == 'ArrowDown') this.setAttribute('aria-activedescendant', 'oslo')">
        <ul role=listbox><li role=option id=oslo>Oslo<li role=option>Osaka</ul><p id=said></p>"""
    shortcut = js("onkeydown = ({key, target}) => { if (key == 'n' && target == document.body) said.append('new') }")
    async with showing(POST + content + shortcut) as (teaching, page):
        for key in ("n", "PageDown"):
            await page.keyboard.press(key)
        await page.get_by_label("Body").press_sequentially("one\ntwo", delay=60)
        await page.get_by_label("Chat").press_sequentially("Hello\n")
        await page.get_by_label("City").press_sequentially("Os")
        for key in ("ArrowDown", "Enter"):
            await page.keyboard.press(key)
        assert await steps(teaching) == [
            'Press "n" on the page',
            'Type "one↵two" into the field "Body"',
            'Type "Hello" into the field "Chat"',
            'Press "Enter" on the field "Chat". It sends POST /hit/say',
            'Type "Os" into the field "City"',
            'Click the option "Oslo"',
        ]


async def test_enter_on_a_suggestion_that_is_then_sent_is_saved_as_that_very_option(showing):
    async with showing(PICKER) as (teaching, page):
        await page.get_by_text("Ada Lee").click()
        await page.get_by_role("searchbox").press_sequentially("Bo\n")
        await page.get_by_text("Save").click()
        tool = (await teaching.review()).tool("assign", "", {"owner": "Bo"})
        assert plain_words.steps(tool)[2:4] == [
            '3. Type "<owner>" into the field "Find"',
            '4. Click the option "<owner>"',
        ]


async def test_drags_uploads_and_frames(showing, site, tmp_path):
    site.page("<button>Framed</button>", "/framed")
    content = """<div draggable=true>Card</div>
        <section aria-label=Done style=height:80px ondragover="return false" ondrop="post('move')"></section>
        <p>Some words to select</p>
        <button onclick=chooser.click()>Attach</button><input id=chooser type=file hidden>
        <iframe id=own src=/framed></iframe><iframe id=other src={other}/framed></iframe>"""
    (receipt := tmp_path / "receipt.txt").write_text("paid")
    async with showing(POST + content) as (teaching, page):
        await page.get_by_text("Card").drag_to(page.get_by_label("Done"))
        words = page.get_by_text("Some words")
        await words.drag_to(words, source_position={"x": 2, "y": 8}, target_position={"x": 90, "y": 8})
        async with page.expect_file_chooser() as chooser:
            await page.get_by_text("Attach").click()
        await (await chooser.value).set_files(receipt)
        for frame in ("#own", "#other"):
            await page.frame_locator(frame).get_by_text("Framed").click()
        *saved, elsewhere = await steps(teaching)
        assert saved == [
            'Drag the element "Card" onto the element "Done". It sends POST /hit/move',
            'Upload "receipt.txt" to the button "Attach"',
            'Click the button "Framed" in the frame "/framed"',
        ]
        assert "not allowed" in elsewhere and "Framed" not in elsewhere


async def test_what_shows_only_under_the_pointer_is_pointed_at_first(showing):
    style = "<style>.menu ul, td button {display: none} .menu { &:hover ul {display: block} } tr:hover button {display: inline}</style>"
    rows = "".join(f"<tr><td>{name}<td><button>Edit</button>" for name in ("Tea", "Jam"))
    async with showing(
        f"{style}<table>{rows}</table><div class=menu><b>More</b><ul><li><a href=#>Export</a></ul></div>"
    ) as (teaching, page):
        for shown, hidden in (("Jam", page.get_by_text("Edit").last), ("More", page.get_by_text("Export"))):
            await page.get_by_text(shown).hover()
            await hidden.click()
        assert await steps(teaching) == [
            'Point at the row in the row "Jam"',
            'Click the button "Edit" in the row "Jam"',
            'Point at the element "More"',
            'Click the link "Export"',
        ]


async def test_an_attempt_that_the_site_refused_is_left_out(showing, site):
    site.page(lambda request: request.reply(status=200 if "12" in request.path else 422), "/pay")
    content = (
        """<input id=sum aria-label=Sum><button onclick="fetch('/pay?' + sum.value, {method: 'POST'})">Pay</button>"""
    )
    async with showing(content) as (teaching, page):
        for text in ("twelve", "12"):
            await page.fill("#sum", text)
            async with page.expect_response("**/pay?*"):
                await page.get_by_text("Pay").click()
        assert await steps(teaching) == ['Type "12" into the field "Sum"', 'Click the button "Pay". It sends POST /pay']


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("webmcp_act", {"action": "press", "text": "Enter"}), ("webmcp_navigate", {"url": "/hit/x"})],
)
async def test_an_agents_step_does_not_pass_for_the_persons(showing, bridge, tool, arguments):
    async with showing("<button autofocus>Pay</button>") as (teaching, _):
        call = bridge.begin(tool, arguments, Caller("tests", None))
        assert (await call.finished(None)).status == "ok"
        [step] = await steps(teaching)
        assert "an agent did it" in step


async def test_a_shown_job_is_a_tool_at_once_and_acts_on_the_row_that_it_is_given(showing, bridge, site):
    rows = "".join(
        f"<tr><td>{name}<td><button onclick=\"post('{n}/remove')\">Remove</button>"
        for n, name in enumerate(("Tea", "Jam"))
    )
    style = "<style>button {visibility: hidden} tr:hover button {visibility: visible}</style>"
    async with showing(f"{POST}{style}<table><tr><th>Item<th>{rows}</table>") as (teaching, page):
        await page.get_by_text("Tea").hover()
        await page.get_by_text("Remove").first.click()
        await teaching.finish((await teaching.review()).tool("remove_item", "", {"item": "Tea"}))
    assert bridge.live.catalog.find("remove_item")

    async def yes(_):
        return Answer(True, "terminal")

    result = await bridge.begin("remove_item", {"item": "Jam"}, Caller("tests", None, can_elicit=True)).finished(yes)
    assert (result.status, site.hits["0/remove"], site.hits["1/remove"]) == ("ok", 1, 1), result.text


async def test_there_is_one_teaching_at_a_time_and_none_records_after_its_end(showing, bridge):
    async with showing("<button>Go</button>") as (teaching, page):
        with pytest.raises(BridgeError, match="already"):
            await bridge.teach()
    await page.get_by_text("Go").click()
    assert bridge.teaching is None and await steps(teaching) == []


async def test_a_job_that_is_ended_while_its_last_page_loads_offers_that_pages_columns(showing, site):
    rows = "<table><tr><th>Item<tr><td>Tea<tr><td>Jam</table>"
    slow = site.page("<script src=/gate/rest></script>" + rows)
    async with showing(f"<a href={slow}>Stock</a>") as (teaching, page):
        await page.get_by_text("Stock").click(no_wait_after=True)
        await site.hit("/gate/rest")
        asyncio.get_running_loop().call_later(timing.CATCH_UP + 1, site.open_gate, "rest")
        assert [each.text for each in (await teaching.review()).row_values()] == ["Tea"]
