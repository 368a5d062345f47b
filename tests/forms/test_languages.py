"""Searches, sign-in forms and outcomes are known by markup, so they come out the same in any language."""

import json

import pytest

from tests.support.host import text, value
from tests.support.site import PRELUDE, js

pytestmark = pytest.mark.anyio

NOTE = (
    "<form id=note method=post><label>Titel <input name=title></label><button>Speichern</button></form><p id=out></p>"
)
PLAN = {"title": "Jahresplan"}
NOTHING, MAYBE = "Nothing was sent to the site.", "may have happened"
SAVE = "await fetch('/hit/save', {method: 'POST'});"
HTML = {"Content-Type": "text/html; charset=utf-8"}


def scripted(code, form=NOTE):
    return form + js(f"note.onsubmit = async event => {{event.preventDefault(); {code}}}")


def comes_back(reply):
    return lambda request: request.reply(PRELUDE + (reply if request.command == "POST" else NOTE), headers=HTML)


async def send(agent, url, arguments=PLAN):
    await agent.go(url)
    agent.answer = "accept"
    return await agent.call("form_note", arguments)


async def test_a_search_needs_a_mark_and_a_button_that_does_not_say_something_else(agent, site):
    words = ["Suchen", "Rechercher", "Szukaj", "Найти", "Ara", "Sök", "検索", "搜索", "검색", "بحث", "खोजें"]
    searches = [f"<input name=a><button>{word}</button>" for word in words] + [
        "<input type=search name=a><button>🔍</button>",
        "<input type=search name=a><button>商品を検索する</button>",
        "<input name=a placeholder='Buscar productos'>",
    ]
    others = [
        "<input name=q>",
        "<input name=search><button>Go</button>",
        "<input name=q><button>Löschen</button>",
        "<input type=search name=a><button>Invite</button>",
        "<input type=search name=a><button>Poista</button>",
        "<input type=search name=a><button title=Poista>🗑</button>",
        "<input type=search name=a><button>Suche speichern</button>",
        "<input type=search name=a><button>検索条件を保存</button>",
        "<input name=a><label><input type=checkbox name=b>Удалить все</label><button>Найти</button>",
    ]
    forms = searches + others
    await agent.go(site.page("".join(f"<form action=/x aria-label=N{n}>{each}</form>" for n, each in enumerate(forms))))
    tools = {int(tool.description.split('"')[1][1:]): tool for tool in (await agent.tools()).values()}
    assert [each for n, each in enumerate(forms) if tools[n].description.startswith("Searches")] == searches


async def test_only_a_password_field_that_can_be_seen_makes_a_sign_in_form(agent, site):
    hiding = {
        "tiny": "position: absolute; width: 1px; height: 1px; overflow: hidden",
        "away": "position: absolute; top: -2000px",
        "clear": "opacity: 0",
        "undrawn": "display: none",
        "seen": "",
    }
    form = "<form id={} method=post><div style='{}'><input type=password name=p></div><input name=a><button>OK</button></form>"
    first_steps = """<form method=post><input name=a autocomplete=username><button>Jatka</button></form>
        <form method=post><input name=a><button>ログイン</button></form>"""
    await agent.go(site.page("".join(form.format(*each) for each in hiding.items()) + first_steps))
    offered = {name: list(tool.input_schema["properties"]) for name, tool in (await agent.tools()).items()}
    assert offered == {f"form_{name}": ["a"] for name in hiding if name != "seen"}


async def test_a_call_has_to_choose_among_buttons_that_differ(agent, site):
    form = NOTE.replace("<button>", "<button name=status value=close>Schließen</button><button>")
    result = await send(agent, site.page(form))
    assert value(result).startswith("Not run") and "button" in value(result) and not agent.asked


TOAST = "const toast = document.body.appendChild(document.createElement('div')); toast.textContent = '{}';"
# The script, whether it is a success, what the page said, and what else the result says.
SCRIPTS = {
    "refused in plain text": ("out.textContent = 'Zu kurz'", False, "Zu kurz", NOTHING),
    "kept in the page": ("out.textContent = '追加: ' + note.title.value", True, "追加: Jahresplan", NOTHING),
    "cleared": ("note.reset(); out.textContent = 'Добавлено'", True, "Добавлено", NOTHING),
    "saved in place": (SAVE + "out.textContent = 'Gespeichert'", True, "Gespeichert", "-> 200"),
    "an alert": (SAVE + "out.role = 'alert'; out.textContent = 'Déjà pris'", False, "Déjà pris", MAYBE),
    "closed beside a warning": (
        SAVE + "note.remove(); out.className = 'warning'; out.textContent = 'Dosya değişti'",
        True,
        "Dosya değişti",
        "-> 200",
    ),
    "a toast that has gone": (
        TOAST.format("Elige uno") + "await sleep(50); toast.remove()",
        False,
        "Elige uno",
        NOTHING,
    ),
    "a second try": (
        "await fetch('/busy', {method: 'POST'}); await sleep(700); await fetch('/busy', {method: 'POST'}); out.textContent = 'Klaar'",
        True,
        "Klaar",
        "-> 429",
    ),
}


@pytest.mark.parametrize("case", SCRIPTS)
async def test_what_a_script_does_with_a_form_decides_and_its_words_come_first(agent, site, case):
    code, is_ok, said, more = SCRIPTS[case]
    statuses = iter([429, 201])
    site.page(lambda request: request.reply(status=next(statuses)), "/busy")
    result = await send(agent, site.page(scripted(code)))
    assert value(result).startswith(f'The page said: "{said}"\n') and more in value(result), text(result)
    assert bool(result.is_error) != is_ok, text(result)


async def test_a_form_that_comes_back_with_new_text_is_unknown_the_second_time_too(agent, site):
    await send(agent, site.page(comes_back("<p>Este título já existe.</p>" + NOTE)))
    result = await agent.call("form_note", PLAN)
    assert result.is_error and value(result).startswith('The page said: "Este título já existe."'), text(result)


async def test_a_fields_new_message_is_quoted_without_its_help_text(agent, site):
    def form(marks="", message=""):
        field = f"<input name=title aria-describedby='help why' {marks}><p id=help>Maks 20 znaków</p><p id=why>{message}</p>"
        return PRELUDE + NOTE.replace("<input name=title>", field)

    refused = form("aria-invalid=true value=Jahresplan", "Tytuł zajęty")
    result = await send(
        agent, site.page(lambda request: request.reply(refused if request.command == "POST" else form()))
    )
    assert result.is_error and "Field error: title: Tytuł zajęty\n" in text(result) and MAYBE not in text(result)


async def test_the_body_of_a_reply_can_show_a_refusal_or_a_session_that_has_ended(agent, site):
    errors = json.dumps({"data": None, "errors": [{"message": "権限がありません"}]})
    site.page(lambda request: request.reply(errors, headers={"Content-Type": "application/json"}), "/graphql")
    site.page("<form method=post><input name=a><input type=password name=b></form>", "/kirjaudu")
    site.page(lambda request: request.reply(status=303, headers={"Location": "/kirjaudu"}), "/expired")
    for path, expected in [("/graphql", "権限がありません"), ("/expired", "sign-in page")]:
        result = await send(agent, site.page(scripted(f"await fetch('{path}', {{method: 'POST'}}); note.reset()")))
        assert result.is_error and expected in value(result), text(result)


async def test_a_message_to_a_socket_that_has_closed_has_failed(agent, site):
    closed = js(
        "const socket = new WebSocket(location.origin.replace('http', 'ws')); socket.onclose = () => hit('closed')"
    )
    await agent.go(site.page(scripted("socket.send(note.title.value); note.reset()") + closed))
    await site.hit("closed")
    agent.answer = "accept"
    result = await agent.call("form_note", PLAN)
    assert result.is_error and "the socket had closed" in value(result) and MAYBE not in text(result), text(result)
