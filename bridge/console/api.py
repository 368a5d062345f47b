"""What an operator can ask of the console. Every route here is reached only with an operator's token."""

from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar

import anyio
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

from bridge.approvals.questions import EXPIRED, Answer, Question
from bridge.base import values
from bridge.base.log import log
from bridge.base.values import JsonObject
from bridge.browser import Gesture, Screencast
from bridge.calls.request import Caller
from bridge.console import feed, screens
from bridge.console.event_stream import event_stream
from bridge.console.timeline import BY_HAND, Timeline
from bridge.runtime.bridge import Bridge
from bridge.runtime.hub import Hub
from bridge.workspace.tab_limits import AtCapacity

_BODY_BYTES = 1_000_000
_KEYS_KEPT = 1000


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Call(_Body):
    name: str
    arguments: JsonObject = {}
    key: str = Field("", max_length=64)
    """A request that is sent again with the same key gets the same call."""


class _Cancel(_Body):
    id: str


class _Answer(_Body):
    id: str
    yes: bool
    text: str = ""
    always: bool = False
    browse: bool = False
    revision: int = 0


class _Input(_Body):
    gestures: list[Gesture] = Field(max_length=500)


class _Go(_Body):
    to: Literal["back", "reload", "start"]


B = TypeVar("B", bound=_Body)


class Api:
    def __init__(self, hub: Hub, timeline: Timeline) -> None:
        self._hub, self._timeline, self._screens = hub, timeline, screens.Screens()
        self._begun: dict[tuple[str, str], str] = {}

    async def events(self, request: Request, operator: str) -> ASGIApp:
        return event_stream(feed.follow(self._hub, self._bridge(request), self._timeline, self._screens, operator))

    async def screen(self, request: Request, operator: str) -> ASGIApp:
        bridge, screen = self._bridge(request), self._screen(request)
        log.info("live view opened", operator=operator, principal=bridge.name)
        return event_stream(screens.pictures(bridge, screen))

    async def input(self, request: Request, operator: str) -> ASGIApp:
        body = await self._read(request, _Input)
        screen, principal = self._screen(request), self._bridge(request).name

        async def ask(question: Question) -> Answer:
            with anyio.move_on_after(self._hub.settings.person_timeout):
                return await self._hub.approvals.ask(principal, f"console:{operator}", question, screen.tab)
            return EXPIRED

        if not await screen.perform(body.gestures, f"console:{operator}", ask):
            raise Refusal(409, "The tab did not take that input. It may be busy, or waiting on a dialog.")
        return JSONResponse({})

    async def go(self, request: Request, operator: str) -> ASGIApp:
        to = (await self._read(request, _Go)).to
        if problem := await self._screen(request).go(to):
            raise Refusal(409, problem)
        return JSONResponse({})

    async def wake(self, request: Request, operator: str) -> ASGIApp:
        bridge = self._bridge(request)
        try:
            bridge.workspaces.shared.wake()
        except AtCapacity as error:
            raise Refusal(429, str(error)) from None
        for site in bridge.live.sites.all:
            site.wake()
        return JSONResponse({})

    async def call(self, request: Request, operator: str) -> ASGIApp:
        """Answers at once, and the result follows in the timeline. With a `tab`, the call is in that conversation.

        A browser opens six connections to a host. Calls that held one each while they waited for approval would
        leave none to approve them with.
        """
        body = await self._read(request, _Call)
        if begun := self._begun.get((operator, body.key)):
            return JSONResponse({"id": begun}, 202)
        caller = Caller(client=f"console:{operator}", key=(BY_HAND, operator), operator=operator, sees_the_tab=True)
        bridge = self._bridge(request)
        workspace = bridge.workspaces.holding(self._screen(request).tab) if request.query_params.get("tab") else None
        call = bridge.begin(body.name, body.arguments, caller, workspace)
        if (
            call.request.caller is caller
        ):  # `webmcp_wait` gives an agent's call, whose result is the agent's to collect.
            self._hub.tasks.start_soon(call.finished)
        if body.key:
            self._begun[operator, body.key] = call.id
        if len(self._begun) > _KEYS_KEPT:
            del self._begun[next(iter(self._begun))]
        return JSONResponse({"id": call.id}, 202)

    async def image(self, request: Request, operator: str) -> ASGIApp:
        if (url := self._timeline.images.get(request.query_params.get("id", ""))) is None:
            raise Refusal(404, "This image is no longer kept.")
        return JSONResponse({"url": url})

    async def cancel(self, request: Request, operator: str) -> ASGIApp:
        body = await self._read(request, _Cancel)
        call = self._bridge(request).calls.get(body.id)
        if call is None or call.result:
            raise Refusal(409, "That call has already ended.")
        log.info("call cancelled at the console", call=call.id, operator=operator)
        call.cancel(f"console:{operator}")
        return JSONResponse({})

    async def answer(self, request: Request, operator: str) -> ASGIApp:
        body = await self._read(request, _Answer)
        answer = Answer(
            body.yes, f"console:{operator}", body.text, always=body.always, browse=body.browse, revision=body.revision
        )
        if (pending := self._hub.approvals.pending.get(body.id)) and not pending.takes(answer):
            raise Refusal(412, "The form has changed since you read it. Read it again.")
        if not self._hub.approvals.answer(body.id, answer):
            raise Refusal(409, "That question has already been answered or withdrawn.")
        return JSONResponse({})

    def _bridge(self, request: Request) -> Bridge:
        name = request.query_params.get("principal") or next(iter(self._hub.bridges))
        if name not in self._hub.bridges:
            raise Refusal(404, "There is no such principal.")
        return self._hub.bridges[name]

    def _screen(self, request: Request) -> Screencast:
        screen = self._screens.of(self._bridge(request)).get(request.query_params.get("tab", ""))
        if screen is None or not screen.available:
            raise Refusal(404, "That tab is gone.")
        return screen

    async def _read(self, request: Request, model: type[B]) -> B:
        limit, body = min(_BODY_BYTES, self._hub.settings.max_body_bytes), bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise Refusal(413, f"The request is larger than the limit of {limit:,} bytes.")
        try:
            return model.model_validate(values.loads(body.decode()))
        except ValidationError as error:  # Its own text would repeat what was typed.
            where = ".".join(map(str, error.errors()[0]["loc"]))
            raise Refusal(400, f"The request is wrong at {values.shorten(where, 100) or 'its top level'}.") from None
        except ValueError:
            raise Refusal(400, "The request is not JSON.") from None


ROUTES: dict[tuple[str, str], Callable[[Api, Request, str], Awaitable[ASGIApp]]] = {
    ("GET", "/api/events"): Api.events,
    ("GET", "/api/screen"): Api.screen,
    ("GET", "/api/image"): Api.image,
    ("POST", "/api/input"): Api.input,
    ("POST", "/api/go"): Api.go,
    ("POST", "/api/wake"): Api.wake,
    ("POST", "/api/call"): Api.call,
    ("POST", "/api/cancel"): Api.cancel,
    ("POST", "/api/answer"): Api.answer,
}
