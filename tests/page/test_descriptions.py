"""Finding an element again by what a person sees of it, and reading the list that it is in."""

import json

import pytest

from bridge.page import scripts
from bridge.saved.recording import Candidate, PageList, Touched
from tests.support.own_browser import own_browser

pytestmark = pytest.mark.anyio

TABLE = (
    "<table><thead><tr><th>Payee<th>Amount<th><tbody id=rows><tr><td>Bakery<td>4.20<td><button>Remove</button></table>"
)
VIRTUAL = """<div style='height: 100px; overflow: auto'><div style='height: 5000px'>
    <div class=card><b>Tea</b><button>Buy</button></div><div class=card><b>Jam</b><button>Buy</button></div></div></div>"""


async def test_an_element_is_found_by_its_row_and_a_list_says_whether_it_is_whole(site):
    async with own_browser() as browser:
        tab = await browser.new_page()
        await tab.goto(site.page(TABLE + VIRTUAL))
        observer = await tab.evaluate_handle(scripts.OBSERVER)

        async def ask(method, *arguments):
            call = f"(observer, asked) => ({scripts.dispatcher(scripts.PART_OF[method])}).call(observer, asked)"
            return json.loads(await observer.evaluate(call, json.dumps([method, arguments])))

        await tab.evaluate("rows.insertAdjacentHTML('afterbegin', '<tr><td>Bank<td>4.20<td><button>Remove</button>')")
        [button] = Candidate.parse_all(await ask("elementsLike", "button", ["Remove"], ["Bakery"], "Bakery"))
        touched = Touched.parse(await ask("describeElement", button.number, button.signature))
        assert touched.element == button
        assert [each.around[0].cells[0] for each in touched.alike] == ["Bank", "Bakery"]
        assert button.around[0].headers == ["Payee", "Amount", ""]

        table, cards = map(PageList.parse, await ask("listsOnPage", ""))
        assert [each.cells[:2] for each in table.items] == [["Bank", "4.20"], ["Bakery", "4.20"]]
        assert [each.pieces[0].text for each in cards.items] == ["Tea", "Jam"]
        assert (table.is_partial, cards.is_partial) == (False, True)

        await tab.evaluate("document.querySelector('.card').remove()")
        assert [len(each["items"]) for each in await ask("listsOnPage", cards.path)] == [2, 1]
