"""Asks a person in a separate window. The window has its own context, so no page can reach, draw or click it."""

from pathlib import Path

from playwright.async_api import Error

from bridge.approvals import phrasing
from bridge.approvals.questions import Answer, Question
from bridge.browser import timing
from bridge.browser.failures import best_effort
from bridge.browser.launch.context import Context

_PAGE = Path(__file__).parents[1] / "page" / "approval"
_LOST = Answer(False, "nobody", why_none="The browser went away before anyone answered. Try again")


async def ask(beside: Context, question: Question) -> Answer:
    """Closing the window is a no."""
    browser, context = beside.playwright.browser, None
    assert browser is not None
    shown = {
        "headline": phrasing.headline(question),
        "values": question.values,
        "about": phrasing.footnote(question),
        "always": phrasing.offer(question),
    }
    try:
        context = await browser.new_context(viewport={"width": 560, "height": 460}, color_scheme="null")
        page = await context.new_page()
        await page.set_content(_PAGE.with_suffix(".html").read_text(encoding="utf-8"))
        await page.bring_to_front()
        script = _PAGE.with_suffix(".js").read_text(encoding="utf-8")
        choice = await page.evaluate(f"given => {{ {script}; return decide(given) }}", shown)
        return Answer(choice != "no", "window", always=choice == "always", browse=choice == "always")
    except Error:
        return Answer(False, "window") if browser.is_connected() else _LOST
    finally:
        if context:
            with best_effort(timing.REPLY):
                await context.close()
