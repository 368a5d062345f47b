"""Plain HTTP, for what the SDK's client would never send."""

from contextlib import asynccontextmanager

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from tests.support.host import PATIENCE

ROUTES = [("POST", "/mcp"), ("GET", "/mcp"), ("DELETE", "/mcp"), ("GET", "/sse"), ("POST", "/messages/")]
ROUTES += [("GET", "/metrics")]
CLIENT = {"name": "wire", "version": "1"}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}
INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def message(method, params=None):
    return {"jsonrpc": "2.0", "id": method, "method": method, "params": params or {}}


@asynccontextmanager
async def stream(url, method, path, token=None, headers=None, **body):
    """Yields the response once its headers are there, and hangs up afterwards."""
    usual = {"Accept": "application/json, text/event-stream"} | ({"Authorization": f"Bearer {token}"} if token else {})
    async with (
        # Loading the certificate authorities would take longer than the request, and nothing here is TLS.
        httpx2.AsyncClient(trust_env=False, timeout=PATIENCE, verify=False) as http,
        http.stream(method, url + path, headers=usual | (headers or {}), **body) as response,
    ):
        yield response


async def request(*words, **more):
    async with stream(*words, **more) as response:
        await response.aread()
        return response


async def status(*words, **more):
    async with stream(*words, **more) as response:
        return response.status_code


async def statuses(url, token=None, headers=None, routes=ROUTES):
    return {await status(url, method, path, token, headers) for method, path in routes}


async def open_session(url, token=None):
    """The headers that name a new Streamable HTTP session."""
    response = await request(url, "POST", "/mcp", token, json=message("initialize", HELLO))
    headers = {"Mcp-Session-Id": response.headers["mcp-session-id"]}
    await request(url, "POST", "/mcp", token, headers, json=INITIALIZED)
    return headers


@asynccontextmanager
async def sse_session(url, token=None):
    """Yields the path that a new SSE session takes its messages at."""
    async with stream(url, "GET", "/sse", token) as response:
        lines = response.aiter_lines()

        async def next_data():
            while not (line := await anext(lines)).startswith("data:"):
                pass
            return line.removeprefix("data:").strip()

        path = await next_data()
        await request(url, "POST", path, token, json=message("initialize", HELLO))
        await next_data()
        await request(url, "POST", path, token, json=INITIALIZED)
        yield path


async def metrics(url, token):
    """Samples by name, with their label's value after a space."""
    families = text_string_to_metric_families((await request(url, "GET", "/metrics", token)).text)
    return {" ".join([s.name, *s.labels.values()]): s.value for family in families for s in family.samples}


async def logged(bridge, event, times=1, **fields):
    """Waits until the log has that many such lines, and returns the last of them."""

    def found():
        return [line for line in bridge.log if (fields | {"event": event}).items() <= line.items()]

    assert await bridge.signal.until(lambda: len(found()) >= times, 60), f"{event!r} {fields} is not in {bridge.log}"
    return found()[times - 1]
