"""Putting a call's facts together: what the page told of it, and where the tab went."""

from dataclasses import replace
from typing import Literal

import anyio

from bridge.browser import timing
from bridge.browser.calls.ledger import Said
from bridge.browser.calls.line import Line
from bridge.browser.calls.request import Superseded
from bridge.browser.failures import best_effort
from bridge.browser.tabs import aftermath
from bridge.browser.tabs.traffic import Load
from bridge.core import limits, uploads, values, wording
from bridge.core.facts import Facts
from bridge.core.outcomes import Answered, Exchange, Failed, PageView, Refused, address

_CHROMIUM_FAILURE = "WebMCP tool execution failed: "
_BY_THE_PAGE = ("scriptInitiated", "anchorClick", "formSubmissionGet", "formSubmissionPost", "reload")


def drives(line: Line, url: str) -> bool:
    """Whether the call is what has just moved the tab to `url`, perhaps by way of redirects."""
    if line.tab.frames.main.document is line.watch.document:
        return _is_own(line, url)
    return bool(_own_documents(line))


def _is_own(line: Line, url: str) -> bool:
    """The witness knows, except of a navigation from another frame or from a task of unknown origin."""
    return line.ledger.claims.get(address(url), line.ledger.acted and not line.watch.crowded)


async def facts_of(line: Line, refusal: Refused | None, *, timed_out: bool) -> Facts:
    """Raises Superseded."""
    tab, document, ledger, watch = line.tab, line.document, line.ledger, line.watch
    if ledger.reply is None and document.lost:  # The reply may be right behind the news that the document has gone.
        await line.signal.until(lambda: ledger.reply, timing.NEXT_EVENT / 10)
    reply = None if timed_out else ledger.reply
    facts = Facts(line.tool.name, owes_answer=ledger.owes_answer, form=ledger.form, effects=watch.effects)
    facts.refusal = refusal or _refusal(line, timed_out=timed_out)
    facts.answer = await _answer(line, ledger.answer) if ledger.answer else None
    if reply is None:
        facts.loss = "frozen" if tab.ended == "frozen" else document.lost or "deadline"
    else:
        await tab.caught_up(document, reply.version)
        facts.changed, facts.unfinished = reply.changed, reply.unfinished
    watch.form = line.tool.name if ledger.form else ""
    await _follow(line, expects_download=bool(reply and reply.download))

    loads = _own_documents(line)
    facts.navigation = _navigation(line, loads)
    facts.changed = facts.changed or (watch.effects.route != "" and _is_own(line, watch.effects.route))
    facts.errors, facts.asked_password = ledger.errors, ledger.asked_password
    facts.choosers = ledger.choosers
    watch.effects.requests = [*ledger.requests.values(), *map(_exchange, loads), *_into_new_tabs(line, loads)]
    if ledger.form and not (facts.answer or facts.refusal or watch.effects.landing or document.lost):
        facts.shown = await tab.place(document=document, form=watch.form)
        facts.loss = facts.loss or tab.ended
    return facts


def _refusal(line: Line, *, timed_out: bool) -> Refused | None:
    said, ledger, lost = line.ledger.refusal, line.ledger, line.document.lost
    if said and said.kind in ("missing", "replaced", "moved"):
        if said.kind == "moved":
            line.document.href = said.text
            if not line.watch.crowded:  # The move was heard of during this call, but came before it.
                line.tab.position = replace(line.tab.position, last_drive=line.watch.last_drive)
        raise Superseded
    match said:
        case Said("stale", text):
            return Refused(wording.stale(text.split("\n")))
        case Said("rejected", text):
            return Refused(wording.form_rejected(text))
        case Said("not_started", text):
            return Refused(wording.not_started(text))
        case Said("reset"):
            return Refused(wording.FORM_RESET, "declined")
    # Only a manual form is sure not to have gone out by itself, and in a crash a hand's last click may be unreported.
    unsent = line.tool.kind == "manual_form" and not ledger.acted
    if unsent and (lost in ("navigated", "reloaded", "frame_removed") or (lost and not line.person.can_use_page)):
        return Refused(wording.MOVED)
    return Refused(f"Not run: {wording.NOT_RESPONDING}") if unsent and timed_out else None


async def _answer(line: Line, said: Said) -> Answered | Failed:
    kind, text = said.kind, said.text
    match kind:
        case "text" | "json" | "nothing":
            return Answered(text, kind)
        case "native":
            return Answered(text, "nothing" if text in ("", "undefined") else "json")
        case "masked":
            return Failed(await _logged_failure(line) or text)
        case "choosing":
            wrote = any(each.writes for each in line.ledger.requests.values())
            return Failed(f"{uploads.STILL_CHOOSING} {wording.CHECK}" if wrote else uploads.STILL_CHOOSING)
        case "unreadable":
            return Failed(wording.unreadable(text))
        case "oversize" if text.isdigit():
            return Failed(wording.oversize(int(text), limits.RESULT_CHARACTERS))
        case _:
            return Failed(text)


async def _logged_failure(line: Line) -> str:
    """Chromium masks what an unwrapped tool threw, but writes it to the page's console."""
    with best_effort(timing.CATCH_UP):
        for message in reversed(await line.tab.page.console_messages()):
            if message.text.startswith(_CHROMIUM_FAILURE):
                return values.well_formed(message.text.removeprefix(_CHROMIUM_FAILURE).removeprefix("Uncaught "))
    return ""


async def _follow(line: Line, *, expects_download: bool) -> None:
    """Waits for the navigations, tabs and downloads that have begun."""
    tab, watch, frame = line.tab, line.watch, line.frame
    deadline = max(line.deadline, anyio.current_time() + timing.CATCH_UP)

    def is_astir() -> bool:
        return line.document.lost is not None or aftermath.is_astir(tab, watch, frame)

    if expects_download:
        await aftermath.expect_download(tab, watch, deadline)
    if line.ledger.submissions:
        await line.signal.until(lambda: is_astir() or _own_documents(line) or tab.url != watch.url, timing.FIRST_SIGN)
    for load in _own_documents(line):
        if load.frame_id not in _own_frames(line):
            await aftermath.follow_target(tab, watch, load, deadline)
    if is_astir():
        await aftermath.follow(tab, watch, frame, line.document, deadline)
    elif tab.url != watch.url:
        watch.effects.route = tab.url


def _own_frames(line: Line) -> tuple[str, str]:
    return line.document.frame_id, line.watch.document.frame_id if line.watch.document else ""


def _own_documents(line: Line) -> list[Load]:
    """In the tool's frame or the top one, its navigation and whatever that went on to. Elsewhere, a form's target."""
    own: list[Load] = []
    leading: dict[str, bool] = {}
    for load in line.watch.loads:
        if not load.is_document:
            continue
        if load.frame_id in _own_frames(line):
            if leading.setdefault(load.frame_id, load.reason in _BY_THE_PAGE and _is_own(line, load.url)):
                own.append(load)
        elif any(address(each.url) == address(load.url) for each in line.ledger.submissions):
            own.append(load)
    # A navigation that another has replaced before its reply came says nothing, unless it carried a form.
    return [load for load in own if load is own[-1] or load.status or load.method != "GET"]


def _navigation(line: Line, loads: list[Load]) -> Literal["own", "reload", "other"] | None:
    if line.watch.effects.landing is None and line.document.lost not in ("navigated", "reloaded"):
        return None
    first = next((load for load in loads if load.frame_id in _own_frames(line)), None)
    if first is None or line.tab.ended:
        return "other"
    here = [url.partition("#")[0] for url in (line.watch.url, line.document.href)]
    return "reload" if first.url in here and not first.reason.startswith("form") else "own"


def _exchange(load: Load) -> Exchange:
    return Exchange(load.method, load.url, True, True, load.ended is not None, load.status, load.landed, load.failure)


def _into_new_tabs(line: Line, loads: list[Load]) -> list[Exchange]:
    """A form's request into a new tab is over before the bridge has hold of that, so its page has to tell."""
    seen = {address(load.url) for load in loads}
    unseen = [each for each in line.ledger.submissions if address(each.url) not in seen]
    return [
        replace(
            each, ended=True, status=place.status, landed="" if address(place.url) == address(each.url) else place.url
        )
        for each, place in zip(unseen, line.watch.effects.tabs, strict=False)
        if isinstance(place, PageView) and place.status
    ]
