"""Calls whose outcome may not have reached their caller: reminding it of them, and not running them twice."""

from collections.abc import Hashable, Iterable

import anyio

from bridge.base.values import JsonObject, dumps, shorten
from bridge.calls.call import Call, Caller
from bridge.outcomes import wording

SHORTEST_PATIENCE = 5.0
"""openai-agents gives up on a request after this long, and does not say so."""
REPEATED = (
    "This repeats an earlier call that you had no result for, so it was not run again: this is that call's result. "
    "To do it a second time, call it again."
)
_REPEAT_WITHIN = 120.0
_KEPT, _REMINDERS = 64, 5


class Undelivered:
    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    @property
    def calls(self) -> Iterable[Call]:
        return self._calls.values()

    def keep(self, call: Call) -> None:
        self._calls = {each.id: each for each in (*self.calls, call) if not each.heard}
        if len(self._calls) > _KEPT:
            del self._calls[next(iter(self._calls))]

    def forget(self, key: Hashable) -> None:
        self._calls = {each.id: each for each in self.calls if each.caller.key != key}

    def original(self, running: Iterable[Call], name: str, given: JsonObject, caller: Caller) -> Call | None:
        """The call that this one only repeats, because its caller has had no result for that."""
        now = anyio.current_time()
        for call in (*running, *self.calls):
            if call.caller.key != caller.key or call.only_reads:
                continue
            # An agent makes no new call while it still waits for a result, unless it made the two together.
            deserted = caller.is_known and call.result is None and call.attended_for > SHORTEST_PATIENCE
            call.doubted |= deserted
            broke = call.broke_off is not None and now - call.broke_off < _REPEAT_WITHIN and not call.heard
            harmless = call.scope.cancel_called and not call.reached_page
            owed = caller.is_known and call.put_off and not (call.collected or call.reminded)
            if (deserted or broke or owed) and not harmless and (call.name, call.arguments) == (name, given):
                call.repeated = True
                if broke:
                    self.keep(call)
                return call
        return None

    def answered(self, repeat: Call) -> None:
        """Only now may the same call run: the stream of a repeat can break too."""
        for call in self.calls:
            same = (call.caller.key, call.name, call.arguments) == (repeat.caller.key, repeat.name, repeat.arguments)
            if call.repeated and same:
                call.broke_off = None

    def reminders(self, caller: Caller) -> list[str]:
        """Each is given once."""
        ended = [call for call in self.calls if call.result and caller.is_known and call.caller.key == caller.key]
        owed = [call for call in ended if not (call.heard or call.reminded or call.attendants)][:_REMINDERS]
        for call in owed:
            call.reminded = True
        return [_reminder(call) for call in owed]


def not_again(call: Call) -> str:
    """For the repeat of a call that was cancelled by the breaking of its stream, or may be another client's."""
    return (
        f"{shorten(call.name, 130)} was not run again: the same call had begun, and was cut off when its connection "
        f"broke. {wording.CHECK} The next such call will run."
    )


def _reminder(call: Call) -> str:
    assert call.result is not None
    missed = "in case its result came too late for you" if call.collected else "and you did not collect its result"
    return (
        f"Your earlier call to {shorten(call.name, 130)} has ended, {missed}. Its outcome: {call.result.status}. It "
        f'said {dumps(shorten(call.result.text, 300))}. For all of it, call webmcp_wait with {{"call": "{call.id}"}}.'
    )
