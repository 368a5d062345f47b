"""The scenarios of MCP's own conformance suite that apply to a server with tools and nothing else."""

import json
from pathlib import Path

import anyio
import playwright
import pytest

from tests.support.site import js

pytestmark = pytest.mark.anyio

NODE = Path(playwright.__file__).parent / "driver/node"  # The suite needs a newer Node than Debian's.
SUITE = Path(__file__).parents[2] / "node_modules/@modelcontextprotocol/conformance/dist/index.js"
SCENARIOS = [
    *("server-initialize", "ping", "tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-audio"),
    *("tools-call-embedded-resource", "tools-call-mixed-content", "tools-call-error", "tools-call-with-progress"),
    *("json-schema-2020-12", "server-sse-multiple-streams", "dns-rebinding-protection"),
]
PAGE = js("""const text = {type: 'text', text: 'Some text'}, image = {type: 'image', mimeType: 'image/png', data: document.createElement('canvas').toDataURL()};
    const resource = {type: 'resource', resource: {uri: 'test://resource', mimeType: 'text/plain', text: 'Embedded'}};
    const give = (name, ...content) => tool(name, () => ({content}));
    give('test_simple_text', text); give('test_image_content', image); give('test_embedded_resource', resource);
    give('test_audio_content', {type: 'audio', mimeType: 'audio/wav', data: 'QUJD'});
    give('test_multiple_content_types', text, image, resource);
    tool('test_error_handling', () => {throw new Error('On purpose')});
    tool('test_tool_with_progress', () => sleep(4500).then(() => 'done'));
    tool('json_schema_2020_12_tool', () => 1, {inputSchema: {$schema: 'https://json-schema.org/draft/2020-12/schema',
      type: 'object', $defs: {address: {type: 'object', properties: {street: {type: 'string'}, city: {type: 'string'}}}},
      properties: {name: {type: 'string'}, address: {$ref: '#/$defs/address'}}, additionalProperties: false}})""")


async def test_the_applicable_scenarios_pass(shared_http, site, tmp_path):
    async with shared_http.connect() as host:
        await host.go(site.page(PAGE))
    # Starting the suite costs more than any scenario, so one process runs them all, and the rest fail unread.
    command = [NODE, SUITE, "server", "--url", f"{shared_http.url}/mcp", "--suite", "all", "--output-dir", tmp_path]
    done = await anyio.run_process(command, cwd=tmp_path, check=False)
    for scenario in SCENARIOS:
        files = list(tmp_path.glob(f"server-{scenario}-[0-9]*/checks.json"))
        assert len(files) == 1, (scenario, done.stderr.decode()[-2000:])
        statuses = {check["status"] for check in json.loads(files[0].read_bytes())}
        assert "SUCCESS" in statuses and "FAILURE" not in statuses, files[0].read_text()
