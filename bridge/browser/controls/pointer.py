"""Gestures of the mouse. Each raises Playwright's Error."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

import anyio

from bridge.browser import timing
from bridge.browser.controls.acts import Point
from bridge.browser.controls.input import Given, Hindered, Located
from bridge.browser.failures import best_effort

_TIMEOUT = timing.ACTIONABLE * 1000
# Libraries begin a drag only once the pointer has gone some pixels, and many drop the move that began it.
_FIRST_MOVES = (3, 8, 14)


async def click(target: Located, button: Literal["left", "right"] = "left", count: int = 1) -> None:
    if point := await _move_to_stand_in(target):
        await target.page.mouse.click(*point, button=button, click_count=count)
    else:
        await target.handle.click(button=button, click_count=count, timeout=_TIMEOUT, no_wait_after=True)


async def hover(target: Located) -> None:
    if not await _move_to_stand_in(target):
        await target.handle.hover(timeout=_TIMEOUT)


async def set_tick(target: Located, *, wanted: bool) -> Given:
    if (state := await target.ask("isTicked")) is None:
        raise Hindered("it is not a tick box, a radio button or a switch")
    if state is wanted:
        return Given(remark="It was so already.")
    await click(target)
    if state == "mixed" and await target.ask("isTicked") is (not wanted):
        await click(target)
    return Given()


async def drag(source: Located, destination: Located, point: Point) -> Given:
    """Playwright turns these moves into HTML drag-and-drop if the page starts that."""
    mouse = source.page.mouse
    await mouse.move(*await _drop_point(destination, point))
    if not await destination.ask("hasPointer"):
        raise Hindered("something covers the place to drop it")
    await source.handle.hover(timeout=_TIMEOUT)
    start = await _in_the_window(source, None)
    await mouse.down()
    try:
        for distance in _FIRST_MOVES:
            await _move(source, start[0] + distance, start[1] + distance / 4)
        # The pointer jumps, so that it passes over no frame. HTML drag-and-drop needs more than one move there.
        x, y = await _drop_point(destination, point)
        await _move(source, x, y + (1 if y < start[1] else -1))
        await _move(source, x, y)
        if await destination.ask("isFrameAtDropPoint"):
            raise Hindered("a frame has come to cover the place to drop it")
        await _move(source, x, y)
    except Hindered as hindrance:
        await source.page.keyboard.press("Escape")
        await mouse.move(*start)
        return Given(shortfall=f"The drag was called off, because {hindrance.message}.")
    finally:
        with best_effort(timing.REPLY):
            await mouse.up()
    return Given()


async def _move(target: Located, x: float, y: float) -> None:
    await target.page.mouse.move(x, y)
    await anyio.sleep(timing.DRAG_MOVE)


async def _drop_point(destination: Located, point: Point) -> tuple[float, float]:
    found = await destination.ask("dropPoint", asdict(point))
    if "problem" in found:
        raise Hindered(found["problem"])
    return await _in_the_window(destination, found["point"])


async def _move_to_stand_in(target: Located) -> tuple[float, float] | None:
    """For a control whose own label or decoration takes its clicks, which Playwright would call covered."""
    if not (offset := await target.ask("standInPoint")):
        return None
    await target.handle.wait_for_element_state("stable", timeout=_TIMEOUT)
    point = await _in_the_window(target, await target.ask("standInPoint") or offset)
    await target.page.mouse.move(*point)
    if not await target.ask("isOverStandIn"):
        raise Hindered("another element covers it")
    return point


async def _in_the_window(target: Located, offset: Sequence[float] | None) -> tuple[float, float]:
    """`offset` is from the element's top left corner. None stands for its middle."""
    if (box := await target.handle.bounding_box()) is None:
        raise Hindered("it is not visible")
    x, y = offset or (box["width"] / 2, box["height"] / 2)
    return box["x"] + x, box["y"] + y
