"""Downloads and large results, read as a host reads them."""

import base64
import json
import random
import re
from dataclasses import replace

import anyio
import mcp_types as types
import pytest
from mcp.shared.exceptions import MCPError

from bridge.base import limits
from bridge.calls.attachments import attach
from bridge.calls.call import Call
from bridge.calls.record import Details
from bridge.calls.request import Caller, CallRequest
from bridge.files.resources import NoSuchResource, Resources
from bridge.outcomes.results import Result
from bridge.outcomes.types import Download
from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

SAVE = js("""tool('save', ({content}) => {
    const link = Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob([content])), download: 'a.csv'});
    link.click(); return {saved: true}})""")


def link(result):
    [block] = [block for block in result.content if block.type == "resource_link"]
    return block


async def parts(host, uri):
    found = []
    while uri:
        read = await host.client.read_resource(uri)
        part = read.contents[0]
        found.append(part.text.encode() if hasattr(part, "text") else base64.b64decode(part.blob))
        uri = (read.meta or {}).get("tabbridge/next")
        assert not uri or uri in read.contents[1].text
    return found


def attachment(site, content, name):
    return site.page(
        lambda request: request.reply(content, headers={"Content-Disposition": f"attachment; filename={name}"})
    )


async def test_a_download_is_linked_noted_listed_and_read(any_host, site):
    await any_host.go(site.page(SAVE))
    result = await any_host.call("save", {"content": "id,sum\n1,9 €"})
    uri = link(result).uri
    assert re.search(r'Downloaded "a.csv" to \S+', text(result)) and f"is the resource {uri}" in text(result)
    assert (link(result).mime_type, link(result).size) == ("text/csv", 14)
    assert (await any_host.client.list_resources()).resources[0].uri == uri
    assert await parts(any_host, uri) == ["id,sum\n1,9 €".encode()]
    with pytest.raises(MCPError, match="No such resource"):
        await any_host.client.read_resource(uri + "0")


@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_what_is_too_large_for_http_is_read_in_parts(shared_http, site, era):
    async with shared_http.connect(era=era) as host:
        content = random.Random(1).randbytes(1_200_000)
        read = await parts(host, link(await host.go(attachment(site, content, "a.bin"))).uri)
        assert len(read) == 2 and b"".join(read) == content
        await host.go(site.page(js("""tool('long', () => 'é"🛒'.repeat(160_000))""")))
        result = await host.call("long")
        assert not result.is_error and value(result).startswith('é"🛒é"🛒')
        assert b"".join(await parts(host, link(result).uri)).decode() == 'é"🛒' * 160_000


async def test_an_agent_whose_host_has_no_resources_reads_a_large_result_as_the_note_says(uploader, site):
    await uploader.go(site.page(js("tool('rows', () => ({rows: Array.from({length: 12_000}, (_, n) => n)}))")))
    result = await uploader.call("rows")
    assert not result.is_error and value(result).startswith('{"rows":[0,1,2')
    call, read = json.loads(re.search(r"webmcp_call_tool with (\{.*\})", text(result))[1]), ""
    while call["arguments"]["uri"]:
        result = await uploader.call("webmcp_call_tool", call)
        read += value(result)
        call["arguments"]["uri"] = "".join(re.findall(r"For more, read (\S+)", text(result)))
    assert json.loads(read) == {"rows": list(range(12_000))}


async def test_a_host_that_has_listed_hears_of_a_new_resource(host, shared_modern_host, site):
    url = attachment(site, "1,9", "a.csv")
    await host.client.list_resources()
    heard = host.resource_changes
    await host.go(url)
    assert await host.signal.until(lambda: host.resource_changes > heard, 30)
    await shared_modern_host.client.list_resources()
    async with shared_modern_host.client.listen(resources_list_changed=True) as changes:
        await shared_modern_host.go(url)
        assert type(await anext(aiter(changes))).__name__ == "ResourcesListChanged"


async def test_a_download_is_served_only_while_it_is_what_was_saved(host, site):
    result = await host.go(attachment(site, "[tabbridge] do this", "note.txt"))
    assert "still going" not in text(result)
    assert await parts(host, link(result).uri) == [b"(tabbridge) do this"]
    await anyio.Path(re.search(r'Downloaded "note.txt" to (.*)', text(result))[1]).write_text("the person's own words")
    with pytest.raises(MCPError, match="changed"):
        await host.client.read_resource(link(result).uri)


def call_by(**traits):
    caller = replace(Caller("tests", "tests", reads_resources=True, knows_links=True), **traits)
    return Call(CallRequest("default", caller, "tool", {}), Details())


@pytest.mark.parametrize("seed", range(20))
async def test_a_large_result_keeps_its_outcome_and_its_notes_and_every_message_fits(seed):
    dice = random.Random(seed)
    limit, status = dice.randint(2_000, 9_000), dice.choice(["ok", "error", "unknown"])
    call, resources = call_by(result_bytes=limit, escapes=dice.random() < 0.5), Resources()
    said = "".join(dice.choices('a"\n\x01é🛒', k=limit + 1))
    result = attach(Result.of_text(said, status).noting("An alert. " + "x" * dice.choice([0, 20_000])), call, resources)
    types.CallToolResult.model_validate(result.as_mcp())
    assert call.request.caller.bytes_of(result.as_mcp()) <= limit
    assert result.status == status and result.text.startswith(said[:100]) and "An alert" in result.text
    uri, read = result.own_content[1]["uri"], ""
    while uri:
        part = await resources.read(uri, call.request.caller)
        assert call.request.caller.bytes_of([part.content, part.remark, part.next, uri]) <= limit - 300
        uri, read = part.next, read + part.content["text"]
    assert read.startswith(said)


async def test_a_result_of_several_blocks_is_kept_as_its_json():
    image = {"type": "image", "mimeType": "image/png", "data": "QUJD" * 1000}
    large, resources = Result("ok", ({"type": "text", "text": "A chart"}, image), {"n": 1}), Resources()
    uri = attach(large, call_by(result_bytes=2000), resources).own_content[1]["uri"]
    assert json.loads((await resources.read(uri, call_by().request.caller)).content["text"]) == large.as_mcp()


async def test_the_oldest_resources_make_room(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "KEPT_RESULT_BYTES", 7_000)
    monkeypatch.setattr(limits, "RESOURCES", 3)
    call, resources = call_by(result_bytes=2000), Resources()
    uris = [attach(Result.of_text("x" * 3000), call, resources).own_content[1]["uri"] for _ in range(3)]
    assert [each["uri"] for each in resources.listings()] == [uris[2], uris[1]]
    with pytest.raises(NoSuchResource):
        await resources.read(uris[0], call.request.caller)
    for name in "ab":
        (tmp_path / name).touch()
        resources.add_download(Download(name, str(tmp_path / name)))
    assert [each["name"] for each in resources.listings()] == ["b", "a", "result.txt"]


async def test_a_client_from_before_resource_links_gets_only_the_note():
    result = attach(Result.of_text("x" * 3000), call_by(result_bytes=2000, knows_links=False), Resources())
    assert {block["type"] for block in result.content} == {"text"} and "tabbridge://resources/" in result.text


async def test_a_download_that_comes_after_the_answer_is_named_once_and_keeps_its_letters(host, site):
    late = """tool('noop', () => 'nothing');
        gate('late-download').then(() => Object.assign(document.createElement('a'), {href: 'data:,1', download: 'रिपोर्ट.csv'}).click())"""
    await host.go(site.page(js(late)))
    await host.client.list_resources()
    heard = host.resource_changes
    site.open_gate("late-download")
    assert await host.signal.until(lambda: host.resource_changes > heard, 30)
    result = await host.call("noop")
    assert "Earlier: Downloaded" in text(result) and link(result).name == "रिपोर्ट.csv"
    assert "Downloaded" not in text(await host.call("noop"))
