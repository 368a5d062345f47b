"""Which calls are taken for the repeat of an earlier one."""

import pytest

from bridge.core.results import Result
from bridge.service.call import Call, Caller
from bridge.service.unheard import Unheard

pytestmark = pytest.mark.anyio

CALLER = Caller("tests", "tests")


def purchase(status="ok"):
    call = Call("default", CALLER, "buy", {"n": 1}, lambda _: None)
    call.reached_page = True
    call.end(Result.of_text("order 7", status))
    return call


def original(unheard):
    return unheard.original([], "buy", {"n": 1}, CALLER)


def after_a_late_result(call):
    call.collected = call.doubted = True
    (unheard := Unheard()).keep(call)
    return unheard


async def test_a_broken_call_is_held_against_its_repeats_until_one_of_them_is_answered():
    unheard, broken = Unheard(), purchase("cancelled")
    broken.break_off()
    unheard.keep(broken)
    assert original(unheard) is original(unheard) is broken
    unheard.answered(purchase("unknown"))
    assert original(unheard) is None


async def test_a_late_result_stands_for_a_repeat_until_its_caller_is_reminded_of_it():
    unheard = after_a_late_result(late := purchase())
    assert original(unheard) is late
    assert unheard.reminders(CALLER) and original(unheard) is None


async def test_a_call_that_was_declined_or_is_long_past_can_be_made_again():
    (old := purchase()).began -= 121
    assert not any(original(after_a_late_result(call)) for call in (old, purchase("declined")))
