"""Talking to a model. The one importer of pydantic-ai, which is an optional extra."""

import base64
import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import groupby

import httpx2
from pydantic_ai import direct, exceptions, messages, models
from pydantic_ai.tools import ToolDefinition

from bridge.authoring.agent.providers import Choice
from bridge.authoring.agent.steps import Called, Message, Said
from bridge.base import values
from bridge.base.errors import BridgeError, UsageError
from bridge.base.values import JsonObject
from bridge.outcomes.results import Result

_CONNECTING = 10.0
_NO_KEY = "none"  # With an empty key, a client would read the provider's from the environment.
_LONGEST_REASON = 300


class ModelError(BridgeError):
    """The model gave no reply. Another try may get one, which is not so after a UsageError."""


@dataclass(frozen=True)
class RequestedCall:
    """A call as the model wrote it."""

    id: str
    name: str
    arguments: str
    """JSON text, or what the model took for it."""


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[RequestedCall, ...]
    cut_off: bool


class Model:
    def __init__(self, choice: Choice) -> None:
        """Raises ImportError without the provider's own client."""
        self.choice, self._client = choice, _client(choice)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        if self.choice.url:
            try:
                async with httpx2.AsyncClient(timeout=_CONNECTING) as http:
                    await http.head(self.choice.url)
            except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.InvalidURL) as error:
                raise self._explained(error) from None
            except httpx2.HTTPError:
                pass  # A server is listening, and it need not support HEAD.
        async with self._client:
            yield

    def chat(self, instructions: str, earlier: Sequence[Message]) -> "Chat":
        return Chat(self, instructions, earlier)

    async def request(
        self, history: Sequence[messages.ModelMessage], parameters: models.ModelRequestParameters
    ) -> messages.ModelResponse:
        try:
            return await direct.model_request(
                self._client,
                history,
                model_settings={"request_timeout": self.choice.timeout},
                model_request_parameters=parameters,
                instrument=False,
            )
        except Exception as error:  # The clients do not check a reply's shape, so a wrong one can raise anything.
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> BridgeError:
        name, variable, where = self.choice.name, self.choice.key_variable, self.choice.url or "the provider"
        status = getattr(error, "status_code", None)
        said = self._reason(error)
        if isinstance(error, exceptions.ModelAuthenticationError) or status == 401:
            fault = f"refused the key in {variable}; check it" if self.choice.key else f"wants a key; set {variable}"
            return UsageError(f"{where} {fault}")
        if isinstance(error, exceptions.ModelNotFoundError) or status == 404:
            check = "--model and the address" if self.choice.url else "--model"
            return UsageError(f"{where} has no model {name!r}; check {check} ({said})")
        if isinstance(error, exceptions.ModelQuotaExceededError):
            return UsageError(f"the quota for {name} is used up; add to it, or choose another --model ({said})")
        if isinstance(error, exceptions.ModelRateLimitError) or status == 429:
            return ModelError(f"{name} is at its rate limit; wait and try again, or choose another --model ({said})")
        if isinstance(error, exceptions.ModelRequestTimeout):
            return ModelError(f"{name} gave no reply in {self.choice.timeout:g} s; try again, or raise --model-timeout")
        if isinstance(error, exceptions.ModelContextWindowExceededError):
            return ModelError(f"the tools and results are too long for {name}; use a larger context window ({said})")
        if not status and isinstance(error, exceptions.ModelConnectionError | httpx2.HTTPError | httpx2.InvalidURL):
            check = "start the model's server, or check the address" if self.choice.url else "check the network"
            return ModelError(f"cannot reach {where}; {check} ({said})")
        return ModelError(f"{name} gave no usable reply; try again, or choose another --model ({said})")

    def _reason(self, error: Exception) -> str:
        """The server's own words, on one line. Some repeat the key that they were sent."""
        said = getattr(error, "body", None) or str(error) or type(error).__name__
        while isinstance(said, dict) and (inner := said.get("error") or said.get("message")):
            said = inner
        text = str(said).replace(self.choice.key, "[key]") if self.choice.key else str(said)
        status = f"HTTP {error.status_code}: " if isinstance(error, exceptions.ModelHTTPError) else ""
        return status + values.shorten(values.printable(" ".join(text.split())), _LONGEST_REASON)


class Chat:
    """One conversation. The model's replies go back to it as they came, with any signed reasoning."""

    def __init__(self, model: Model, instructions: str, earlier: Sequence[Message]) -> None:
        self._model, self._instructions = model, instructions
        self._history = _history(earlier)
        self._results: list[messages.ToolReturnPart] = []

    async def reply(self, listings: Sequence[JsonObject]) -> Reply:
        """`listings` are the tools as `tools/list` has them. Raises ModelError or UsageError."""
        if self._results:
            self._history.append(messages.ModelRequest(self._results))
            self._results = []
        parameters = models.ModelRequestParameters(
            function_tools=[_tool(each) for each in listings],
            instruction_parts=[messages.InstructionPart(content=self._instructions)],
        )
        self._history.append(response := await self._model.request(self._history, parameters))
        calls = tuple(
            RequestedCall(each.tool_call_id, each.tool_name, _as_text(each.args)) for each in response.tool_calls
        )
        cut_off = response.finish_reason in ("length", "content_filter", "error")
        return Reply(values.well_formed(response.text or "").strip(), calls, cut_off)

    def tell(self, call: RequestedCall, result: Result) -> None:
        pieces = [_piece(block) for block in result.in_blocks_alone().content]
        text = "\n".join(each for each in pieces if isinstance(each, str))
        images = [each for each in pieces if not isinstance(each, str)]
        self._results.append(
            messages.ToolReturnPart(
                call.name,
                [text, *images] if images else text,
                call.id,
                outcome="failed" if result.is_error else "success",
            )
        )


def _client(choice: Choice) -> models.Model:
    """Each provider's client takes a second or more to import, so only the chosen one is."""
    name, url, key = choice.name, choice.url, choice.key or _NO_KEY
    if choice.api == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=url))
    if choice.api == "gemini":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        # The other providers' clients retry like this by themselves, and Google's only when it is told to.
        retries = HttpRetryOptions(attempts=3, initial_delay=0.5, jitter=0.25)
        return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=url, retry_options=retries))
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if choice.api == "responses":
        return OpenAIResponsesModel(name, provider=OpenAIProvider(api_key=key, base_url=url))
    if url is None:
        return OpenAIChatModel(name, provider=OpenAIProvider(api_key=key))
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("compatible", api_key=key, base_url=url))


def _tool(listing: JsonObject) -> ToolDefinition:
    """The tool is not strict, or the library would rewrite its schema and the model fill every optional field."""
    name, description, schema = listing["name"], listing["description"], listing["inputSchema"]
    return ToolDefinition(name=name, description=description, parameters_json_schema=schema, strict=False)


def _as_text(arguments: str | JsonObject | None) -> str:
    return (arguments.strip() if isinstance(arguments, str) else arguments and json.dumps(arguments)) or "{}"


def _piece(block: JsonObject) -> str | messages.BinaryContent:
    holder = block.get("resource", block)
    if "text" in holder:
        return str(holder["text"])
    data, kind = holder.get("data", holder.get("blob")), holder.get("mimeType", "")
    if data and kind.startswith("image/"):
        return messages.BinaryContent(base64.b64decode(data), media_type=kind)
    return values.dumps({"type": block["type"]} | {key: holder[key] for key in holder if key not in ("data", "blob")})


def _history(earlier: Sequence[Message]) -> list[messages.ModelMessage]:
    """In the one shape that every provider takes: turns that alternate, begin and end with the user's, and answer
    each call in the turn after it. What a suite leaves out of that is filled in."""
    parts: list[messages.UserPromptPart | messages.ToolReturnPart | messages.TextPart | messages.ToolCallPart] = []
    waiting: list[messages.ToolCallPart] = []

    def call(name: str, arguments: JsonObject) -> None:
        if parts and isinstance(parts[-1], messages.ToolReturnPart):
            answer_the_rest()
        waiting.append(messages.ToolCallPart(_usable(name), arguments, f"call{len(parts):05}"))
        parts.append(waiting[-1])

    def answer(made: messages.ToolCallPart, response: object) -> None:
        waiting.remove(made)
        text = response if isinstance(response, str) else values.dumps(response)
        parts.append(messages.ToolReturnPart(made.tool_name, text, made.tool_call_id))

    def answer_the_rest() -> None:
        while waiting:
            answer(waiting[0], "The result was not kept.")

    for message in earlier:
        if isinstance(message, Said):
            if message.text.strip():
                answer_the_rest()
                parts.append((messages.UserPromptPart if message.role == "user" else messages.TextPart)(message.text))
        elif isinstance(message, Called):
            call(message.name, message.arguments)
        else:
            if not any(each.tool_name == _usable(message.name) for each in waiting):
                call(message.name, {})
            answer(next(each for each in waiting if each.tool_name == _usable(message.name)), message.response)
    answer_the_rest()
    if not parts or not isinstance(parts[0], messages.UserPromptPart):
        parts.insert(0, messages.UserPromptPart("Begin."))
    if isinstance(parts[-1], messages.TextPart):
        parts.append(messages.UserPromptPart("Go on."))

    history: list[messages.ModelMessage] = []
    for _, group in groupby(parts, lambda part: isinstance(part, messages.TextPart | messages.ToolCallPart)):
        turn = list(group)
        said = [each for each in turn if isinstance(each, messages.TextPart | messages.ToolCallPart)]
        heard = [each for each in turn if isinstance(each, messages.UserPromptPart | messages.ToolReturnPart)]
        history.append(messages.ModelResponse(said) if said else messages.ModelRequest(heard))
    return history


def _usable(name: str) -> str:
    """A page's names may hold dots, which the providers refuse even in a call that is past."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "tool"
