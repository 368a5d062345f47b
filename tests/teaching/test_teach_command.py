"""`tabbridge teach`, with a real window and a real terminal."""

import pytest

from bridge.cli.interview import chosen_in
from bridge.saved.shown_job import Value
from tests.support.desktop import close_window, command, eventually, focus
from tests.support.display import click_in_window, xdotool
from tests.support.host import run
from tests.support.terminal import in_a_terminal

pytestmark = pytest.mark.anyio

PAGE = """<input aria-label=Note style="width: 100%; height: 50vh" onclick="hit('focused')" oninput="hit('key')">
<button style="width: 100%; height: 45vh" onclick="confirm('Sure?') && fetch('/hit/saved', {method: 'POST'})">Save</button>"""


async def test_no_slip_at_a_prompt_loses_the_job(home, display, site):
    url = site.page(PAGE, "/notes")
    async with in_a_terminal(home, "teach", url, "add_note", DISPLAY=display) as terminal:
        await terminal.shows("Then press Enter here. ")
        await focus(display, "Test page")
        await eventually(lambda: click_in_window(display, "Test page", 300, 300) or site.hits["focused"])
        xdotool(display, "type", "Call Ada")
        await site.hit("key", 8)
        terminal.type("\n")
        assert '2. Type "Call Ada"' in await terminal.answer("Steps to leave out [none]: ", "more")

        await terminal.shows("Then press Enter here. ")
        click_in_window(display, "Test page", 300, -100)
        await eventually(lambda: xdotool(display, "key", "Return") or site.wait(lambda: site.hits["saved"], 1))
        await close_window(display)
        assert 'say yes to "Sure?". It sends POST /hit/saved' in await terminal.answer(
            "Steps to leave out [none]: ", "7"
        )
        assert "not one of the numbers" in await terminal.shows("Steps to leave out [none]: ")
        terminal.type("\x03")
        await terminal.answer("Ctrl-C again")
        await terminal.answer("Parameters [1]: ", "who:Bob")
        await terminal.answer("Description [Add note.]: ", "Adds a note.")
        assert "nowhere in the steps" in await terminal.answer("Steps to leave out [none]: ")
        await terminal.answer("Parameters [who:Bob]: ", "who:Ada")
        await terminal.answer("Description [Adds a note.]: ")
        assert 'Type "Call <who>"' in await terminal.answer("Save it? [y/n] ", "")
        await terminal.answer("Save it? [y/n] ", "y")
        await terminal.shows("""add_note '{"who":"Ada"}'""")
    assert terminal.process.returncode == 0
    assert "add_note(who: string)" in (await command(home, "saved", "show", "add_note")).stdout


async def test_the_address_bar_gives_a_step_and_only_two_interrupts_end_it(home, display, site):
    other = site.page(PAGE.replace("focused", "other"), "/other")
    async with in_a_terminal(home, "teach", site.page(PAGE, "/notes"), "add_note", DISPLAY=display) as terminal:
        await terminal.shows("Then press Enter here. ")
        terminal.type("\x03")
        await terminal.shows("Ctrl-C again")
        await focus(display, "Test page")
        await eventually(lambda: click_in_window(display, "Test page", 300, 300) or site.hits["focused"])
        xdotool(display, "type", "a")
        await site.hit("key")
        xdotool(display, "key", "ctrl+l")
        xdotool(display, "type", f"{other}\n")
        await eventually(lambda: click_in_window(display, "Test page", 300, 300) or site.hits["other"])
        terminal.type("\n")
        assert '"Note"\n  3. Go to "/other"\nTo do more' in await terminal.shows("Steps to leave out")
        terminal.type("\x03")
        await terminal.shows("Ctrl-C again")
        terminal.type("\x03")
        await terminal.shows("Nothing was saved.")
    assert terminal.process.returncode == 130 and not list(home.rglob("*.toml"))


async def test_what_stands_in_the_way_is_said_before_any_work(home, display, site):
    assert "cannot be a name" in run(home, "teach", site.url, "add note").stderr
    assert "terminal" in run(home, "teach", site.url, "add_note").stderr
    async with in_a_terminal(home, "teach", site.url, "add_note") as terminal:
        await terminal.shows("no display")
    assert terminal.process.returncode == 2


def test_an_answer_chooses_values_by_number_name_or_text():
    values = [Value("payee", "O'Neil", "step 2"), Value("amount", "12", "step 3")]
    assert chosen_in("1, sum=2", values) == {"payee": "O'Neil", "sum": "12"}
    assert chosen_in('amount city:"New York" who:O\'Neil', values) == {
        "amount": "12",
        "city": "New York",
        "who": "O'Neil",
    }
    assert chosen_in("None", values) == {}
    for slip in ("3", "0", "payee=x", "a=1 a=2", "2nd=1", 'city:"New'):
        with pytest.raises(ValueError):
            chosen_in(slip, values)
