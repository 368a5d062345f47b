"""Calls whose result may not have reached their caller: reminding it of them, and not running them twice."""

from collections.abc import Hashable, Iterable

import anyio

from bridge.base.values import JsonObject, dumps, shorten
from bridge.calls.call import Call
from bridge.calls.request import Caller, CallRequest
from bridge.outcomes import wording

SHORTEST_PATIENCE = 5.0
"""openai-agents gives up on a request after this long, and does not say so."""
_REPEAT_WITHIN = 120.0
_KEPT, _REMINDERS = 64, 5


class Undelivered:
    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    @property
    def calls(self) -> Iterable[Call]:
        return self._calls.values()

    def keep(self, call: Call) -> None:
        self._calls = {each.id: each for each in (*self.calls, call) if not each.delivery.is_delivered}
        if len(self._calls) > _KEPT:
            del self._calls[next(iter(self._calls))]

    def note_end(self, call: Call) -> None:
        """Keeps a call that has just ended, if its caller may miss the result."""
        delivery = call.delivery
        is_late = call.request.caller.may_give_up and delivery.awaited_for > SHORTEST_PATIENCE
        delivery.may_be_unread |= is_late and not call.record.details.only_reads
        may_be_missed = not call.scope.cancel_called and (call.involved_person or delivery.may_be_unread)
        if delivery.broke_off is not None or may_be_missed:
            self.keep(call)

    def forget(self, key: Hashable) -> None:
        self._calls = {each.id: each for each in self.calls if each.request.caller.key != key}

    def original(self, running: Iterable[Call], name: str, given: JsonObject, caller: Caller) -> Call | None:
        """The call that this one only repeats, because its caller has had no result for that."""
        now = anyio.current_time()
        for call in (*running, *self.calls):
            request, delivery = call.request, call.delivery
            if request.caller.key != caller.key or call.record.details.only_reads:
                continue
            # An agent makes no new call while it still waits for a result, unless it made the two together.
            given_up = caller.is_known and call.result is None and delivery.awaited_for > SHORTEST_PATIENCE
            delivery.may_be_unread |= given_up
            broke = delivery.broke_off is not None and now - delivery.broke_off < _REPEAT_WITHIN
            broke = broke and not delivery.is_delivered
            harmless = call.scope.cancel_called and not call.record.reached_page
            owed = caller.is_known and delivery.told_to_wait and not (delivery.collected or delivery.reminded)
            if (given_up or broke or owed) and not harmless and (request.name, request.arguments) == (name, given):
                delivery.repeated = True
                if broke:
                    self.keep(call)
                return call
        return None

    def answered(self, repeat: Call) -> None:
        """Only now may the same call run again, since the stream of a repeat can break too."""
        for call in self.calls:
            if call.delivery.repeated and _identity(call.request) == _identity(repeat.request):
                call.delivery.broke_off = None

    def reminders(self, caller: Caller) -> list[str]:
        """Each is given once."""
        ended = [
            each for each in self.calls if each.result and caller.is_known and each.request.caller.key == caller.key
        ]
        owed = [
            each
            for each in ended
            if not (each.delivery.is_delivered or each.delivery.reminded or each.delivery.is_awaited)
        ][:_REMINDERS]
        for call in owed:
            call.delivery.reminded = True
        return [_reminder(call) for call in owed]


def not_again(call: Call) -> str:
    """For the repeat of a call that was cancelled by the breaking of its stream, or may be another client's."""
    return (
        f"{shorten(call.request.name, 130)} was not run again: the same call had begun, and was cut off when its "
        f"connection broke. {wording.CHECK} The next such call will run."
    )


def _identity(request: CallRequest) -> tuple[Hashable, str, JsonObject]:
    return request.caller.key, request.name, request.arguments


def _reminder(call: Call) -> str:
    assert call.result is not None
    collected = call.delivery.collected
    missed = "in case its result came too late for you" if collected else "and you did not collect its result"
    return (
        f"Your earlier call to {shorten(call.request.name, 130)} has ended, {missed}. Its outcome: "
        f"{call.result.status}. It said {dumps(shorten(call.result.text, 300))}. For all of it, call webmcp_wait with "
        f'{{"call": "{call.id}"}}.'
    )
