"""The operator's adapters in one tab: putting them ahead of its documents, and hearing of their faults.

They go on the tab's own CDP sessions and not on its context, which other principals and other copies may share.
"""

from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

import anyio
from anyio.abc import TaskGroup
from playwright.async_api import CDPSession, Error

from bridge.adapters.adapter import Adapter
from bridge.approvals.policy import Policy, SitePermissions
from bridge.base.log import log
from bridge.base.note_mark import defused
from bridge.browser import timing
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frames
from bridge.browser.tabs.plan import Plan
from bridge.outcomes.types import AdapterFault
from bridge.page import adapter_script, scripts

_MOST_LOGGED = 200


class Adapters:
    def __init__(self, plan: Plan, permissions: SitePermissions, frames: Frames, tasks: TaskGroup) -> None:
        self._plan, self._permissions, self._frames, self._tasks = plan, permissions, frames, tasks
        self._installed: WeakKeyDictionary[CDPSession, dict[str, str]] = WeakKeyDictionary()
        """Chromium's identifier for each script."""
        self._reviewed: object = None
        self._turns: WeakKeyDictionary[CDPSession, anyio.Lock] = WeakKeyDictionary()
        """One lock for each session, so that a frame that is too busy to answer does not hold up the others."""
        self._syntax: dict[Adapter, AdapterFault | None] = {}
        self._followed: WeakSet[Document] = WeakSet()
        self._logged: set[tuple[str, AdapterFault]] = set()

    def at(self, url: str) -> list[Adapter]:
        return [adapter for adapter in self._all if adapter.is_for(url) and self._policy.allows(url)]

    async def prepare(self, session: CDPSession) -> None:
        self._installed[session] = {}
        await self._install(session)

    def review(self) -> None:
        """Call when a document, an adapter or the allowed origins may have changed."""
        if not (self._installed and (self._all or self._reviewed)):
            return
        if (wanted := (self._all, self._policy)) != self._reviewed:
            self._reviewed = wanted
            self._tasks.start_soon(self._install_everywhere)
        for document in self._frames.documents():
            if document.version and document not in self._followed and self.at(document.href):
                self._followed.add(document)
                self._tasks.start_soon(self._follow, document)

    async def catch_up(self) -> None:
        """Returns once the adapters are installed in the current documents."""
        with anyio.move_on_after(timing.WORK):
            await self._install_everywhere()

    async def faults(self) -> tuple[AdapterFault, ...]:
        """The adapters' faults in the documents that the tab holds now."""
        found: list[AdapterFault | None] = []
        for document in self._frames.documents():
            if document.version and (adapters := self.at(document.href)):
                found += map(self._syntax.get, adapters)
                found += self._parse(await document.try_ask(timing.REPLY, "adapterFaults") or [], document)
        return tuple(dict.fromkeys(filter(None, found)))

    @property
    def _all(self) -> tuple[Adapter, ...]:
        return self._plan.adapters.current if self._plan.adapters else ()

    @property
    def _policy(self) -> Policy:
        policy = self._permissions.policy
        return replace(policy, allowed_origins=policy.allowed_origins - self._permissions.shared.on_trial)

    async def _install_everywhere(self) -> None:
        async def install(session: CDPSession) -> None:
            try:
                await self._install(session)
            except Error:  # Its frame has gone.
                self._installed.pop(session, None)

        async with anyio.create_task_group() as everywhere:
            for session in list(self._installed):
                everywhere.start_soon(install, session)

    async def _install(self, session: CDPSession, *, again: bool = False) -> None:
        """With `again`, installed scripts are run once more. An adapter still starts only once in each document."""
        if not (self._all or self._installed.get(session)):
            return
        async with self._turns.setdefault(session, anyio.Lock()):
            installed, adapters = self._installed.get(session, {}), self._all
            self._syntax = {adapter: await self._check(adapter, session) for adapter in adapters}
            policy = self._policy
            # CDP does not order the scripts of different sessions, so the shim is added to this one too.
            wanted = [scripts.IN_THE_PAGE] if adapters else []
            wanted += [adapter_script.script(each, policy, compiles=not self._syntax[each]) for each in adapters]
            # Playwright's own `evaluate` would hand the source to the page's `eval`, which a page can replace.
            for script in (each for each in wanted if again or each not in installed):
                request, earlier = {"source": script, "runImmediately": True}, installed.get(script)
                installed[script] = (await session.send("Page.addScriptToEvaluateOnNewDocument", request))["identifier"]
                if earlier:
                    await session.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": earlier})
            for script in installed.keys() - wanted:
                await session.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": installed.pop(script)})

    async def _check(self, adapter: Adapter, session: CDPSession) -> AdapterFault | None:
        if adapter in self._syntax:
            return self._syntax[adapter]
        request = {"expression": adapter_script.syntax_check(adapter), "silent": True}
        try:
            reply = await session.send("Runtime.evaluate", request)
        except Error:  # A navigation has taken the document away, as it does in a popup that has just opened.
            await anyio.sleep(timing.NEXT_EVENT)
            reply = await session.send("Runtime.evaluate", request)
        if not (details := reply.get("exceptionDetails")):
            return None
        line, last = details["lineNumber"] + 1, adapter.source.rstrip().count("\n") + 1
        message = details["exception"]["description"].partition("\n")[0]
        if line > last:  # The parser has run into what we put around the script.
            line, message = last, "SyntaxError: a bracket, a comment or a template is not closed, or closed twice"
        return self._log(adapter, AdapterFault(adapter.path.name, line, message))

    async def _follow(self, document: Document) -> None:
        with suppress(Error):
            # Chromium runs no scripts ahead of a document that takes over the window of a blank one.
            if await document.ask("lacksAdapters"):
                await self._install(document.session, again=True)
            while not document.lost:
                self._parse(await document.ask("nextAdapterFaults"), document)
                await anyio.sleep(timing.NEXT_EVENT)

    def _parse(self, told: list[tuple[str, int, str]], document: Document) -> list[AdapterFault]:
        ours = {adapter.slot: adapter for adapter in self.at(document.href)}
        return [
            self._log(ours[slot], AdapterFault(ours[slot].path.name, line, defused(message)))
            for slot, line, message in told
            if slot in ours
        ]

    def _log(self, adapter: Adapter, fault: AdapterFault) -> AdapterFault:
        if (adapter.version, fault) not in self._logged and len(self._logged) < _MOST_LOGGED:
            self._logged.add((adapter.version, fault))
            log.error("adapter failed", file=str(adapter.path), line=fault.line or None, error=fault.message)
        return fault
