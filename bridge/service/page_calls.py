"""A call to a page's tool: resolve the name, check the arguments, apply policy, get approval, run it."""

import math
from dataclasses import replace

import anyio

from bridge.browser import Request, Superseded, Target
from bridge.core import arguments, limits, results, wording
from bridge.core.catalog import Entry, Sighting
from bridge.core.outcomes import Effects, Outcome, Refused
from bridge.core.policy import Verdict
from bridge.core.questions import Question
from bridge.core.results import Result
from bridge.core.schemas import Schema
from bridge.service.browsing import Browsing
from bridge.service.call import Call
from bridge.service.people import Approvals, People
from bridge.waiting import first, remaining

# Hosts give a call 60 s, whatever part of it goes to opening the browser.
_HOST_PATIENCE = 55.0
_RESOLVING = 20.0


class PageCalls:
    def __init__(self, browsing: Browsing, approvals: Approvals) -> None:
        self.browsing, self.approvals = browsing, approvals
        self.mirror, self.sites, self.settings = browsing.mirror, browsing.sites, browsing.settings

    async def run(self, call: Call) -> Result:
        began = anyio.current_time()
        # A tool that changes between our look and the page's is looked at again. Nothing has run by then.
        for _ in range(3):
            found = await self._resolve(call.name, began + _RESOLVING)
            if found is None:
                break
            entry, target = found
            try:
                outcome, effects = await self._attempt(call, entry, target, began)
            except Superseded:
                await target.withdrawn(0.3)
                if call.approved_by and call.approved_by != "waiver":
                    break
                continue
            result = results.render(outcome, effects)
            if isinstance(outcome, Refused):
                return result
            self.browsing.focus = target.tab
            hint = self.browsing.sign_in_hint(target.tab, effects.landing, result)
            return result.noting(wording.UNTRUSTED if entry.offer.tool.untrusted else "", hint)
        return await self._absent(call.name)

    async def _resolve(self, name: str, deadline: float) -> tuple[Entry, Target] | None:
        def find() -> tuple[Entry, Target] | None:
            entry = self.mirror.catalog.find(name)
            target = entry and self.sites.target(entry.offer)
            return (entry, target) if entry and target else None

        if (found := find()) is None:
            for site in self.sites.all:
                site.wake()

            async def appears() -> None:
                await self.mirror.signal.until(find, remaining(deadline))

            async def cannot_appear() -> None:
                own = [site for site in self.sites.all if name.startswith(site.plan.label)]
                await self.sites.settled(remaining(deadline), own)
                await self.sites.offers_reported()

            await first(appears, cannot_appear)
        elif found[1].leaving:
            await found[1].arrived(deadline)
        else:
            return found
        return find()

    async def _attempt(self, call: Call, entry: Entry, target: Target, began: float) -> tuple[Outcome, Effects]:
        tab, tool, timeout = target.tab, entry.offer.tool, self.settings.call_timeout
        assert isinstance(tool.schema, Schema)
        call.origin, call.page_name, call.secrets = tool.origin, tool.name, tool.schema.secrets
        verdict = entry.verdict  # `target` is this very definition, on the origin that it was judged for.
        if verdict.refuses or not tab.allowed:
            return Refused(wording.denied(entry.name, verdict is Verdict.NOT_READ_ONLY), "denied"), Effects()
        try:
            prepared = arguments.prepare(tool.schema, call.arguments)
            encoded = arguments.encode(prepared)
        except arguments.ArgumentError as error:
            return Refused(wording.bad_arguments(entry.name, str(error))), Effects()

        people = People(call, target, self.settings, self.approvals, verdict is Verdict.WAIVE)
        request = Request(call.id, tool, encoded, timeout, self.settings.person_timeout)
        deadline = min(anyio.current_time() + timeout, began + max(timeout, _HOST_PATIENCE))
        if verdict is Verdict.WAIVE:
            request = replace(request, approved=True)
            call.approved_by = "waiver" if tool.consequential or tool.kind == "manual_form" else ""
        elif verdict is Verdict.ASK:
            if len(encoded) > limits.QUESTION_CHARACTERS:
                return Refused(wording.TOO_LONG_TO_ASK), Effects()
            if (pinned := await target.pin()) is None:
                return Refused(wording.NOT_RESPONDING), Effects()
            held = [(name, value) for name, value in pinned.values if value and name not in prepared]
            shown = wording.approval_values(prepared, held)
            question = Question("approval", tool.origin, tool.name, tool.description, shown)
            answer = await first(lambda: people.ask(question), lambda: target.withdrawn(math.inf))
            if answer is None:
                return Refused(wording.REPLACED), Effects()
            if not answer.yes:
                return Refused(wording.declined(question, answer), "declined"), Effects()
            request = replace(request, registration=pinned.registration, approved=True)
            deadline = anyio.current_time() + timeout
        if refusal := self.browsing.record(call):
            return refusal, Effects()
        self.mirror.cause[tab] = entry.name
        try:
            return await target.invoke(request, people, deadline)
        finally:
            self.mirror.cause.pop(tab, None)

    async def _absent(self, name: str) -> Result:
        catalog = self.mirror.catalog
        now = list(catalog.offered)
        if catalog.find(name):
            text = wording.REPLACED
        elif name in catalog.unusable:
            text = wording.unusable(name, catalog.unusable[name])
        elif (entry := catalog.remembered.get(name)) and isinstance(where := entry.offer.place, Sighting):
            text = wording.elsewhere(name, where.url, where.after, now)
        else:
            text = wording.gone(name, now)
        return Result.of_text(text, "error").noting(*await self.browsing.troubles())
