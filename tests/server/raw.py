"""A Streamable HTTP client that does only what a test tells it to, such as hanging up or never reading on."""

import json
from contextlib import asynccontextmanager
from itertools import count

import httpx2

_ids = count()


class RawClient:
    def __init__(self, http, name, modern, person):
        self._http, self._modern = http, modern
        self._about = {"name": name, "version": "1"}
        self._capabilities = {"elicitation": {}} if person else {}

    async def greet(self):
        hello = {"protocolVersion": "2025-11-25", "capabilities": self._capabilities, "clientInfo": self._about}
        async with self.asking("initialize", hello) as response:
            self._http.headers["Mcp-Session-Id"] = response.headers["Mcp-Session-Id"]
            await response.aread()
        await self.post({"method": "notifications/initialized"})

    async def post(self, message):
        return await self._http.post("/mcp", json={"jsonrpc": "2.0", **message})

    @asynccontextmanager
    async def asking(self, method, params):
        """Yields the response, and hangs up afterwards."""
        headers = {}
        if self._modern:
            about = {
                "protocolVersion": "2026-07-28",
                "clientInfo": self._about,
                "clientCapabilities": self._capabilities,
            }
            params = params | {"_meta": {f"io.modelcontextprotocol/{key}": each for key, each in about.items()}}
            headers = {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": method}
            headers |= {"Mcp-Name": params["name"]} if "name" in params else {}
        message = {"jsonrpc": "2.0", "id": next(_ids), "method": method, "params": params}
        async with self._http.stream("POST", "/mcp", json=message, headers=headers) as response:
            yield response

    async def request(self, method, params=None):
        async with self.asking(method, params or {}) as response:
            return [message async for message in messages(response)][-1]["result"]

    async def call(self, name, arguments=None, **more):
        return await self.request("tools/call", {"name": name, "arguments": arguments or {}, **more})

    async def says(self, *call, **more):
        return text(await self.call(*call, **more))

    def standing_stream(self):
        if self._modern:
            return self.asking("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        return self._http.stream("GET", "/mcp")


def text(result):
    return "\n".join(block["text"] for block in result["content"])


async def messages(response):
    async for line in response.aiter_lines():
        if (data := line.removeprefix("data:").strip()).startswith("{"):
            yield json.loads(data)


async def hears(response, method):
    return await anext(message async for message in messages(response) if message.get("method") == method)


@asynccontextmanager
async def raw_client(bridge, name="raw", *, modern=False, person=False):
    headers = {"Accept": "application/json, text/event-stream"}
    # Loading the certificate authorities would take longer than a test, and nothing here is TLS.
    async with httpx2.AsyncClient(
        base_url=bridge.url, headers=headers, timeout=30, trust_env=False, verify=False
    ) as http:
        client = RawClient(http, name, modern, person)
        if not modern:
            await client.greet()
        yield client
