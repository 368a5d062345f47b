"""Which calls are taken for the repeat of an earlier one."""

import pytest

from bridge.calls.call import Call, Caller
from bridge.calls.undelivered import Undelivered
from bridge.outcomes.results import Result

pytestmark = pytest.mark.anyio

CALLER = Caller("tests", "tests")


def purchase(status="ok"):
    call = Call("default", CALLER, "buy", {"n": 1}, lambda _: None)
    call.reached_page = True
    call.end(Result.of_text("order 7", status))
    return call


def original(unheard):
    return unheard.original([], "buy", {"n": 1}, CALLER)


async def test_a_broken_call_is_held_against_its_repeats_until_one_of_them_is_answered():
    unheard, broken = Undelivered(), purchase("cancelled")
    broken.break_off()
    unheard.keep(broken)
    assert original(unheard) is original(unheard) is broken
    unheard.answered(purchase("unknown"))
    assert original(unheard) is None


async def test_a_slow_call_whose_result_was_sent_runs_again_since_a_program_may_mean_that():
    unheard, slow = Undelivered(), purchase()
    slow.collected = slow.doubted = True
    unheard.keep(slow)
    assert original(unheard) is None and unheard.reminders(CALLER)
