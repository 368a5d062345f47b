"""The observer starts without the code of optional features, and gets each part when it is first called."""

import json

import pytest

from bridge.page import scripts
from tests.support.own_browser import own_browser

pytestmark = pytest.mark.anyio


async def test_a_part_is_added_once_and_shares_the_observers_state(site):
    async with own_browser() as browser:
        tab = await browser.new_page()
        await tab.goto(site.page("<form id=note method=post><input name=text><button>Save</button></form>"))
        observer = await tab.evaluate_handle(scripts.OBSERVER)

        async def ask(method):
            call = f"(observer, asked) => ({scripts.dispatcher(scripts.PART_OF.get(method))}).call(observer, asked)"
            return await observer.evaluate(call, json.dumps([method, []]))

        def optional_methods():
            return observer.evaluate("(observer, all) => all.filter(name => name in observer)", list(scripts.PART_OF))

        assert {"offerForms", "beginAct", "adapterFaults", "stageFile"} <= scripts.PART_OF.keys()
        assert json.loads(await ask("nextReport"))["tools"] == [] and await optional_methods() == []
        await ask("offerForms")
        assert [tool["name"] for _, tool in json.loads(await ask("nextReport"))["tools"]] == ["form_note"]
        assert await optional_methods() == ["offerForms"]
        first = await observer.get_property("offerForms")
        await ask("offerForms")
        assert await observer.evaluate("(observer, first) => observer.offerForms === first", first)
