import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.outcomes.frameworks import CONFIRMATION, Htmx2, React, Turbo
from tests.support.host import over_stdio, text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

SEARCH = "<form role=search action=/found><input name=q></form>"


@pytest.fixture
def sent(site):
    """The method, path and fields of each form that reached the site."""
    requests = []

    def take(request):
        url, body = urlsplit(request.path), request.rfile.read(int(request.headers.get("Content-Length", 0)))
        requests.append((request.command, url.path, parse_qs(body.decode() or url.query)))
        request.reply("Taken")

    for path in ("/found", "/save", "/other"):
        site.page(take, path)
    return requests


def post(name, inside="<input name=note><button>Save</button>", more=""):
    return f"<form id={name} method=post action=/save {more}>{inside}</form>"


async def test_fields_are_described_by_their_labels_and_sent_after_a_yes(agent, site, sent, audit_log):
    fields = """<label>Your name: <input name=who required></label><input type=number name=n><input type=date name=day>
        <label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
        <input type=checkbox name=gift><input type=radio name=by value=air checked><input type=radio name=by value=sea>
        <input type=checkbox name=with value=milk checked><input type=checkbox name=with value=lemon>
        <input name=tag><input name=tag><input name="" aria-label=Filter><input name=trap hidden><button>Order</button>"""
    await agent.go(site.page("<h2>Order tea</h2>" + post("order", fields)))
    tool = (await agent.tools())["form_order"]
    described = tool.input_schema["properties"]
    assert all(words in tool.description for words in ('"Order tea"', '"Order"'))
    assert list(described) == ["who", "n", "day", "size", "gift", "by", "with", "tag", "filter"]
    assert [described[name]["description"] for name in ("who", "size")] == ["Your name", "Size. s = Small; l = Large"]

    for wrong, named in [({"day": "Monday"}, "day"), ({"trap": "x"}, "trap"), ({"size": "xl"}, "size")]:
        result = await agent.call("form_order", {"who": "Ada"} | wrong)
        assert result.is_error and named in text(result) and not agent.asked
    assert "declined" in text(await agent.call("form_order", {"who": "Eve", "day": "2030-01-02"})) and not sent

    agent.answer = "accept"
    given = {"who": "Ada", "n": 2, "size": "l", "gift": True, "by": "sea", "with": ["lemon"], "tag": ["a", "b"]}
    assert not (await agent.call("form_order", given)).is_error
    expected = {"who": ["Ada"], "n": ["2"], "size": ["l"], "gift": ["on"], "by": ["sea"], "with": ["lemon"]}
    assert sent == [("POST", "/save", expected | {"tag": ["a", "b"]})]
    await agent.go(site.page(post("long", "<input name=first><input name=last><button>Save</button>")))
    await agent.call("form_long", {"last": "z"})
    assert 'with the button "Save", last: "z", first: ""' in agent.asked[-1]
    assert json.loads(audit_log.read_text().splitlines()[-1])["source"] == "form"


async def test_only_a_search_of_this_site_runs_by_itself(agent, site, sent):
    others = """<form id=leave action=/logout><button>Log out</button></form>
        <form id=drop action=/other><input name=q><button>Delete</button></form>
        <form id=bulk action=/other><input name=q><select name=action><option>search<option>wipe</select></form>
        <form id=plain method=get action=/other><input name=amount><button>Go</button></form>
        <form id=chat><input name=query><button>Go</button></form>
        <form id=away role=search action={other}/found><input name=q></form>
        <form id=posted role=search method=post toolautosubmit><input name=q></form>"""
    await agent.go(site.page(SEARCH + others))
    for name in set(await agent.tools()) - {"form_search"}:
        assert "declined" in text(await agent.call(name))
    assert len(agent.asked) == 7 and not sent and not site.hits["/logout"]
    assert "Taken" in text(await agent.call("form_search", {"q": "tea"}))
    assert len(agent.asked) == 7 and sent == [("GET", "/found", {"q": ["tea"]})]


async def test_the_chosen_button_decides_what_is_asked_and_sent(agent, site, sent):
    page = site.page("""<form role=search action=/found><input name=q><button>Go</button>
        <button name=keep value=1 formmethod=post formaction=/other>Keep</button></form>""")
    await agent.go(page)
    assert "declined" in text(await agent.call("form_search", {"q": "a", "button": "Keep"}))
    assert 'with the button "Keep"' in agent.asked[0] and "POST /other" in agent.asked[0]
    await agent.call("form_search", {"q": "b"})
    await agent.go(page)
    agent.answer = "accept"
    await agent.call("form_search", {"q": "c", "button": "Keep"})
    assert sent == [("GET", "/found", {"q": ["b"]}), ("POST", "/other", {"q": ["c"], "keep": ["1"]})]
    assert len(agent.asked) == 2


async def test_a_form_that_changes_or_sends_itself_as_it_is_filled_does_not_get_out(agent, site, sent):
    turns = "<form role=search action=/found oninput=\"this.method = 'post'\"><input name=q></form>"
    eager = post("eager", "<input type=checkbox name=on onclick=this.form.submit()><button>Save</button>")
    await agent.go(site.page(turns + eager))
    assert "no longer a search" in text(await agent.call("form_search", {"q": "a"}))
    assert "declined" in text(await agent.call("form_eager", {"on": True}))
    assert not sent


async def test_a_rule_can_waive_a_form_or_ask_ahead_of_its_filling(agent, site, sent):
    page = site.page(
        post("waived") + post("guarded", "<input name=note><button>Save</button><button name=x value=1>Drop</button>")
    )
    await agent.go(page)
    await agent.call("form_waived", {"note": "a"})
    assert not agent.asked
    await agent.go(page)
    agent.answer = "accept"
    await agent.call("form_guarded", {"note": "b", "button": "Drop"})
    assert len(agent.asked) == 1 and '"Drop"' in agent.asked[0] and "with the button" not in agent.asked[0]
    assert [fields for *_, fields in sent] == [{"note": ["a"]}, {"note": ["b"], "x": ["1"]}]


async def test_forms_are_followed_as_they_come_and_go_and_some_are_never_offered(agent, site, sent):
    site.page(post("framed"), "/framed")
    never = """<form id=account><input name=user><input type=password name=p></form>
        <form action=/sessions><input name=email><button>Sign in</button></form>
        <iframe src={other}/framed allow=tools></iframe><iframe src=/framed sandbox=allow-scripts></iframe>"""
    script = f"""tool('more', () => {{
        later.hidden = false; first.remove();
        box.attachShadow({{mode: 'open'}}).innerHTML = {json.dumps(post("shadowed"))};
    }}); gate('last').then(() => later.style.display = 'none')"""
    page = post("first") + post("later", more="hidden") + "<div id=box></div><iframe src=/framed></iframe>"
    await agent.go(site.page(page + never + js(script)))
    await agent.until_tools("more", "form_first", "form_framed")
    result = text(await agent.call("more"))
    assert "form_later, form_shadowed" in result and "Tools gone: form_first" in result
    site.open_gate("last")
    await agent.until_tools("more", "form_shadowed", "form_framed")
    agent.answer = "accept"
    for name in ("form_framed", "form_shadowed"):
        assert not (await agent.call(name, {"note": name})).is_error
    assert [fields["note"] for *_, fields in sent] == [["form_framed"], ["form_shadowed"]]


async def test_a_sites_own_tools_keep_their_names_and_its_forms_are_not_touched(agent, site):
    own = "<form toolname=declared tooldescription=Own><input name=a><button>Go</button></form>"
    script = """tool('look', () => document.getElementById('mine').outerHTML);
        tool('claim', () => tool('form_mine', () => 'the site'))"""
    await agent.go(site.page(post("mine") + own + js(script)))
    await agent.until_tools("declared", "form_mine", "look", "claim")
    await agent.call("form_mine", {"note": "a"})
    assert "tool" not in value(await agent.call("look"))
    await agent.call("claim")
    await agent.until_tools("declared", "form_mine", "form_mine_2", "look", "claim")
    assert value(await agent.call("form_mine")) == "the site"


async def test_a_script_reads_unnamed_fields_and_a_draft_outlives_a_no(agent, site):
    form = """<form onsubmit="event.preventDefault(); hit('task-' + this[0].value); this.outerHTML += 'Added'">
        <input placeholder="New task"><button>Add</button></form>"""
    script = "document.forms[0][0].value = 'draft'; tool('look', () => document.forms[0][0].value)"
    await agent.go(site.page(form + js(script)))
    await agent.call("form_add", {"new_task": "no"})
    assert '"New task": "no"' in agent.asked[0] and value(await agent.call("look")) == "draft"
    agent.answer = "accept"
    for task in ("one", "two"):
        assert not (await agent.call("form_add", {"new_task": task})).is_error
    assert [name for name in site.hits if name.startswith("task-")] == ["task-one", "task-two"]


async def test_a_rows_form_keeps_its_name_and_a_long_table_is_cut_at_the_limit(agent, site):
    def table(numbers):
        row = "<li>Tea {0} <form method=post><input type=hidden name=id value={0}><button>Delete</button></form>"
        return site.page("".join(map(row.format, numbers)) + SEARCH)

    async def name_of_the_third():
        return next(name for name, tool in (await agent.tools()).items() if '"Tea 3 ' in tool.description)

    await agent.go(table(range(300)))
    tools, name = await agent.tools(), await name_of_the_third()
    assert len(tools) == 100 and "form_search" in tools
    assert "201 more forms than the limit" in text(await agent.call("webmcp_list_tools"))
    await agent.go(table([2, 3]))
    assert await name_of_the_third() == name


async def test_read_only_leaves_the_searches_and_no_form_is_remembered(home, site, sent):
    async with over_stdio(home, "serve", site.page(SEARCH + post("note")), "--forms", "--read-only") as host:
        assert set(await host.tools()) == {"form_search"}
        assert "read-only" in text(await host.call("form_note"))
        assert not (await host.call("form_search", {"q": "tea"})).is_error
        assert "last seen" not in text(await host.call("form_search"))
    assert sent == [("GET", "/found", {"q": ["tea"]})]


@pytest.mark.parametrize("framework", [Turbo, Htmx2, React])
async def test_a_framework_sends_the_form_once_and_only_after_a_yes(agent, site, framework):
    class Undeclared(framework):
        def document(self, body):
            return super().document(body).replace("toolname", "id").replace("tooldescription", "title")

    app = Undeclared(site, manual=True)
    await agent.go(app.url)
    await agent.until_tools("form_book")
    await agent.call("form_book", {"guest": "eve"})
    agent.answer = "accept"
    result = await agent.call("form_book", {"guest": "ann"})
    assert not result.is_error and CONFIRMATION in text(result), text(result)
    assert app.acted_on == [{"guest": "ann"}]


async def test_without_the_flag_a_page_with_forms_names_it(host, site):
    assert "--forms" in text(await host.go(site.page(SEARCH)))
    assert not await host.tools()


async def test_empty_cells_keep_their_columns_when_links_are_read(agent, site):
    rows = "<tr><td>a<td><td> <td> <a href=/x>b</a> <td><tr><td><td>c<td hidden>no<td><a href=/x>d</a><td><td>e"
    await agent.go(site.page(f"<table>{rows}</table>{SEARCH}"))
    plain, linked = [value(await agent.call("webmcp_read_page", {"links": links})) for links in (False, True)]
    assert "a\t\t\tb\t\n\tc\td\t\te" in plain
    assert linked.replace(f" <{site.url}/x>", "").rstrip() == plain.rstrip()


async def test_the_question_shows_what_a_call_unticks_or_removes(agent, site):
    fields = """<input type=checkbox name=active checked><input type=checkbox name=staff>
        <input type=checkbox name=with value=milk checked><input type=checkbox name=with value=lemon checked>
        <select multiple name=groups><option selected value=1>Admins</select><button>Save</button>"""
    await agent.go(site.page(post("user", fields)))
    await agent.call("form_user", {"active": False, "with": ["lemon"], "groups": []})
    for line in ("active: unticked", 'with: no longer "milk"', 'groups: no longer "Admins (1)"'):
        assert line in agent.asked[0]
    assert "staff" not in agent.asked[0]


@pytest.mark.parametrize(
    "card",
    [
        "<div>{0}<form method=post action=/save><button name=delete value={1}>Delete</button></form></div>",
        "<div><h3>{0}</h3><ul><li><form method=post><button formaction=/save?id={1}>Delete</button></form></ul></div>",
        "<div>{0}<form method=post><input type=hidden name=op value=x><button>Delete</button></form></div>",
    ],
)
async def test_a_cards_form_keeps_its_name_and_says_whose_it_is(agent, site, card):
    async def names(*people):
        await agent.go(site.page("".join(card.format(who, ord(who[0])) for who in people)))
        tools = await agent.tools()
        return {who: name for who in people for name, tool in tools.items() if f'row "{who}' in tool.description}

    before, after = await names("Ann", "Bob", "Cy"), await names("Bob", "Cy")
    assert len(set(before.values())) == 3 and after == {who: before[who] for who in ("Bob", "Cy")}
    await agent.call(after["Bob"])
    assert 'in the row "Bob Delete"' in agent.asked[0]
    assert await names("Cy") == {"Cy": "form_delete"}


async def test_twins_that_nothing_tells_apart_do_not_inherit_each_others_names(agent, site):
    twin = "<div>Draft<form method=post><button>Delete</button></form></div>"
    await agent.go(site.page(twin * 3))
    before = set(await agent.tools())
    await agent.go(site.page(twin * 2))
    assert len(before) == 3 and len(set(await agent.tools()) - before) == 2


async def test_a_button_in_each_row_of_one_form_is_chosen_and_shown_by_its_row(agent, site, sent):
    row = "<tr><td>{1}<td><button name=delete value={0}>Delete</button>"
    rows = "".join(row.format(*each) for each in enumerate(["Ann", "Bob", "Bob", "Cy"]))
    await agent.go(site.page(f"<form method=post action=/save><table>{rows}</table></form>"))
    labels = (await agent.tools())["form_delete"].input_schema["properties"]["button"]["enum"]
    assert labels == ["Delete (Ann)", "Delete (Bob, delete=1)", "Delete (Bob, delete=2)", "Delete (Cy)"]
    agent.answer = "accept"
    await agent.call("form_delete", {"button": "Delete (Cy)"})
    assert 'in the row "Cy Delete"' in agent.asked[0] and 'which sends "delete=3"' in agent.asked[0]
    assert sent == [("POST", "/save", {"delete": ["3"]})]


@pytest.mark.parametrize("button", ["<button type=button {}>Speichern</button>", "<a href=# {}>Save</a>"])
async def test_a_scripts_button_is_pressed_and_a_form_with_no_way_out_is_not_offered(agent, site, sent, button):
    saves = "fetch('/save', {method: 'POST', body: new URLSearchParams(new FormData(note))}); return false"
    form = "<form id=note><input name=n><button type=button>Cancel</button>" + button.format(f'onclick="{saves}"')
    stuck = (
        "<form id=stuck method=post><input name=a><input name=b></form><form><select name=c><option>d</select></form>"
    )
    search = SEARCH.replace("</form>", "<button type=button>X</button></form>")
    await agent.go(site.page(f"{form}</form>{stuck}{search}"))
    assert set(await agent.tools()) == {"form_note", "form_search"}
    assert "declined" in text(await agent.call("form_note", {"n": "no"})) and not sent
    agent.answer = "accept"
    assert not (await agent.call("form_note", {"n": "x"})).is_error
    assert "Taken" in text(await agent.call("form_search", {"q": "tea"})) and len(agent.asked) == 2
    assert sent == [("POST", "/save", {"n": ["x"]}), ("GET", "/found", {"q": ["tea"]})]


@pytest.mark.parametrize("style", ["", "hidden"])
async def test_a_form_with_only_a_file_field_is_sent_once_after_a_yes(agent, site, style):
    bodies = []

    def take(request):
        bodies.append(request.rfile.read(int(request.headers["Content-Length"])))
        request.reply("Taken")

    site.page(take, "/save")
    field = f"<label>Avatar <input type=file name=u {style} onchange=this.form.submit()></label>"
    await agent.go(site.page(post("avatar", field, "enctype=multipart/form-data")))
    assert "gave none" in text(await agent.call("form_avatar")) and not agent.asked
    assert "declined" in text(await agent.call("form_avatar", {"u": "a.txt"})) and not bodies
    agent.answer = "accept"
    assert not (await agent.call("form_avatar", {"u": "a.txt"})).is_error
    assert len(bodies) == 1 and b"A portrait" in bodies[0]


async def test_the_question_shows_fields_that_have_no_name_by_their_labels(agent, site):
    fields = "<input name=flag><input placeholder=Amount value=23.50><label>PIN <input value=4711></label>"
    await agent.go(site.page(f"<form method=post>{fields}<div contenteditable>Rye</div><button>Book</button></form>"))
    [name] = await agent.tools()
    await agent.call(name, {"flag": "!"})
    in_sight = "\n".join(agent.asked[0].splitlines()[:3])
    assert all(each in in_sight for each in ('flag: "!"', 'Amount: "23.50"', "PIN: (secret)", '"Rye"'))
