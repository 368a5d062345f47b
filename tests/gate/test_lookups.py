"""What a form's lookups and late scripts make of the values that a person has approved."""

import pytest

from tests.gate.carriers import KEPT_NOTE, NEW
from tests.support.host import text

pytestmark = pytest.mark.anyio

WITH_FEE = KEPT_NOTE.replace("<button>", "<input type=hidden name=fee value=111><button>")


async def test_a_lookup_by_get_runs_before_the_question_which_shows_its_result(agent, record):
    script = "note.title.onchange = () => hit('lookup').then(() => note.fee.value = 777)"
    await agent.open(record, record.plain(WITH_FEE, script), "accept")
    await agent.call("note", NEW)
    (question,) = agent.asked
    assert "777" in question and [each.body for each in record.arrivals] == ["title=Plan&fee=777"]


@pytest.mark.parametrize("second", ["accept", "decline"])
async def test_a_lookup_by_post_waits_for_the_yes_and_the_form_that_it_changes_is_asked_again(agent, record, second):
    async def answer(_):
        return "accept" if len(agent.asked) == 1 else second

    script = "note.title.onchange = () => post('other', 'lookup').then(() => note.fee.value = 777)"
    await agent.open(record, record.plain(WITH_FEE, script), answer)
    result = await agent.call("note", NEW)
    before, after = agent.asked
    assert "111" in before and "777" in after and result.is_error == (second == "decline"), text(result)
    assert [each.body for each in record.arrivals] == ["lookup", *(["title=Plan&fee=777"] * (second == "accept"))]


async def test_the_approved_values_stay_in_the_form_until_a_late_send_has_read_them(agent, record):
    script = """note.onsubmit = e => {e.preventDefault(); document.body.append('Thanks')};
        gate('checked').then(() => post('form', note.title.value))"""
    await agent.open(record, record.plain(KEPT_NOTE, script), "accept")
    await agent.call("note", NEW)
    record.open_gate("checked")
    await record.has(1)
    assert [each.body for each in record.arrivals] == ["Plan"]


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        ("hit('lookup').then(() => waived.title.value = 'Untitled')", []),
        ("waived.title.value = ''", []),
        ("waived.title.value = waived.title.value.toUpperCase() + '.'", ["title=PLAN."]),
    ],
    ids=["by a lookup", "emptied", "only tidied"],
)
async def test_a_value_that_the_page_replaces_is_not_sent_even_under_a_waiver(agent, record, change, sent):
    form = "<form id=waived method=post action=/save/form><input name=title><button>Send</button></form>"
    await agent.open(record, record.plain(form, f"waived.title.onchange = () => {change}"))
    result = await agent.call("form_waived", NEW)
    assert [each.body for each in record.arrivals] == sent and bool(sent) != ("replaced" in text(result)), text(result)
