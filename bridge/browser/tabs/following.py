"""Following what a call or a navigation set off, until there is something true to say about it."""

from bridge.base.waiting import remaining
from bridge.browser import timing
from bridge.browser.network.loads import Load
from bridge.browser.tabs.document import Document
from bridge.browser.tabs.frames import Frame
from bridge.browser.tabs.tab import Tab, Watch
from bridge.outcomes.types import Download, Place, Unreachable


def is_astir(tab: Tab, watch: Watch, frame: Frame) -> bool:
    """Whether anything has begun that `follow` would wait for."""
    main = tab.frames.main
    moved = main.departure or frame.departure or main.document is not watch.document or main.unreachable
    return bool(
        moved
        or main.fizzled != watch.fizzled
        or watch.tabs_expected
        or watch.tabs
        or watch.downloads_begun
        or tab.ended
    )


async def follow(tab: Tab, watch: Watch, frame: Frame, source: Document | None, deadline: float) -> None:
    """Fills in `watch.effects`. `source` is the document in `frame` that the action began in."""
    effects, main = watch.effects, tab.frames.main
    if frame is not main and not await tab.signal.until(lambda: not frame.departure or tab.ended, remaining(deadline)):
        effects.landing = Unreachable(frame.url, "it is still loading")
    if main.departure or main.document is not watch.document or main.unreachable:
        arrived = await tab.arrived(deadline)
        if main.departure and not arrived:
            effects.landing = _still_loading(tab, main.departure.url)
        elif not tab.ended and (main.document is not watch.document or main.document is None):
            effects.landing = await tab.place(form=watch.form)
    elif frame.document and frame.document is not source:
        effects.landing = await _frame_place(tab, frame.document, watch, deadline)
    if tab.url != watch.url and tab.allowed:
        effects.route = tab.url
    if main.fizzled != watch.fizzled:  # A download is announced just after its navigation has stopped.
        await tab.signal.until(lambda: watch.downloads_begun, timing.CATCH_UP)

    def announced() -> bool:
        return len(watch.tabs) + watch.downloads_begun >= watch.tabs_expected or bool(tab.ended)

    await tab.signal.until(announced, min(timing.FIRST_SIGN, remaining(deadline)))
    for opened in watch.tabs:
        await opened.signal.until(lambda: opened.url != "about:blank" or opened.ended, timing.CATCH_UP)  # noqa: B023
        await opened.arrived(deadline)
        if not opened.ended:
            effects.tabs.append(await opened.place())
    done = await tab.signal.until(
        lambda: len(effects.downloads) >= watch.downloads_begun or tab.ended, remaining(deadline)
    )
    if not done:
        effects.downloads.append(Download("a file", problem=f"it is still going, to {tab.plan.download_folder}"))


async def follow_target(tab: Tab, watch: Watch, load: Load, deadline: float) -> None:
    """For a form that is sent into another frame."""

    def arrived() -> Document | None:
        document = tab.frames.document_in(load.frame_id)
        return document if document and document.loader_id == load.id else None

    await tab.signal.until(lambda: load.ended or tab.ended, remaining(deadline))
    if load.status and load.status != 204:
        await tab.signal.until(lambda: arrived() or watch.downloads_begun or tab.ended, timing.CATCH_UP)
    if (document := arrived()) and (place := await _frame_place(tab, document, watch, deadline)):
        watch.effects.frames.append(place)


async def expect_download(tab: Tab, watch: Watch, deadline: float) -> None:
    await tab.signal.until(lambda: watch.downloads_begun or tab.ended, min(timing.FIRST_SIGN, remaining(deadline)))


def _still_loading(tab: Tab, url: str) -> Place:
    return Unreachable(url if tab.around.permissions.allows(url) else "A page on another origin", "it is still loading")


async def _frame_place(tab: Tab, document: Document, watch: Watch, deadline: float) -> Place | None:
    await tab.signal.until(lambda: document.version or document.lost, remaining(deadline))
    version, _ = await document.try_ask(remaining(deadline), "whenLoaded") or (0, False)
    await tab.caught_up(document, version)
    # A frame that has gone to another site has lost its permission, and its text is not ours to show.
    if document.tools or tab.around.permissions.allows(document.url):
        return await tab.place(document=document, form=watch.form)
    return None
