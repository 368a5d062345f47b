"""The path of every call, whatever its tool: resolve, policy, check, approval, record, run, judge, result."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

import anyio.lowlevel

from bridge.base import origins, values
from bridge.base.log import log
from bridge.browser import Superseded
from bridge.calls import notes
from bridge.calls.action import Action
from bridge.calls.approval import approve
from bridge.calls.asking import Asker
from bridge.calls.call import Call, CallChanged
from bridge.calls.caller_views import CallerViews
from bridge.calls.held_writes import ask_about_held_writes
from bridge.calls.permit import Need, Permit, SiteOpening, ToolUse
from bridge.calls.record import WAIVER
from bridge.calls.reports import NotRun, PageRun, Report, judged
from bridge.catalog.permission import Permission
from bridge.outcomes import wording
from bridge.outcomes.results import Result
from bridge.workspace.services import Services
from bridge.workspace.tab_limits import AtCapacity
from bridge.workspace.workspace import Workspace

# A tool that changes between our look and the page's is looked at again. Nothing has run by then.
_ATTEMPTS = 3


async def run(call: Call, action: Action, views: CallerViews) -> None:
    """Ends the call, whatever happens."""
    workspace, caller = action.workspace, call.request.caller
    result = Result.of_text(wording.CANCELLED, "cancelled")
    try:
        with call.scope:
            with workspace.in_use():
                await workspace.started()
                tools_before = views.tools(caller.key, workspace.live.catalog.tools if workspace.live.version else None)
                action = await action.chosen()
                async with workspace.sites.deferring_moves():
                    earlier = await ask_about_held_writes(call, workspace) if action.brings_held_writes else []
                    report = await _report(call, action)
            news = views.catch_up(caller.key, workspace.live.catalog, tools_before, report.seen)
            result = notes.for_the_report(report, earlier, news, call, action)
        if call.scope.cancelled_caught:
            result = notes.for_a_cancellation(call)
    except AtCapacity as error:
        result = Result.of_text(str(error), "error")
    except Exception:
        log.exception("call failed", call=call.id)
        result = Result.of_text(wording.INTERNAL_ERROR, "unknown")
    finally:
        end(call, result, workspace.services)


async def _report(call: Call, action: Action) -> Report:
    if action.needs_a_site and not action.workspace.sites.all:
        return Report.of_text(wording.NO_SITE, "error")
    for _ in range(_ATTEMPTS):
        try:
            return await _attempt(call, action)
        except NotRun as ending:
            return ending.report
        except Superseded:
            if call.record.approved_by not in ("", WAIVER):
                break
        finally:
            call.describe(action.details)
            await action.release()
    return (await action.superseded()).report


async def _attempt(call: Call, action: Action) -> Report:
    workspace = action.workspace
    need = await action.resolve()
    permission = _permission(call, need, workspace)
    await action.check()
    call.describe(action.details)

    waives_dialogs = permission is Permission.WAIVE and isinstance(need, ToolUse) and need.waiver_covers_dialogs
    person = Asker(call, workspace, action.tab, waives_dialogs, action)
    await action.confirm(await approve(call, action, need, permission, person), person)

    call.describe(action.details)
    if action.has_begin_row:
        _record_begin(call, workspace.services)
    async with _turn(action) as is_free:
        if not is_free:
            raise NotRun(wording.SITE_BUSY)
        await action.wait_for_turn()
        await anyio.lowlevel.checkpoint_if_cancelled()
        call.start(lambda: action.progress)
        done = await action.run(person)
    return await judged(done, action.details, call.request.caller, workspace) if isinstance(done, PageRun) else done


def _turn(action: Action) -> AbstractAsyncContextManager[bool]:
    workspace, tab = action.workspace, action.tab
    if tab is None or action.takes_a_turn == "no":
        return nullcontext(True)
    if action.takes_a_turn == "alone":
        return workspace.turns.alone(tab.plan, workspace.settings.call_timeout)
    return workspace.turns.shared(tab.plan)


def _permission(call: Call, need: Need | None, workspace: Workspace) -> Permission:
    """Raises NotRun if policy refuses the call."""
    match need:
        case ToolUse(tool, name, page_origin):
            permission = workspace.policy.permission(tool, name, page_origin)
            if permission.refuses:
                raise NotRun(wording.denied(name, permission is Permission.NOT_READ_ONLY), "denied")
            call.permit(Permit(need, permission, workspace))
            return permission
        case SiteOpening(url):
            rules, origin = workspace.live.permissions.rules, origins.origin_of(url)
            if origins.spellings(origin) & rules.forbidden_origins:
                raise NotRun("Not opened: that is the operator's console.", "denied")
            return Permission.ALLOW if rules.allows(url) or workspace.opened_sites.site_at(origin) else Permission.ASK
        case None:
            return Permission.ALLOW


def _record_begin(call: Call, services: Services) -> None:
    """Raises NotRun: nothing may reach a page without being on record."""
    if failure := _write_row(call, services):
        raise NotRun(wording.audit_failed(failure))
    call.begin()
    services.tell(CallChanged(call))


def end(call: Call, result: Result, services: Services) -> None:
    call.end(result)
    _write_row(call, services)
    request, ms = call.request, round(call.record.duration * 1000, 1)
    fields = {"call": call.id, "principal": request.principal, "tool": values.shorten(request.name, 200)}
    # The line is logged after the result has gone out, which need not wait for it.
    asyncio.get_running_loop().call_soon(partial(log.info, "call", **fields, outcome=result.status, ms=ms))
    services.tell(CallChanged(call))


def _write_row(call: Call, services: Services) -> str:
    """Why the audit log could not be written, if so."""
    try:
        if services.audit:
            services.audit.write(call.record.row())
    except OSError as error:
        log.error("audit log not written", call=call.id, reason=str(error))
        return error.strerror or str(error)
    return ""
