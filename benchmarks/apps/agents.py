"""A scripted agent for each server. It can use only what its request and earlier results have shown it."""

import asyncio
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from typing import Literal

from benchmarks.report import amount, progress, require
from benchmarks.rpc import Json, StdioClient

_LOOK_AGAIN, _PATIENCE, _LARGEST_LIMIT = 0.1, 30, 20
_FIELD_TYPES = {"type": "textbox", "select": "combobox"}
_PAGE = re.compile(r"^(?:The page is now|- Page URL:) ([^#\s]+)", re.MULTILINE)


class Stuck(Exception):
    """The job cannot go on."""


class ToldOfFailure(Stuck):
    """A result was an error."""


@dataclass(frozen=True)
class Target:
    """An element, or a text to read. Each pattern matches what one server writes for it, up to its reference."""

    ours: str
    peer: str = ""
    """Empty if it is the same."""
    words: str = ""
    """What to search for if no result has shown it yet. With none, the agent looks at the page."""
    inside: "Target | None" = None
    """What holds it, so that the peer's snapshot can be of that alone."""
    is_redrawn: bool = False
    """Whether the act before has replaced it, so that an earlier reference is of no use."""


Seen = Callable[[Target], object]


@dataclass(frozen=True)
class Step:
    action: Literal["click", "double_click", "type", "select", "press", "drag"]
    target: Target
    text: str = ""
    to: Target | None = None
    needs_keys: bool = False
    """Whether the page overlooks a value that is set without keys."""


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    size: int = 0
    """The bytes of all results."""
    seconds: float = 0
    questions: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return f"{self.calls}, {amount(self.size, 'B')}, {amount(self.seconds, 's')}"


@dataclass
class Agent(ABC):
    client: StdioClient
    request: str
    """What the user asked for, which includes the address to start at."""
    searches: bool = True
    """Whether it searches for the words of its request. Otherwise it looks at the page."""
    is_verbose: bool = False
    cost: Cost = field(default_factory=Cost)
    results: list[str] = field(default_factory=list)
    _page: str = ""
    _on_this_page: int = 0
    _since_the_last_act: int = 0
    """These two are indices of `results`."""

    async def open(self, url: str) -> None:
        self._require_known(url)
        await self._open(url)

    async def do(self, *steps: Step) -> None:
        """Acts whose elements are all in the page already, in as few calls as the server allows."""
        await self._look_for([target for step in steps for target in (step.target, step.to) if target], self._is_shown)
        await self._do(steps)

    async def read(self, target: Target) -> list[str]:
        """Each match, or its first group, in a result since the last act. A script ends with this."""
        await self._look_for([target], self._matches)
        return self._matches(target)

    async def call(self, tool: str, /, **arguments: object) -> Json:
        asked, began = len(self.client.questions), time.perf_counter()
        result = await self.client.attempt(tool, **arguments)
        seconds, text = time.perf_counter() - began, _text_of(result)
        if (page := _PAGE.search(text)) and page[1] != self._page:
            self._page, self._on_this_page = page[1], len(self.results)
        self.results.append(text)
        self.cost += Cost(1, len(text.encode()), seconds, len(self.client.questions) - asked)
        if self.is_verbose:
            questions = [f"? {each.splitlines()[0]}" for each in self.client.questions[asked:]]
            progress(
                "\n".join([f"> {tool} {arguments}", *questions, f"< {len(text.encode())} B, {seconds:.1f} s", text])
            )
        if result.get("isError"):
            raise ToldOfFailure(text)
        return result

    def _words(self, targets: Sequence[Target]) -> list[str]:
        """What to search for. Empty if that would not find them all."""
        words = list(dict.fromkeys(each.words for each in targets))
        for each in words:
            self._require_known(each)
        return words if self.searches and all(words) else []

    def _require_known(self, words: str) -> None:
        known = (words.casefold() in each.casefold() for each in (self.request, *self.results))
        require(any(known), f"the script uses {words!r}, which is neither in its request nor in a result")

    def _ref(self, target: Target) -> str:
        pattern = re.compile(rf"(?:{self._pattern(target)}).*?\[ref=(?P<ref>\w+)\]", re.MULTILINE)
        matches = map(pattern.search, reversed(self._current(target)))
        return next((each["ref"] for each in matches if each), "")

    def _current(self, target: Target) -> list[str]:
        return self.results[self._since_the_last_act if target.is_redrawn else self._on_this_page :]

    def _is_shown(self, target: Target) -> object:
        """The peer gives a disabled button no reference, so it has to look again when that button's turn comes."""
        disabled = re.compile(rf"(?:{self._pattern(target)}).*\[disabled\]", re.MULTILINE)
        return self._ref(target) or any(map(disabled.search, self._current(target)))

    def _matches(self, target: Target) -> list[str]:
        pattern = re.compile(self._pattern(target), re.MULTILINE)
        return next(filter(None, map(pattern.findall, reversed(self.results[self._since_the_last_act :]))), [])

    def _stuck(self, targets: Sequence[Target], seen: Seen) -> Stuck:
        return Stuck(f"no result has shown {[self._pattern(each) for each in targets if not seen(each)]}")

    @abstractmethod
    def _pattern(self, target: Target) -> str: ...
    @abstractmethod
    async def _open(self, url: str) -> None: ...
    @abstractmethod
    async def _do(self, steps: Sequence[Step]) -> None: ...
    @abstractmethod
    async def _look_for(self, targets: Sequence[Target], seen: Seen) -> None:
        """Raises Stuck."""


class Ours(Agent):
    """tabbridge. A navigation or an act is sent once the script has said what it needs next, which is its `find`."""

    _unsent: tuple[str, Json] | None = None

    def _pattern(self, target: Target) -> str:
        return target.ours

    async def _open(self, url: str) -> None:
        self._unsent = "webmcp_navigate", {"url": url}

    async def _do(self, steps: Sequence[Step]) -> None:
        acts = [
            {"ref": self._ref(step.target), "action": step.action}
            | ({"text": step.text} if step.text else {})
            | ({"to": self._ref(step.to)} if step.to else {})
            for step in steps
        ]
        self._since_the_last_act = len(self.results)
        self._unsent = "webmcp_act", {"steps": acts} if len(acts) > 1 else acts[0]

    async def _look_for(self, targets: Sequence[Target], seen: Seen) -> None:
        find = {"find": "|".join(words)} if (words := self._words(targets)) else {}
        if self._unsent:
            (tool, arguments), self._unsent = self._unsent, None
            await self.call(tool, **arguments, **find)
        if not all(map(seen, targets)):
            await self.call("webmcp_snapshot", **find)
        if not all(map(seen, targets)):
            raise self._stuck(targets, seen)


class Peer(Agent):
    """@playwright/mcp. It never reads the snapshot files that its acts link to."""

    def _pattern(self, target: Target) -> str:
        return target.peer or target.ours

    async def _open(self, url: str) -> None:
        await self.call("browser_navigate", url=url)

    async def _do(self, steps: Sequence[Step]) -> None:
        """Fields go in one call. A last field takes the Enter key with it."""
        waiting, fields = list(steps), list[Json]()
        while waiting:
            step = waiting.pop(0)
            await self._look_for([step.target], self._ref)
            target = self._ref(step.target)
            submits = step.action == "type" and waiting[:1] == [Step("press", step.target, "Enter")]
            if step.needs_keys:
                await self.call("browser_type", target=target, text=step.text, slowly=True)
            elif step.action in _FIELD_TYPES and not submits:
                fields.append({"target": target, "name": "", "type": _FIELD_TYPES[step.action], "value": step.text})
                if not waiting or waiting[0].action not in _FIELD_TYPES:
                    await self.call("browser_fill_form", fields=fields)
                    fields = []
            elif submits:
                await self.call("browser_type", target=target, text=step.text, submit=bool(waiting.pop(0)))
            elif step.to:
                await self.call("browser_drag", startTarget=target, endTarget=self._ref(step.to))
            elif step.action == "press":
                await self.call("browser_press_key", key=step.text)
            else:
                await self.call("browser_click", target=target, doubleClick=step.action == "double_click")
        self._since_the_last_act = len(self.results) - 1

    async def _look_for(self, targets: Sequence[Target], seen: Seen) -> None:
        if not (missing := [each for each in targets if not seen(each)]):
            return
        if self.searches and (around := missing[0].inside):
            await self._look_for([around], self._ref)
            await self._look("browser_snapshot", {"target": self._ref(around)}, "depth", missing, seen)
        elif words := self._words(missing):
            regex = f"/{'|'.join(map(_as_a_regex, words))}/i"
            await self._look("browser_find", {"regex": regex}, "maxResults", missing, seen)
        else:
            await self._look("browser_snapshot", {}, "depth", missing, seen)

    async def _look(self, tool: str, arguments: Json, limit: str, missing: Sequence[Target], seen: Seen) -> None:
        """It is charged for one look, however often it has to look while the page loads.

        An agent that searches is charged for the smallest `limit` that would have done, which only hindsight knows.
        """
        before, began = self.cost, time.perf_counter()
        while True:
            await self.call(tool, **arguments)
            if all(map(seen, missing)):
                break
            if time.perf_counter() > began + _PATIENCE:
                self.cost = before
                raise self._stuck(missing, seen)
            self.results.pop()
            await asyncio.sleep(_LOOK_AGAIN)
        seconds, whole, wanted = time.perf_counter() - began, self.results[-1], list(map(seen, missing))
        for most in range(1, _LARGEST_LIMIT if self.searches else 0):
            self.results[-1] = _text_of(await self.client.attempt(tool, **arguments, **{limit: most}))
            if list(map(seen, missing)) == wanted:
                break
        else:
            self.results[-1] = whole
        self.cost = before + Cost(1, min(len(each.encode()) for each in (whole, self.results[-1])), seconds)


def _text_of(result: Json) -> str:
    return "\n".join(block["text"] for block in result["content"])


def _as_a_regex(words: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", words)
