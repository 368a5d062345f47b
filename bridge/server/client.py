"""An MCP client, with which the demo's tour starts and calls a bridge as a host would."""

import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import mcp_types as types
from mcp import Client, StdioServerParameters

from bridge import __version__
from bridge.base.values import JsonObject
from bridge.outcomes.results import Result


@dataclass
class Host:
    client: Client

    async def tool_names(self) -> list[str]:
        return [tool.name for tool in (await self.client.list_tools()).tools]

    async def call(self, name: str, arguments: JsonObject) -> Result:
        result = await self.client.call_tool(name, arguments)
        content = tuple(block.model_dump(by_alias=True, exclude_none=True) for block in result.content)
        return Result("error" if result.is_error else "ok", content, result.structured_content)


@asynccontextmanager
async def start_bridge(
    words: list[str],
    environment: dict[str, str],
    on_list_changed: Callable[[], None],
    on_question: Callable[[str], Awaitable[bool]] | None,
) -> AsyncIterator[Host]:
    """Starts `tabbridge WORDS` as a host would. Without `on_question`, it is a host with no elicitation."""

    async def on_message(message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            on_list_changed()

    async def on_elicitation(context: Any, params: types.ElicitRequestParams) -> types.ElicitResult:
        yes = on_question is not None and await on_question(params.message)
        return (
            types.ElicitResult(action="accept", content={"approve": True})
            if yes
            else types.ElicitResult(action="decline")
        )

    command = StdioServerParameters(
        command=sys.executable, args=["-P", "-m", "bridge", *words], env=os.environ | environment
    )
    async with Client(
        command,
        mode="legacy",
        cache=None,
        validate_tool_results=False,
        client_info=types.Implementation(name="tabbridge demo", version=__version__),
        message_handler=on_message,
        elicitation_callback=on_elicitation if on_question else None,
    ) as client:
        yield Host(client)
