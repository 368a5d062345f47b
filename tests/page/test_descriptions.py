"""Finding an element again by what a person sees of it, and reading the list that it is in."""

import json

import pytest

from bridge.page import scripts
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
            return await observer.evaluate(call, json.dumps([method, arguments]))

        [button] = await ask("elementsMatching", {"role": "button", "name": "Remove", "within": None})
        described = await ask("describeElement", *button[:2])
        assert described["within"] == {"kind": "row", "cells": ["Bakery", "4.20", "Remove"]}
        await tab.evaluate("rows.insertAdjacentHTML('afterbegin', '<tr><td>Bank<td>4.20<td><button>Remove</button>')")
        assert await ask("elementsMatching", described) == [button]
        rows = [["Bank", "4.20", "Remove"], ["Bakery", "4.20", "Remove"]]
        assert await ask("rowsHolding", ["Bakery"]) == [
            {"headers": ["Payee", "Amount", ""], "rows": rows, "is_partial": False}
        ]
        assert await ask("rowsHolding", ["Jam"]) == [
            {"headers": [], "rows": [["Tea", "Buy"], ["Jam", "Buy"]], "is_partial": True}
        ]
