"""Which calls are taken for the repeat of an earlier one."""

import pytest

from bridge.calls.call import Call
from bridge.calls.record import Details
from bridge.calls.request import Caller, CallRequest
from bridge.calls.undelivered import Undelivered
from bridge.outcomes.results import Result

pytestmark = pytest.mark.anyio

CALLER = Caller("tests", "tests")


def purchase(status="ok"):
    call = Call(CallRequest("default", CALLER, "buy", {"n": 1}), Details())
    call.begin()
    call.end(Result.of_text("order 7", status))
    return call


def original(undelivered):
    return undelivered.original([], "buy", {"n": 1}, CALLER)


async def test_a_broken_call_is_held_against_its_repeats_until_one_of_them_is_answered():
    undelivered, broken = Undelivered(), purchase("cancelled")
    broken.delivery.break_off()
    undelivered.keep(broken)
    assert original(undelivered) is original(undelivered) is broken
    undelivered.answered(purchase("unknown"))
    assert original(undelivered) is None


async def test_a_slow_call_whose_result_was_sent_runs_again_since_a_program_may_mean_that():
    undelivered, slow = Undelivered(), purchase()
    slow.delivery.collected = slow.delivery.may_be_unread = True
    undelivered.keep(slow)
    assert original(undelivered) is None and undelivered.reminders(CALLER)
