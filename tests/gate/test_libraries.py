"""Fields that save themselves, as Turbo, htmx, React and Vue really send them."""

import pytest

from tests.outcomes.frameworks import Htmx2, Htmx4, React, Turbo, Vue
from tests.outcomes.recording_site import DEBOUNCE_MS
from tests.support.host import text, value

pytestmark = pytest.mark.anyio

GUEST = {"guest": "ann"}
each_library = pytest.mark.parametrize("library", [Turbo, Htmx2, Htmx4, React, Vue])


@each_library
@pytest.mark.parametrize("delay", [0, DEBOUNCE_MS], ids=["at once", "debounced"])
async def test_a_filled_form_sends_nothing_after_a_no_and_books_once_after_a_yes(agent, record, library, delay):
    app = library(record, manual=True, saves_after=delay)
    await agent.open(record, app.url, app.person(yes=False, slow=True), reports_ready=False)
    result = await agent.call("book", GUEST)
    await app.let_timers_run()
    assert not app.arrivals and len(agent.asked) == 1 and value(result).startswith("Not run"), text(result)
    agent.host.answer = app.person(yes=True)
    result = await agent.call("book", GUEST)
    assert all(each.after_yes and each.values == GUEST for each in app.arrivals), (app.arrivals, text(result))
    assert app.acted_on == [GUEST] and len(agent.asked) == 2 and not result.is_error, text(result)


@each_library
async def test_browsing_asks_at_the_click_that_books_and_not_before(agent, record, library):
    app = library(record)
    await agent.open(record, app.url, app.person(yes=False), reports_ready=False)
    await agent.act("Guest", "type", "ann")
    assert not agent.asked
    assert (await agent.act("Book")).is_error and not app.arrivals
    agent.host.answer = app.person(yes=True)
    result = await agent.act("Book")
    assert app.acted_on == [GUEST] and len(agent.asked) == 2 and not result.is_error, text(result)
