"""A site that refuses with status 200, or behind a redirect, is no success."""

import pytest

from tests.support.host import text
from tests.support.site import PRELUDE, js

pytestmark = pytest.mark.anyio

FORM = "<form toolname=save tooldescription=S toolautosubmit method=post action={}><input name=who></form>"
TAKEN, BANNER = "<p class=alert-danger>Name is taken</p>", "<p class=alert-warning>Down on Sunday</p>"


def flashing(ledger, message):
    """A form whose reply is a redirect to itself, with the message shown once."""
    flashes = []

    def save(request, _):
        flashes.append(message)
        request.reply(status=303, headers={"Location": "form"})

    ledger.receive("save", save)
    page = BANNER + FORM.format("save")
    return ledger.page("form", lambda request: request.reply(PRELUDE + (flashes.pop() if flashes else "") + page))


async def test_an_error_after_a_redirect_is_no_success_the_second_time_either(host, ledger):
    await host.go(flashing(ledger, TAKEN))
    for _ in range(2):
        result = await host.call("save", {"who": "Al"})
        assert result.is_error and 'said: "Name is taken"' in text(result), text(result)


WARNINGS = {
    "bootstrap": "<p class='alert alert-warning' role=alert>Still in use</p>",
    "django": "<ul class=messagelist><li class=warning>Still in use</li></ul>",
    "rails": "<p class=flash-alert>Still in use</p>",
}


@pytest.mark.parametrize("style", WARNINGS)
async def test_a_new_warning_message_after_a_redirect_is_no_success(host, ledger, style):
    await host.go(flashing(ledger, WARNINGS[style] + "<p role=status>Synced just now</p>"))
    result = await host.call("save", {"who": "Al"})
    assert result.is_error and 'said: "Still in use",' in text(result) and "may have" in text(result), text(result)


@pytest.mark.parametrize("message", ["", "<p class=success>Saved</p><p class=warning>No mail was sent</p>"])
async def test_a_standing_banner_or_a_plain_caution_beside_a_success_is_no_refusal(host, ledger, message):
    await host.go(flashing(ledger, message))
    assert not (await host.call("save", {"who": "Al"})).is_error


def scripted(ledger, script, options=""):
    handler = f"event.preventDefault(); await fetch('save', {{method: 'POST', {options}}}); {script}"
    page = "<p class=success>Welcome</p><div id=out></div>" + FORM.format("save")
    return ledger.page("form", page + js(f"document.forms[0].onsubmit = async event => {{{handler}}}"))


async def test_an_error_that_a_script_shows_outside_the_form_is_no_success(host, ledger):
    await host.go(scripted(ledger, f"out.innerHTML = '{TAKEN}'"))
    assert (await host.call("save", {"who": "Al"})).is_error


async def test_a_redirect_that_the_page_does_not_follow_is_no_success(host, ledger):
    ledger.receive("save", lambda request, _: request.reply(status=302, headers={"Location": "login"}))
    await host.go(scripted(ledger, "out.textContent = 'Done'", "redirect: 'manual'"))
    result = await host.call("save", {"who": "Al"})
    assert result.is_error and "did not follow" in text(result), text(result)


async def test_polling_that_a_write_starts_does_not_hold_the_call(host, site, ledger):
    await host.go(scripted(ledger, "setInterval(() => fetch('/hit/status', {method: 'POST'}), 200)"))
    assert not (await host.call("save", {"who": "Al"})).is_error
    assert site.hits["status"] < 15
    await host.go(site.url)
