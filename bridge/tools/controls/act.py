"""`webmcp_act`. It takes the steps of a page's tool: resolve, policy, approval, record, invoke, verdict."""

from functools import partial
from typing import get_args

import anyio

from bridge.approvals import phrasing
from bridge.approvals.policy import Permission
from bridge.base import origins
from bridge.base.waiting import first
from bridge.browser import Control, Request
from bridge.browser.controls import acts
from bridge.browser.controls.acts import Act, Aim, FormRules
from bridge.calls.call import Call
from bridge.catalog.catalog import Entry
from bridge.catalog.tools import PageTool
from bridge.files import uploads
from bridge.outcomes import results, wording
from bridge.outcomes.judging import judge_act
from bridge.outcomes.results import Result
from bridge.outcomes.types import Refused
from bridge.tools.controls.snapshot import has_controls
from bridge.tools.fixed import TEXT, FixedTool
from bridge.workspace.browsing import Browsing


async def _run(browsing: Browsing, call: Call) -> Result:
    def entries_of(tool: PageTool) -> list[Entry]:
        return [entry for entry in browsing.live.catalog.entries.values() if entry.offer.tool == tool]

    try:
        act = Act.parse(call.arguments["ref"], call.arguments["action"], call.arguments.get("text"))
    except ValueError as error:
        return Result.of_text(wording.bad_arguments(acts.NAME, str(error)), "error")
    rules = FormRules(entries_of, any(layer.forms for layer in browsing.opened_sites.planner.layers))
    if (control := browsing.sites.control(call.id, act, rules)) is None:
        return Result.of_text(acts.STALE, "error")
    try:
        aim = await _cleared(browsing, call, act, control)
        if isinstance(aim, Refused):
            return Result.of_text(aim.message, aim.status)
        return await _perform(browsing, call, act, control, aim)
    finally:
        await control.release()


async def _cleared(browsing: Browsing, call: Call, act: Act, control: Control) -> Aim | Refused:
    """The element, once policy, a person and the audit log have all let the act go ahead."""
    tab, timeout = control.tab, browsing.settings.call_timeout
    call.origin = origins.origin_of(tab.url)
    if isinstance(aim := await control.aim(anyio.current_time() + timeout), Refused):
        return aim
    call.origin = aim.origin
    call.secrets = ("text",) if aim.takes_a_secret or aim.obstacle == "password" else ()
    call.prepared = {"element": str(aim.element), **call.arguments}
    judged = acts.as_tool(aim.origin), acts.NAME, origins.origin_of(tab.url)
    verdict = browsing.live.permissions.policy.verdict(*judged)
    call.has_lapsed = partial(browsing.has_lapsed, verdict, tab, *judged)
    if verdict.refuses:
        return Refused(wording.denied(acts.NAME, verdict is Permission.NOT_READ_ONLY), "denied")
    if aim.refusal:
        return Refused(aim.refusal, "denied")
    if verdict is Permission.WAIVE:
        call.approved_by = "waiver"
    else:
        question = acts.question(act, aim)
        answer = await first(lambda: browsing.people(call, tab).ask(question), control.voided)
        if answer is None:
            return Refused(acts.STALE)
        if not answer.yes:
            return Refused(phrasing.refusal(question, answer), "declined")
        if (now := await control.aim(anyio.current_time() + timeout)) != aim:
            return now if isinstance(now, Refused) else Refused(acts.STALE)
    return browsing.record(call) or aim


async def _perform(browsing: Browsing, call: Call, act: Act, control: Control, aim: Aim) -> Result:
    tab, settings = control.tab, browsing.settings
    request = Request(call.id, "", settings.call_timeout, settings.person_timeout)
    browsing.focus, browsing.live.cause[tab] = tab, acts.NAME
    try:
        # No waiver is passed on: it covers the act, and not the questions that the page asks because of it.
        person = browsing.people(call, tab)
        deadline = anyio.current_time() + settings.call_timeout
        approved = call.approved_by not in ("", "waiver")
        facts = await control.perform(aim, request, person, deadline, approved=approved)
    finally:
        browsing.live.cause.pop(tab, None)
    result = results.render(judge_act(facts, acts.done(act, aim)), facts.effects, aim.origin, facts.shown)
    if facts.refusal:
        return result
    call.seen = [tab.position]
    shown = None if facts.asked_password else facts.shown
    chosen = uploads.notes([], facts.choosers, has_folder=browsing.uploads.folder is not None)
    return result.noting(*chosen, browsing.sign_in_hint(tab, facts.effects.landing or shown))


TOOL = FixedTool(
    acts.NAME,
    "Act on an element of webmcp_snapshot, where the page has no tool for the job. A person is asked first. text is "
    "what to type (it replaces the field's value), the option to select, or the key to press, such as Enter.",
    _run,
    {"ref": TEXT, "action": {"type": "string", "enum": list(get_args(acts.Action))}, "text": TEXT},
    required=("ref", "action"),
    secrets=("text",),
    offered=has_controls,
)
