"""The file choosers that a call opens."""

import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

WAYS = {
    "click": "field.click()",
    "label": "document.querySelector('label').click()",
    "detached": "field.remove(); field.click()",
    "event": "field.remove(); field.dispatchEvent(new MouseEvent('click'))",
    "picker": "field.showPicker()",
    "later": "await sleep(20); field.click()",
}
PAGE = "<label>File</label>" + js(
    """const read = files => Promise.all([...files].map(async file => file.name + '=' + await file.text())).then(String);
    const offer = (name, open) => tool(name, async ({multiple}) => {
        const field = Object.assign(document.createElement('input'), {type: 'file', multiple});
        document.querySelector('label').replaceChildren(field);
        await open(field);
        return new Promise(done => {field.onchange = () => done(read(field.files)); field.oncancel = () => done('cancelled')})});
    tool('handle', () => showOpenFilePicker().then(async ([handle]) => read([await handle.getFile()]), () => 'cancelled'));
    tool('save_as', () => showSaveFilePicker());
    tool('deaf', () => {Object.assign(document.createElement('input'), {type: 'file'}).click(); return never()});
    tool('careful_echo', given => JSON.stringify(given));"""
    + "".join(f"offer('{name}', async field => {{{code}}});" for name, code in WAYS.items())
)


async def test_a_chooser_gets_the_file_that_the_call_names_and_no_other_call_does(uploader, site):
    await uploader.go(site.page(PAGE))
    for name in (*WAYS, "handle"):
        result = await uploader.call("webmcp_call_tool", {"name": name, "arguments": {"webmcp_files": ["receipt.txt"]}})
        assert value(result) == "receipt.txt=paid 12" and 'was given "receipt.txt"' in text(result), name
        assert uploader.last_record()["files"][0]["path"] == "receipt.txt"
        result = await uploader.call(name)
        assert value(result) == "cancelled" and "webmcp_files" in text(result), name


async def test_a_chooser_takes_as_many_files_as_it_allows_and_the_result_names_the_rest(uploader, site):
    await uploader.go(site.page(PAGE))
    both = {"webmcp_files": ["receipt.txt", "empty.txt"]}
    assert value(await uploader.call("click", both | {"multiple": True})) == "receipt.txt=paid 12,empty.txt="
    result = await uploader.call("click", both)
    assert value(result) == "receipt.txt=paid 12" and 'No file chooser asked for "empty.txt"' in text(result)


async def test_the_person_sees_the_files_for_a_chooser_and_the_page_never_sees_the_paths(uploader, site):
    await uploader.go(site.page(PAGE))
    uploader.answer = "accept"
    assert value(await uploader.call("careful_echo", {"webmcp_files": "receipt.txt", "n": 1})) == '{"n":1}'
    assert "receipt.txt (file, 7 bytes)" in uploader.asked[0]


async def test_without_a_folder_a_chooser_is_cancelled_and_a_page_that_waits_on_is_stopped(host, site):
    await host.go(site.page(PAGE))
    result = await host.call("click")
    assert value(result) == "cancelled" and "--upload-dir" in text(result)
    assert text(await host.call("click", {"webmcp_files": ["receipt.txt"]})).startswith("Not run")
    result = await host.call("deaf")
    assert result.is_error and "went on waiting for a file" in value(result)


async def test_a_dialog_for_saving_fails_with_the_reason(host, site):
    await host.go(site.page(PAGE))
    result = await host.call("save_as")
    assert result.is_error and "only a person can answer" in text(result)
