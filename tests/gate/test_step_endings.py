"""What becomes of a write that is still held when its call ends. A page cannot be made to hit that moment."""

import anyio
import pytest

from bridge.approvals.gate import Clearance
from bridge.approvals.guarded_openings import GuardedOpening
from bridge.approvals.standing_yeses import StandingYes
from bridge.approvals.writes import Write
from bridge.browser.network.gate import Gate, SiteNow
from bridge.browser.network.step import Purpose
from bridge.browser.network.transit import Fate

pytestmark = pytest.mark.anyio

SHOP = "https://shop.example"


@pytest.mark.parametrize(("has_waited", "fate"), [(True, Fate.HELD), (False, Fate.REFUSED)])
async def test_a_late_write_goes_to_the_next_act_unless_its_call_was_cut_short(has_waited, fate):
    opening = GuardedOpening(StandingYes(SHOP, "default", "shop"), set())
    gate = Gate(SiteNow(lambda: SHOP, lambda: False, lambda _: False), opening)
    gate.guard_until_closed()
    began = anyio.current_time()
    with gate.step(Purpose.ACT, Clearance.NONE) as step:
        step.has_waited = has_waited
        draft = gate._take_in(Write("POST", f"{SHOP}/draft", b"Plan"), None, [step], is_taught=False)
    assert draft.fate is fate
    with gate.step(Purpose.ACT, Clearance.NONE) as later:
        gate.adopt(later, began)
        assert later.unanswered == [draft] * has_waited
