"""A suite file, in the format of `webmcp-evals`: reading its cases, and adding one."""

import difflib
import json
import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bridge.authoring.agent.steps import Called, Message, Responded, Said, Step
from bridge.authoring.suites import constraints
from bridge.authoring.suites.constraints import MISSING, inside
from bridge.authoring.suites.returned import has_failed
from bridge.base import values
from bridge.base.errors import UsageError
from bridge.base.values import JsonObject
from bridge.storage.atomic_files import write_atomically

_DEPTH = 100
_CALL_KEYS = ("functionName", "arguments", "result", "mockOutput", "optional")
_SHAPE = 'A suite is a list of cases, as in [{"name": …, "messages": […], "expectedCall": [{"functionName": …}]}]'
_NAN_OUTSIDE_STRINGS = re.compile(r'"(?:[^"\\]|\\.)*+"|(NaN|Infinity|[\d.]++[eE]\+?\d{3,})')


@dataclass(frozen=True)
class Expected:
    """A call. Its arguments and its result may hold constraints."""

    name: str
    arguments: JsonObject | None = None
    """None allows any."""
    result: Any = MISSING
    optional: bool = False


@dataclass(frozen=True)
class Group:
    nodes: tuple["Expected | Group", ...]
    ordered: bool = True

    @property
    def calls(self) -> list[Expected]:
        """In the order in which they are written."""
        return [call for node in self.nodes for call in (node.calls if isinstance(node, Group) else [node])]


@dataclass(frozen=True)
class Case:
    name: str
    messages: tuple[Message, ...]
    expected: Group
    doubts: tuple[str, ...] = ()
    """Keys that are ignored, but look like a slip for one that is not."""

    def why_skipped(self, *, with_model: bool) -> str:
        if with_model:
            last = self.messages[-1] if self.messages else None
            prompts = isinstance(last, Responded) or (isinstance(last, Said) and last.role == "user")
            return "" if prompts else "its messages do not end with one for a model to answer"
        required = any(not call.optional for call in self.expected.calls)
        return "" if required else "it requires no call, so it needs --model"


class _Fault(Exception):
    def __init__(self, path: str, what: str) -> None:
        super().__init__(f"{path or 'it'} {what}")


def load(path: Path) -> list[Case]:
    """Raises UsageError, with the place of the fault."""
    return _cases(path, _decode(path, _read(path))[0])


def check_addable(path: Path) -> None:
    """Raises the UsageError that `add_case` would, so that a run need not be wasted."""
    _existing(path)


def add_case(path: Path, sentence: str, steps: Sequence[Step]) -> None:
    """Appends a case to a suite, or starts one. The text that was there stays as it was.

    A call that failed is saved as optional: a replay leaves it out, and a model need not repeat it.
    """
    text, encoding, names = _existing(path)
    title = " ".join(sentence.split())
    calls = [
        {"functionName": step.name, "arguments": constraints.literally(step.arguments)}
        | ({"optional": True} if has_failed(step) else {})
        for step in steps
    ]
    case = {
        "name": next(name for name in _numbered(title) if name not in names),
        "messages": [{"role": "user", "type": "message", "content": sentence}],
        "expectedCall": calls or None,
    }
    newline = "\r\n" if "\r\n" in text else "\n"
    indent = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    added = values.well_formed("\n" + json.dumps(case, ensure_ascii=False, indent=indent))
    before, _, after = text.rpartition("]")
    text = before.rstrip() + ("," if names else "") + added.replace("\n", newline + indent) + newline + "]" + after
    target = path.resolve()
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o644
        write_atomically(target, text.encode(encoding), mode)
    except OSError as error:
        raise UsageError(f"cannot write the suite {path}: {error.strerror}") from None


def _existing(path: Path) -> tuple[str, str, set[str]]:
    """The text to add to, its encoding, and the names of its cases."""
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        raise UsageError(f"cannot write the suite {path}: there is no folder {target.parent}")
    exists = os.path.lexists(target)
    if exists and not os.path.isfile(target):  # noqa: PTH113
        raise UsageError(f"cannot write the suite {path}: it is not a file")
    # Replacing a file asks only its folder's permission, which would get round a read-only file.
    if not os.access(target.parent, os.W_OK) or (exists and not os.access(target, os.W_OK)):
        raise UsageError(f"cannot write the suite {path}: it or its folder is read-only")
    text, encoding = _decode(path, _read(path) if exists else b"")
    text = text if text.strip() else "[]\n"
    return text, encoding, {case.name for case in _cases(path, text)}


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({n})" for n in range(2, 2**63))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read the suite {path}: {error.strerror}") from None


def _decode(path: Path, data: bytes) -> tuple[str, str]:
    try:
        return data.decode(encoding := json.detect_encoding(data)), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: this is not UTF-8. Save the file with that encoding") from None


def _cases(path: Path, text: str) -> list[Case]:
    given = _parse(path, text)
    if isinstance(given, dict) and "tools" in given:
        raise UsageError(
            f"{path} describes tools, and is not a suite. Give the file of cases, usually evals.json. "
            "The tools are read from the page."
        )
    if not isinstance(given, list):
        raise UsageError(f"{path} is not a suite: it holds {_kind(given)}, not a list. {_SHAPE}")
    cases = []
    for number, each in enumerate(given, 1):
        try:
            cases.append(_case(each, number))
        except _Fault as fault:
            name = each.get("name") if isinstance(each, dict) else None
            named = f" ({values.shorten(values.dumps(name), 80)})" if isinstance(name, str) else ""
            raise UsageError(values.printable(f"{path}, case {number}{named}: {fault}")) from None
    return cases


def _parse(path: Path, text: str) -> Any:
    if not text.strip():
        raise UsageError(f"{path} is empty. {_SHAPE}")
    try:
        return values.loads(text)
    except json.JSONDecodeError as error:
        fault = error
    except ValueError as error:
        at = next((found.start() for found in _NAN_OUTSIDE_STRINGS.finditer(text) if found[1]), 0)
        fault = json.JSONDecodeError(str(error), text, at)
    why = fault.msg.removesuffix(" at").removesuffix(" starting")
    if text.startswith(("//", "/*"), fault.pos):
        why = "it cannot have comments"
    elif text[: fault.pos].rstrip().endswith(",") and text.startswith(("]", "}"), fault.pos):
        why = "remove the comma before this bracket"
    raise UsageError(f"{path}, line {fault.lineno}, column {fault.colno}: this is not valid JSON ({why})")


def _case(given: Any, number: int) -> Case:
    _require(given, "", "object")
    if values.deeper_than(_DEPTH, given):
        raise _Fault("", f"is nested more than {_DEPTH} levels deep")
    if "expectedCall" not in given:
        raise _Fault("expectedCall", f"is missing{_instead(given, 'expectedCall')}. List the calls, or write null")
    listed = enumerate(_field(given, "", "messages", "array", []))
    messages = tuple(_message(each, inside("messages", n)) for n, each in listed)
    doubts: list[str] = []
    expected = _group(_field(given, "", "expectedCall", "array", []), "expectedCall", doubts, ordered=True)
    said = next((each.text.strip() for each in messages if isinstance(each, Said)), "")
    name = _field(given, "", "name", "string", "").strip() or said or f"Case {number}"
    return Case(name, messages, expected, tuple(doubts))


def _message(given: Any, path: str) -> Message:
    _require(given, path, "object")
    match _field(given, path, "type", "string", "message"):
        case "functioncall":
            return Called(_field(given, path, "name", "string"), _field(given, path, "arguments", "object", {}))
        case "functionresponse":
            return Responded(_field(given, path, "name", "string"), given.get("response"))
        case "message":
            if (role := _field(given, path, "role", "string")) not in ("user", "model", "assistant"):
                raise _Fault(inside(path, "role"), f'must be "user" or "model", not {_shown(role)}')
            return Said("user" if role == "user" else "model", _field(given, path, "content", "string"))
        case other:
            kinds = '"message", "functioncall" or "functionresponse"'
            raise _Fault(inside(path, "type"), f"must be {kinds}, not {_shown(other)}")


def _group(given: list[Any], path: str, doubts: list[str], *, ordered: bool) -> Group:
    return Group(tuple(_node(each, inside(path, n), doubts) for n, each in enumerate(given)), ordered)


def _node(given: Any, path: str, doubts: list[str]) -> Expected | Group:
    _require(given, path, "object")
    kinds = [key for key in ("functionName", "ordered", "unordered") if key in given]
    if len(kinds) != 1:
        has = " and ".join(kinds) or ", ".join(map(_shown, list(given)[:5])) or "no key"
        raise _Fault(path, f"needs exactly one of functionName, ordered and unordered, but has {has}")
    if (kind := kinds[0]) != "functionName":
        doubts += [f"{inside(path, key)} is ignored: only a call can have it" for key in given if key in _CALL_KEYS]
        return _group(_field(given, path, kind, "array"), inside(path, kind), doubts, ordered=kind == "ordered")
    for key in sorted(given.keys() - _CALL_KEYS):
        if near := difflib.get_close_matches(key.lower(), _CALL_KEYS, n=1, cutoff=0.6):
            doubts.append(f"{inside(path, key)} is ignored. Did you mean {near[0]}?")
    call = Expected(
        _field(given, path, "functionName", "string"),
        _field(given, path, "arguments", "object", None),
        given.get("result", MISSING),
        _field(given, path, "optional", "boolean", False),
    )
    if not call.name.strip():
        raise _Fault(inside(path, "functionName"), "is empty")
    for key in ("arguments", "result"):
        for where, what in constraints.faults(given.get(key), inside(path, key)):
            raise _Fault(where, what)
    return call


def _field(holder: JsonObject, path: str, key: str, kind: str, default: Any = MISSING) -> Any:
    if holder.get(key) is None and default is not MISSING:
        return default
    if key not in holder:
        raise _Fault(inside(path, key), f"is missing{_instead(holder, key)}")
    _require(holder[key], inside(path, key), kind)
    return holder[key]


def _require(value: Any, path: str, kind: str) -> None:
    if constraints.type_of(value) != kind:
        raise _Fault(path, f"must be {_IN_WORDS[kind]}, not {_kind(value)}")


def _instead(holder: JsonObject, key: str) -> str:
    near = difflib.get_close_matches(key, holder, n=1)
    return f" (there is {_shown(near[0])})" if near else ""


def _kind(value: Any) -> str:
    return _IN_WORDS[constraints.type_of(value)] if isinstance(value, dict | list) else _shown(value)


def _shown(value: Any) -> str:
    return values.shorten(values.printable(values.dumps(value)), 80)


_IN_WORDS = {"object": "an object", "array": "a list", "string": "a string", "boolean": "true or false"}
