"""A saved tool, as its file has it. It is data, never code. The texts of a step are templates: see `templates.py`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from bridge.approvals import readable
from bridge.base import limits, origins
from bridge.base.note_mark import defused
from bridge.base.values import JsonObject, dumps, shorten
from bridge.catalog.tools import PageTool
from bridge.saved import templates
from bridge.saved.contract import TaughtWrite

VERSION = 1

Action = Literal[
    "go",
    "form",
    "click",
    "double_click",
    "right_click",
    "hover",
    "type",
    "select",
    "check",
    "uncheck",
    "press",
    "scroll",
    "drag",
    "upload",
]
Kind = Literal["row", "card", "dialog", "section", "heading"]
Example = str | bool | int | float

_NEEDS = {
    "go": ("url",),
    "form": ("form",),
    "press": ("text",),
    "scroll": ("text",),
    "drag": ("target", "to"),
    "upload": ("target", "text"),
}


def check_name(name: str) -> str:
    """Raises ValueError."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,47}", name):
        raise ValueError(
            f"{dumps(shorten(name, 60))} cannot be a name. Start with a letter, and use up to 48 of a-z, 0-9, _ and -"
        )
    return name


def check_tool_name(name: str) -> str:
    """Raises ValueError."""
    if name.lower().startswith("webmcp_"):
        raise ValueError("names that begin with webmcp_ are the bridge's own")
    return check_name(name)


def _check_write(line: str) -> str:
    TaughtWrite.parse(line, "")
    return line


def _check_url(url: str) -> str:
    if url and not re.match(r"[/?#]|https?://[^/?#{}]+([/?#]|$)|file:///[^{}?#]*([?#]|$)", url):
        raise ValueError("give a path such as /orders, or a full URL with no parameter in its host")
    return url


Name = Annotated[str, AfterValidator(check_name)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Within(_Part):
    """Something around a target, by what it shows. Whatever else it shows is ignored."""

    kind: Kind
    columns: dict[str, str] = {}
    """The whole text of the cell under each of these headers."""
    cells: tuple[str, ...] = ()
    """Each is the whole text of a cell, in any column."""
    texts: tuple[str, ...] = ()
    """Each is the whole text of one thing in it, such as a link, or the value of a field."""
    slots: dict[str, str] = {}
    """Where one of those was, by its markup. A row that says something else in that place is another record."""

    def templates(self) -> tuple[str, ...]:
        return *self.columns.values(), *self.cells, *self.texts


class Target(_Part):
    """It has to fit exactly one element."""

    role: str
    name: str | None = None
    """None for any name."""
    text: str = ""
    """One whole piece of a name that has several, such as a title beside a status."""
    column: str = ""
    """The header above a cell, or above what is in one."""
    leads_to: str = ""
    """A link's address."""
    within: tuple[Within, ...] = ()
    frame: str = ""
    """The address of its frame, where * stands for one segment. Empty for the page itself."""
    field: Annotated[int, Field(ge=0)] = 0
    """Which of several fields that nothing else tells apart, from 1. It is never used for anything but a field."""

    def templates(self) -> Iterator[str]:
        yield from (self.name or "", self.text, self.leads_to)
        for each in self.within:
            yield from each.templates()


class Step(_Part):
    action: Action
    url: Annotated[str, AfterValidator(_check_url)] | None = None
    """Where `go` leads: a path on the tool's origin, or a full URL."""
    redirects: bool = False
    """The site may answer that URL with a page whose address no longer has the arguments."""
    form: str = ""
    """The name of a form's tool."""
    values: JsonObject = {}
    """The arguments of that tool."""
    target: Target | None = None
    """None for the page itself, which can take a key or be scrolled."""
    text: str = ""
    """As in `webmcp_act`. For `check`, a boolean parameter may say whether the box is ticked."""
    to: Target | None = None
    confirms: tuple[str, ...] = ()
    """The page's own questions that the call's yes answers."""
    writes: tuple[Annotated[str, AfterValidator(_check_write)], ...] = ()
    """What it sends: see `TaughtWrite`."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for key in _NEEDS.get(self.action, ("target",)):
            if getattr(self, key) is None or (key != "url" and not getattr(self, key)):
                raise ValueError(f"{self.action} needs {key}")
        if (self.target and self.target.field and self.action not in ("type", "select", "press", "click")) or (
            self.to and self.to.field
        ):
            raise ValueError(f"{self.action} cannot choose its target by field")
        return self

    def templates(self) -> Iterator[str]:
        yield from (self.url or "", self.form, self.text, *self.confirms)
        yield from (each for _, each in readable.leaves(self.values) if isinstance(each, str))
        for target in filter(None, (self.target, self.to)):
            yield from target.templates()
            yield from (each for within in target.within for each in within.slots.values())


class Parameter(_Part):
    type: Literal["string", "number", "boolean"] = "string"
    description: str = ""
    example: Example | None = None
    choices: tuple[str, ...] = ()
    """The options that its list had. The page decides whether it has a value now."""
    format: str = ""
    """JSON Schema's, such as `date`."""
    secret: bool = False

    def schema_(self, *, with_choices: bool) -> JsonObject:
        example = "" if self.example is None else f"For example {shorten(dumps(self.example), 200)}."
        optional = {
            "description": self.description or example,
            "enum": list(self.choices) if with_choices else None,
            "format": "password" if self.secret else self.format,
        }
        return {"type": self.type} | {key: value for key, value in optional.items() if value}


class Column(_Part):
    """Where a row has one value: in a cell, by its header or else its number, and in that or a card by `path`."""

    header: str = ""
    cell: Annotated[int, Field(ge=0)] = 0
    path: str | None = None
    """The tags, each with its first class, from the row down to the text."""
    nth: Annotated[int, Field(ge=1)] = 1
    """Which of the texts with that path."""


class Rows(_Part):
    path: str = ""
    """The tags, each with its first class, from the page down to a row."""
    needs_classes: bool = False
    """The page has another list with the same tags."""
    cells: Annotated[int, Field(ge=0)] = 0
    """How many a row has, in a table with no headers."""
    frame: str = ""
    columns: Annotated[dict[Name, Column], Field(min_length=1, max_length=limits.SAVED_PARAMETERS)]


class SavedTool(_Part):
    name: Annotated[str, AfterValidator(check_tool_name)]
    description: Annotated[str, Field(max_length=limits.SAVED_DESCRIPTION)]
    origin: Annotated[str, AfterValidator(lambda text: origins.origin_of(origins.normalize(text)))]
    parameters: Annotated[dict[Name, Parameter], Field(max_length=limits.SAVED_PARAMETERS)] = {}
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=limits.SAVED_STEPS)]
    rows: Rows | None = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.steps[0].action != "go":
            raise ValueError("the first step has to be a go, so that every run starts afresh")
        unused = dict(self.parameters)
        for number, step in enumerate(self.steps, 1):
            for name in (name for each in step.templates() for name in templates.names_in(each)):
                if name not in self.parameters:
                    raise ValueError(f"step {number} has {{{name}}}, which is no parameter. Write {{{{ for a brace")
                unused.pop(name, None)
        if unused:
            raise ValueError(f"no step uses the parameter {next(iter(unused))}")
        return self

    @property
    def writes(self) -> list[str]:
        return list(dict.fromkeys(line for step in self.steps for line in step.writes))

    def moved_to(self, origin: str) -> "SavedTool":
        """For another origin of the same application. Raises ValueError."""
        return self.model_copy(update={"origin": origins.origin_of(origins.parse_url(origin))})

    def url_of(self, step: Step, texts: templates.Texts) -> str:
        """Raises ValueError."""
        url = templates.filled_url(step.url or "", texts)
        return origins.normalize(url if re.match(r"\w+://", url) else self.origin + url)

    def input_schema(self, *, with_choices: bool = True) -> JsonObject:
        properties = {name: each.schema_(with_choices=with_choices) for name, each in self.parameters.items()}
        required = {"required": list(properties)} if properties else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}

    def as_page_tool(self) -> PageTool:
        """As the catalog lists it and policy sees it."""
        returns = f" Returns rows with {', '.join(self.rows.columns)}." if self.rows else ""
        return PageTool(
            self.name,
            defused(self.description) + returns,
            self.origin,
            declared_schema=dumps(self.input_schema()),
            hints=frozenset({"consequentialHint" if self.writes else "readOnlyHint"}),
            source="saved",
        )


def as_text(value: Any) -> str:
    """An argument, as it is typed."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return templates.Number(int(value) if value == int(value) else format(Decimal(repr(value)), "f"))
    return value if isinstance(value, str) else dumps(value)
