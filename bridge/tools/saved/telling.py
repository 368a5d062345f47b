"""The short result of a saved tool: how it ended, its writes, what the page said, and its rows."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.base import note_mark
from bridge.base.values import JsonObject, dumps, shorten
from bridge.browser import TabHandle
from bridge.calls.reports import Report, Shown
from bridge.outcomes import results, wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.results import Result
from bridge.outcomes.types import Answered, Effects, Exchange, PageView, Status
from bridge.saved import plain_words
from bridge.saved.rows import Found
from bridge.tools.controls.rules import has_controls
from bridge.tools.saved.running import Run, Surprise
from bridge.workspace.workspace import Workspace

_MOST_SAID, _LONGEST_SAID = 3, 200
_PARTIAL = "These may not be all the rows: the list is paged, drawn as it is scrolled, still loading or very long."
_NO_LIST = "The page shows no list like the one that was taught."
_BY_HAND = " If the site has changed, finish the job with webmcp_act, and save it again."


def lines(sent: Sequence[Exchange], origin: str) -> list[str]:
    """Many messages over one socket are one line."""
    once = {each.endpoint if each.is_message else n: each for n, each in enumerate(sent)}
    return wording.requests(list(once.values()), origin).splitlines()[1:]


async def report(run: Run, workspace: Workspace, tab: TabHandle) -> Report:
    origin, place = run.job.tool.origin, None if tab.ended else await workspace.sites.read(tab)
    sent = lines(run.sent, origin)
    files = Effects(downloads=[each for facts in run.facts for each in facts.effects.downloads])
    if run.surprise:
        status, told = _stopped(run, run.surprise, sent)
        dropped = dict.fromkeys(each.partition(" -> ")[0] for each in lines(run.dropped, origin))
        told += [f"Also stopped: {', '.join(dropped)}"] if dropped else []
        way_on = _BY_HAND if has_controls(workspace.planner) else ""
        told += [f"The tab is left on {shorten(tab.url, 500)}.{way_on}"] if isinstance(place, PageView) else []
    else:
        status, told = (
            "ok",
            [
                *_said([each for each in run.facts if sent or not run.found or each.changes.has_alert]),
                f"Done. Sent: {', '.join(sent)}" if sent else "Done. Nothing was sent.",
            ],
        )
        if isinstance(place, PageView) and tab.url != list(run.job.urls.values())[-1]:
            told.append(f"{wording.PAGE_IS_NOW} {shorten(tab.url, 500)}")
    text = "\n".join([*told, *wording.effects(files)])
    result = _with_rows(run.found, text) if run.found and not run.surprise else Result.of_text(text, status)
    result = replace(result, downloads=tuple(files.downloads))
    return Report(result, run.remarks, [tab.position], Shown(tab, place) if run.surprise else None)


def _stopped(run: Run, surprise: Surprise, sent: list[str]) -> tuple[Status, list[str]]:
    steps = run.job.tool.steps
    step = shorten(plain_words.step(steps[run.number - 1], run.job.shown), 400)
    told = [f"Stopped at step {run.number} of {len(steps)} ({step}): {surprise.reason}"]
    told.append(f"Already sent: {', '.join(sent)}" if sent else "Nothing was sent.")
    if any(map(_may_have_worked, run.sent[: run.sent_earlier] if surprise.is_judged else run.sent)):
        return "unknown", [*told, "A part of the job has been done, so do not simply call it again."]
    return surprise.status, told


def _may_have_worked(write: Exchange) -> bool:
    return not write.refused and not (write.reply and write.reply.rejection and write.reply.is_certain)


def _said(steps: Sequence[Facts]) -> list[str]:
    """Of the last step that sent something, and those after it. Earlier steps only open dialogs and fill them in."""
    last = max(
        (n for n, each in enumerate(steps) if any(one.write for one in each.effects.requests)), default=len(steps)
    )
    said = [line for each in steps[min(last, len(steps) - 1) :] for line in _lines_said(each)]
    quoted = [dumps(shorten(each, _LONGEST_SAID)) for each in dict.fromkeys(said)]
    more = f" and {len(quoted) - _MOST_SAID} more" if len(quoted) > _MOST_SAID else ""
    return [f"The page said: {', '.join(quoted[:_MOST_SAID])}{more}"] if quoted else []


def _lines_said(facts: Facts) -> list[str]:
    alerts = [each.message for each in facts.effects.dialogs if each.kind == "alert"]
    landing = facts.effects.landing
    answer = [facts.answer.text] if isinstance(facts.answer, Answered) and facts.answer.text else []
    return [*answer, *alerts, *(landing.alerts if isinstance(landing, PageView) else ()), *facts.changes.said]


def _with_rows(found: Found, text: str) -> Result:
    data: JsonObject = {"rows": found.rows} | ({"partial": True} if found.is_partial else {})
    result = results.render(Answered(dumps(note_mark.defused_json(data)), "json"), Effects())
    return result.noting(text, _PARTIAL if found.is_partial else "", "" if found.has_list else _NO_LIST)
