"""Which runs may be added to a suite."""

import pytest

from bridge.authoring.agent.steps import Step
from bridge.authoring.suites.returned import has_failed
from bridge.authoring.suites.saving import NotSaved, worth_saving
from bridge.outcomes.results import Result, render
from bridge.outcomes.types import Answered, DialogSeen, Effects


def step(name, status="ok", arguments=None, **more):
    return Step(name, arguments or {}, Result.of_text("", status), **more)


def answered(text, *dialogs):
    seen = [DialogSeen(kind, "Sure?", fate) for kind, fate in dialogs]
    return Step("add", {}, render(Answered(text, "json"), Effects(dialogs=seen)))


def test_a_failure_in_the_answer_can_be_made_good_and_a_yes_is_no_failure():
    steps = [answered('{"success": false}'), answered("1", ("alert", "dismissed"), ("confirm", "accepted"))]
    assert [has_failed(each) for each in worth_saving(steps)] == [True, False]


def test_looks_and_calls_that_never_ran_are_left_out():
    kept = [step("webmcp_navigate"), step("add", "error"), step("add", arguments={"session": "1", "password": ""})]
    assert worth_saving([step("invented", "error", ran=False), step("webmcp_read_page"), *kept]) == kept


@pytest.mark.parametrize(
    "steps",
    [
        [step("add", "error"), step("search")],
        [step("add"), step("add", "error")],
        [answered('{"success": false}')],
        [answered('"Error: sold out"')],
        [answered("1", ("confirm", "dismissed"))],
        [answered("1", ("confirm", "nobody"))],
        [answered("1", ("prompt", "accepted"))],
        [step("invented", "error", ran=False), step("webmcp_read_page")],
        *([step("pay", status), step("pay")] for status in ("unknown", "declined", "denied")),
    ],
)
def test_a_run_with_a_failure_that_stands_is_not_saved(steps):
    with pytest.raises(NotSaved, match="would not pass"):
        worth_saving(steps)


@pytest.mark.parametrize(
    "arguments",
    [
        {"word": "hush"},
        {"accounts": [{"newPassword": "hush"}]},
        {"account": '{"api-key": "hush"}'},
        {"url": "https://me:hush@example.com"},
    ],
)
def test_a_run_with_a_secret_is_not_saved(arguments):
    with pytest.raises(NotSaved, match="is a secret") as refused:
        worth_saving([step("enter", "error", arguments, ran=False, secrets={"word"}), step("enter")])
    assert "hush" not in str(refused.value)
