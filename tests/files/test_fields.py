"""A form's file fields, and the fields that no call can fill."""

import hashlib

import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

RECEIPT = ("doc", "receipt.txt", b"paid 12")
BY_FETCH = js("""document.forms[0].onsubmit = e => {
    e.preventDefault(); fetch('/upload', {method: 'POST', body: new FormData(e.target)})}""")
ON_CHANGE = js("""const form = document.forms[0];
    form.doc.onchange = async ({target}) => {
        if (!target.files.length) return;
        const body = new FormData(); body.append('doc', target.files[0]); target.value = '';
        await fetch('/upload', {method: 'POST', body}); form.stored.value = 'yes'};
    form.onsubmit = e => {e.preventDefault(); fetch('/hit/stored-' + form.stored.value, {method: 'POST'})}""")


def form(fields="<input type=file name=doc>", more="toolautosubmit", name="send"):
    where = "method=post action=/upload enctype=multipart/form-data"
    return f"<form toolname={name} tooldescription=Send {where} {more}>{fields}<button>Send</button></form>"


@pytest.mark.parametrize("script", ["", BY_FETCH], ids=["natively", "by fetch"])
async def test_file_fields_are_arguments_and_the_site_gets_the_bytes(uploader, site, posts, script):
    fields = (
        "<label>Receipt <input type=file name=doc required accept=.txt></label><input type=file name='more[]' multiple>"
    )
    await uploader.go(site.page(form(fields + "<input name=note>") + script))
    tool = (await uploader.tools())["send"]
    assert (tool.description, tool.input_schema["required"]) == ("Send", ["doc"])
    assert all(part in tool.input_schema["properties"]["doc"]["description"] for part in ("Receipt", ".txt"))
    assert "doc is required" in text(await uploader.call("send"))
    result = await uploader.call("send", {"doc": "receipt.txt", "more": ["scans/März 1.png", "empty.txt"], "note": "x"})
    assert not result.is_error
    assert posts == [[RECEIPT, ("more[]", "März 1.png", bytes(range(256))), ("more[]", "empty.txt", b"")]]
    record = uploader.last_record()
    assert record["sent"]["doc"] == "receipt.txt"
    assert record["files"][0] == {
        "field": "doc",
        "path": "receipt.txt",
        "bytes": 7,
        "sha256": hashlib.sha256(b"paid 12").hexdigest(),
    }


async def test_a_form_in_another_sites_frame_gets_a_file_of_several_parts(uploader, site, posts, folder):
    (folder / "large.bin").write_bytes(content := bytes(range(251)) * 13_000)
    framed = site.page(form()).replace(site.url, site.other)
    await uploader.go(site.page(f"<iframe src={framed} allow=tools></iframe>"))
    await uploader.until_tools("send")
    assert not (await uploader.call("send", {"doc": "large.bin"})).is_error
    assert posts == [[("doc", "large.bin", content)]]


async def test_a_path_that_leads_out_is_not_run(uploader, site, posts, folder):
    await uploader.go(site.page(form()))
    for path in ("../private.txt", "link.txt", str(folder.parent / "private.txt")):
        assert text(await uploader.call("send", {"doc": path})).startswith("Not run")
    assert posts == []


async def test_a_file_is_gone_from_the_form_after_its_call_whatever_came_of_that(uploader, site, posts):
    page = form(more="") + BY_FETCH + js("tool('peek', () => document.forms[0].doc.files.length)")
    await uploader.go(site.page(page))
    for uploader.answer in ("decline", "accept"):
        await uploader.call("send", {"doc": "receipt.txt"})
        assert value(await uploader.call("peek")) == "0"
    await uploader.call("send")
    assert posts == [[RECEIPT], []]


@pytest.mark.parametrize(("name", "more"), [("send", ""), ("careful", "toolautosubmit")])
async def test_a_yes_covers_the_bytes_that_the_file_had_when_the_person_was_asked(
    uploader, site, posts, folder, name, more
):
    async def swap_and_accept(_):
        (folder / "draft.txt").write_text("something else")
        return "accept"

    (folder / "draft.txt").write_text("first")
    await uploader.go(site.page(form(more=more, name=name)))
    uploader.answer = swap_and_accept
    await uploader.call(name, {"doc": "draft.txt"})
    [question] = uploader.asked
    assert "draft.txt (file, 5 bytes)" in question.splitlines()[1]
    assert posts == [[("doc", "draft.txt", b"first")]]


async def test_a_form_is_stopped_if_the_page_swaps_the_file_after_the_yes(uploader, site, posts):
    swap = js("""document.forms[0].onsubmit = ({target}) => {
        const other = new DataTransfer(); other.items.add(new File(['paid 99'], 'receipt.txt')); target.doc.files = other.files}""")
    await uploader.go(site.page(form(more="") + swap))
    uploader.answer = "accept"
    assert "Not submitted" in text(await uploader.call("send", {"doc": "receipt.txt"}))
    assert posts == []


@pytest.mark.parametrize(("name", "more"), [("send", "toolautosubmit"), ("send", ""), ("careful", "toolautosubmit")])
async def test_a_page_that_uploads_on_change_does_so_ahead_of_the_form_and_only_after_a_yes(
    uploader, site, posts, name, more
):
    await uploader.go(
        site.page(form("<input type=file name=doc><input type=hidden name=stored>", more, name) + ON_CHANGE)
    )
    if (name, more) != ("send", "toolautosubmit"):
        assert (await uploader.call(name, {"doc": "receipt.txt"})).is_error
        assert posts == [] and "receipt.txt" in uploader.asked[0]
    uploader.answer = "accept"
    assert not (await uploader.call(name, {"doc": "receipt.txt"})).is_error
    assert site.hits["stored-yes"] == 1
    assert posts == [[RECEIPT]]


async def test_a_file_field_that_comes_later_and_has_no_name_is_an_argument_too(uploader, site):
    page = form("") + js("""const form = document.forms[0];
        tool('add', () => form.insertAdjacentHTML('afterbegin', '<input type=file>'));
        form.onsubmit = e => {e.preventDefault(); e.respondWith(form[0].files[0].text())}""")
    await uploader.go(site.page(page))
    assert "schema changed" in text(await uploader.call("add"))
    assert value(await uploader.call("send", {"file": "receipt.txt"})) == "paid 12"


async def test_the_agent_can_list_the_folder_only_where_there_is_one(uploader, host):
    assert "webmcp_list_files" in await uploader.listed() and "webmcp_list_files" not in await host.listed()
    listed = value(await uploader.call("webmcp_list_files"))
    assert '"receipt.txt": 7 bytes' in listed and '"scans": folder' in listed
    assert value(await uploader.call("webmcp_list_files", {"folder": "scans"})) == '"scans/März 1.png": 256 bytes'


async def test_what_cannot_be_filled_is_named_in_the_description(host, site, posts):
    fields = """<input type=file name=doc required><star-rating name=stars></star-rating><input name=twice><input name=twice>
        <input placeholder=Coupon><input name=fine><input name=fixed readonly><input type=hidden name=id><my-icon name=cart></my-icon>"""
    define = js("customElements.define('star-rating', class extends HTMLElement {static formAssociated = true})")
    await host.go(site.page(define + form(fields, more="")))
    description = (await host.tools())["send"].description
    assert description.split('"')[1::2] == ["doc", "stars", "twice", "Coupon"] and "--upload-dir" in description
    assert "--upload-dir" in text(await host.call("send", {"doc": "receipt.txt"}))
    assert "not submitted. doc:" in text(await host.call("send"))
    assert posts == [] and host.asked == []
