"""The audit log names a person only when one said yes, and holds the values that were sent."""

import json

import pytest

from tests.support.host import over_stdio
from tests.support.site import js

pytestmark = pytest.mark.anyio

FORM = """<form toolname=pay tooldescription=Pay method=post action=save>
    <input name=amount><input name=to value=landlord><input type=password name=word>
    <input type=hidden name=fee value=2><button>Pay</button></form>"""
GIVEN = {"amount": "5", "word": "hunter2"}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("home") / "audit.jsonl"


@pytest.fixture(scope="module")
async def host(shared_site, log):
    async with over_stdio(log.parent, "serve", shared_site.url, "--audit-log", log, person=True) as host:
        yield host


@pytest.fixture
def pay(host, ledger, log):
    async def pay(page, answer):
        """Returns the call's last row."""
        await host.go(ledger.page("form", page))
        host.answer = answer
        await host.call("pay", GIVEN)
        assert "hunter2" not in log.read_text()
        row = json.loads(log.read_text().splitlines()[-1])
        assert (row["event"], row["tool"]) == ("end", "pay")
        return row

    return pay


async def test_sent_holds_what_went_out_with_the_pages_own_values_and_without_secrets(pay, ledger):
    row = await pay(FORM + js("document.forms[0].amount.onchange = e => e.target.value = '5.00'"), "accept")
    assert ledger.received == [{"amount": "5.00", "to": "landlord", "word": "hunter2", "fee": "2"}]
    assert row["sent"] == ledger.received[0] | {"word": "[redacted]"} and row["arguments"]["amount"] == "5"
    assert (row["outcome"], row["approved_by"]) == ("ok", "host")


async def test_after_a_no_nobody_has_approved_and_nothing_is_on_record_as_sent(pay):
    row = await pay(FORM + js("document.forms[0].onchange = e => e.currentTarget.requestSubmit()"), "decline")
    assert (row["outcome"], row["approved_by"]) == ("declined", None) and "sent" not in row


async def test_a_form_that_submits_itself_names_nobody(pay):
    row = await pay(FORM.replace("<form", "<form toolautosubmit"), "accept")
    assert (row["outcome"], row["approved_by"], row["sent"]["amount"]) == ("ok", None, "5")


async def test_a_submission_that_was_stopped_is_not_on_record_as_sent(pay, ledger):
    row = await pay(FORM + js("document.forms[0].onsubmit = e => {e.target.amount.value = 100}"), "accept")
    assert row["outcome"] == "error" and "sent" not in row and not ledger.arrivals


async def test_the_values_of_a_call_to_a_form_that_has_gone_are_redacted(host, pay, ledger):
    await host.go(ledger.page("before", FORM))
    row = await pay(js("tool('other', () => 1)"), "accept")
    assert row["outcome"] == "error" and row["arguments"] == {"amount": "[redacted]", "word": "[redacted]"}
