"""A call to a page's tool: resolve the name, check the arguments, apply policy, get approval, run it."""

from dataclasses import replace
from functools import partial
from typing import Literal

import anyio

from bridge.approvals import phrasing
from bridge.approvals.policy import Permission
from bridge.base import limits
from bridge.base.values import JsonObject
from bridge.base.waiting import first, remaining
from bridge.browser import Pin, Request, Superseded, Target
from bridge.calls.asking import People
from bridge.calls.call import Call
from bridge.catalog.catalog import Entry, Sighting
from bridge.catalog.schemas import arguments
from bridge.catalog.schemas.input import Schema
from bridge.catalog.tools import PageTool
from bridge.config.settings import Settings
from bridge.files import uploads
from bridge.outcomes import results, wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.judging import judge
from bridge.outcomes.results import Result
from bridge.outcomes.types import Refused
from bridge.workspace.browsing import Browsing

# Hosts give a call 60 s, whatever part of it goes to opening the browser.
_HOST_PATIENCE = 55.0
_RESOLVING = 20.0


class PageCalls:
    def __init__(self, browsing: Browsing) -> None:
        self.browsing = browsing
        self.live, self.sites = browsing.live, browsing.sites

    @property
    def settings(self) -> Settings:
        return self.browsing.settings

    async def run(self, call: Call) -> Result:
        began = anyio.current_time()
        # A caller that has yet to see a tab means the page that is there now, not one that a call ahead of it leads to.
        known, was_used = call.made_for, self.browsing.focus is not None
        call.made_for = {tab.position.seat: tab.position for tab in self.sites.tabs if tab.ready} | known
        # A tool that changes between our look and the page's is looked at again. Nothing has run by then.
        for _ in range(3):
            found = await self._resolve(call.name, began + _RESOLVING)
            if found is None:
                break
            entry, target = found
            tab, tool, position = target.tab, entry.offer.tool, target.tab.position
            try:
                facts = await self._attempt(call, entry, target, began)
            except Superseded:
                if call.approved_by and call.approved_by != "waiver":
                    break
                continue
            finally:
                self.browsing.uploads.release(call.id)
            if excuses := call.caller.excuses:
                facts.errors = [message for message in facts.errors if not await excuses(message)]
            outcome = judge(facts)
            result = results.render(outcome, facts.effects, tool.origin, facts.shown)
            # Only what the result names is news to the caller. A move in the meantime is for its next call to hear of.
            told = facts.effects.landing or facts.effects.route
            refused_here = isinstance(outcome, Refused) and position.url not in result.text
            call.seen = [tab.position] if told else [] if refused_here else [position]
            expected = known[position.seat].url if position.seat in known else tab.plan.url if was_used else ""
            if expected not in ("", position.url) and not isinstance(outcome, Refused):
                result = result.noting(wording.ran_elsewhere(position.url))
            if isinstance(outcome, Refused):
                return result
            self.browsing.focus = tab
            shown = None if facts.asked_password and not result.is_error else facts.shown
            hint = self.browsing.sign_in_hint(tab, facts.effects.landing or shown, result)
            chosen = uploads.notes(call.files, facts.choosers, has_folder=self.browsing.uploads.folder is not None)
            return result.noting(*chosen, wording.UNTRUSTED if tool.untrusted else "", hint)
        return await self._absent(call.name)

    async def _resolve(self, name: str, deadline: float) -> tuple[Entry, Target] | None:
        def find() -> tuple[Entry, Target] | None:
            entry = self.live.catalog.find(name)
            target = entry and self.sites.target(entry.offer)
            return (entry, target) if entry and target else None

        if (found := find()) is None:
            for site in self.sites.all:
                site.wake()

            async def appears() -> None:
                await self.live.signal.until(find, remaining(deadline))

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

    async def _attempt(self, call: Call, entry: Entry, target: Target, began: float) -> Facts:
        tab, tool, timeout = target.tab, entry.offer.tool, self.settings.call_timeout
        assert isinstance(tool.schema, Schema)
        call.origin, call.page_name, call.secrets = tool.origin, tool.name, tool.schema.secrets
        call.only_reads, call.shape, call.source = target.only_reads, entry.shape, tool.source
        verdict = entry.verdict  # `target` is this very definition, on the origin that it was judged for.
        call.has_lapsed = partial(self.browsing.has_lapsed, verdict, tab, tool, entry.name, entry.offer.page_origin)
        prefilled = await target.prefilled() if arguments.lack_a_field(tool.schema, call.arguments) else []
        if verdict.refuses or not tab.allowed:
            return _refused(wording.denied(entry.name, verdict is Permission.NOT_READ_ONLY), "denied")
        position = tab.position
        then = call.made_for.setdefault(position.seat, position)
        if position.was_driven_from(then) and not target.only_reads:
            return _refused(wording.driven_away(entry.name, then.url, tab.url))
        try:
            prepared, paths = uploads.named(tool, arguments.prepare(tool.schema, call.arguments, prefilled))
            encoded = arguments.encode(prepared)
            files = await self.browsing.uploads.take(call.id, paths)
        except arguments.ArgumentError as error:
            return _refused(wording.bad_arguments(entry.name, str(error)))
        if tab.position != position:
            raise Superseded
        call.files = [each.record for each in files]

        call.prepared = prepared if tool.kind == "script" else None
        waived = verdict is Permission.WAIVE
        people = self.browsing.people(call, tab, waived=waived)
        request = Request(
            call.id, encoded, timeout, self.settings.person_timeout, None, waived, target.only_reads, files
        )
        deadline = min(anyio.current_time() + timeout, began + max(timeout, _HOST_PATIENCE))
        if waived:
            call.approved_by = "waiver" if tool.consequential or tool.kind == "manual_form" else ""
        elif verdict is Permission.ASK:
            if len(encoded) > limits.QUESTION_CHARACTERS:
                return _refused(wording.TOO_LONG_TO_ASK)
            if isinstance(approved := await _approve(tool, uploads.shown(files) | prepared, target, people), Refused):
                return Facts(refusal=approved)
            request, deadline = replace(request, approved=approved), anyio.current_time() + timeout
        if refusal := self.browsing.record(call):
            return Facts(refusal=refusal)
        self.live.cause[tab], call.queued = entry.name, True
        try:
            return await target.invoke(replace(request, on_its_turn=call.take_its_turn), people, deadline)
        finally:
            self.live.cause.pop(tab, None)

    async def _absent(self, name: str) -> Result:
        catalog = self.live.catalog
        now = [entry.name for entry in catalog.listed]
        if catalog.find(name):
            text = wording.REPLACED
        elif name in catalog.unusable:
            text = wording.unusable(name, catalog.unusable[name])
        elif (entry := catalog.remembered.get(name)) and isinstance(where := entry.offer.place, Sighting):
            text = wording.elsewhere(name, where.way, now)
        else:
            text = wording.gone(name, now)
        return Result.of_text(text, "error").noting(*await self.browsing.troubles())


async def _approve(tool: PageTool, given: JsonObject, target: Target, people: People) -> Pin | Refused:
    if (pin := await target.pin(given)) is None:
        return Refused(wording.NOT_RESPONDING)
    if pin.stale:
        return Refused(wording.stale(pin.stale))
    question = phrasing.approval(tool, given, [(name, value) for name, value in pin.values if value], pin.page)
    answer = await first(lambda: people.ask(question), lambda: target.voided(pin))
    if answer is None:
        return Refused(wording.REPLACED)
    return pin if answer.yes else Refused(phrasing.refusal(question, answer), "declined")


def _refused(message: str, status: Literal["error", "denied"] = "error") -> Facts:
    return Facts(refusal=Refused(message, status))
