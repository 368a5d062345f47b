"""Waiting for the navigations, popups and downloads that a call or a navigation has started."""

from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.network.loads import Load
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frame
from bridge.browser.tabs.tab import Activity, Tab
from bridge.outcomes.types import Download, Place, Unreachable


def has_activity(tab: Tab, activity: Activity, frame: Frame) -> bool:
    """Whether anything has begun that `follow` would wait for."""
    main = tab.frames.main
    moved = main.departure or frame.departure or main.document is not activity.document or main.unreachable
    return bool(
        moved
        or main.aborted_navigations != activity.aborted_navigations
        or activity.tabs_expected
        or activity.tabs
        or activity.downloads_begun
        or tab.ended
    )


async def follow(tab: Tab, activity: Activity, frame: Frame, source: Document | None, deadline: float) -> None:
    """Fills in `activity.effects`. `source` is the document in `frame` that the action began in."""
    effects, main = activity.effects, tab.frames.main
    if frame is not main and not await tab.signal.until(lambda: not frame.departure or tab.ended, remaining(deadline)):
        effects.landing = Unreachable(frame.url, "it is still loading")
    if main.departure or main.document is not activity.document or main.unreachable:
        arrived = await tab.arrived(deadline)
        if main.departure and not arrived:
            effects.landing = _still_loading(tab, main.departure.url)
        elif not tab.ended and (main.document is not activity.document or main.document is None):
            effects.landing = await tab.place()
    elif frame.document and frame.document is not source:
        effects.landing = await _frame_place(tab, frame.document, deadline)
    if tab.url != activity.url and tab.allowed:
        effects.route = tab.url
    if (
        main.aborted_navigations != activity.aborted_navigations
    ):  # A download is announced just after its navigation has stopped.
        await tab.signal.until(lambda: activity.downloads_begun, timing.CATCH_UP)

    def announced() -> bool:
        return len(activity.tabs) + activity.downloads_begun >= activity.tabs_expected or bool(tab.ended)

    await tab.signal.until(announced, min(timing.FIRST_SIGN, remaining(deadline)))
    for opened in activity.tabs:
        await opened.signal.until(lambda: opened.url != "about:blank" or opened.ended, timing.CATCH_UP)  # noqa: B023
        await opened.arrived(deadline)
        if not opened.ended:
            effects.tabs.append(await opened.place())
    done = await tab.signal.until(
        lambda: len(effects.downloads) >= activity.downloads_begun or tab.ended, remaining(deadline)
    )
    if not done:
        effects.downloads.append(Download("a file", problem=f"it is still going, to {tab.plan.download_folder}"))


async def follow_target(tab: Tab, activity: Activity, load: Load, deadline: float) -> None:
    """Follows a form submission whose target is another frame."""

    def arrived() -> Document | None:
        document = tab.frames.document_in(load.frame_id)
        return document if document and document.loader_id == load.id else None

    await tab.signal.until(lambda: load.ended or tab.ended, remaining(deadline))
    if load.status and load.status != 204:
        await tab.signal.until(lambda: arrived() or activity.downloads_begun or tab.ended, timing.CATCH_UP)
    if (document := arrived()) and (place := await _frame_place(tab, document, deadline)):
        activity.effects.frames.append(place)


async def expect_download(tab: Tab, activity: Activity, deadline: float) -> None:
    await tab.signal.until(lambda: activity.downloads_begun or tab.ended, min(timing.FIRST_SIGN, remaining(deadline)))


def _still_loading(tab: Tab, url: str) -> Place:
    return Unreachable(url if tab.site.permissions.allows(url) else "A page on another origin", "it is still loading")


async def _frame_place(tab: Tab, document: Document, deadline: float) -> Place | None:
    await tab.signal.until(lambda: document.version or document.lost, remaining(deadline))
    version, _ = await document.try_ask(remaining(deadline), "whenLoaded") or (0, False)
    await tab.caught_up(document, version)
    # A frame that has gone to another site has lost its permission, and its text is not ours to show.
    if document.tools or tab.site.permissions.allows(document.url):
        return await tab.place(document=document)
    return None
