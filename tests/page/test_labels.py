"""Why labels are read by our own code. Once dom-accessibility-api gets these right, it can take over."""

import subprocess
from pathlib import Path

import pytest

from tests.support.own_browser import own_browser

pytestmark = pytest.mark.anyio

ROOT = Path(__file__).parents[2]
BOTH = """export { computeAccessibleName } from "dom-accessibility-api";
    export { fieldLabel } from "./bridge/page/src/dom/isolated/labels.js";"""
PAGE = """<label><input type=radio id=inside> Card <input autocomplete=cc-number></label>
    <span id=code-label>Code</span><input id=code aria-labelledby="code-label code" autocomplete=one-time-code>
    <label for=styled>Country</label><select id=styled aria-hidden=true><option>Norway</select>"""
# The library's only way to leave a field out is to take it for hidden.
NAMES = """id => {
    const field = document.getElementById(id);
    const style = each => ({getPropertyValue: () => each !== field && each.matches('input') ? 'none' : 'inline'});
    const masked = {getComputedStyle: style, computedStyleSupportsPseudoElements: false};
    return [both.fieldLabel(field), ...[{hidden: true}, masked].map(how => both.computeAccessibleName(field, how))]}"""


async def test_our_labels_leave_out_what_is_typed_where_an_accessible_name_has_it():
    words = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--global-name=both"]
    script = subprocess.check_output(words, input=BOTH, text=True, cwd=ROOT)  # noqa: ASYNC221
    async with own_browser() as browser:
        tab = await browser.new_page()
        await tab.set_content(PAGE)
        await tab.add_script_tag(content=script)
        await tab.fill("[autocomplete=cc-number]", "4111111111111111")
        await tab.fill("#code", "902211")
        assert await tab.evaluate(NAMES, "inside") == ["Card", "Card 4111111111111111", "Card"]
        assert await tab.evaluate(NAMES, "code") == ["Code", "Code 902211", "Code 902211"]
        assert await tab.evaluate(NAMES, "styled") == ["Country", "Country", ""]
