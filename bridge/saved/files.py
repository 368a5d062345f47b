"""A saved tool's file: TOML that a person can read and edit."""

import re
import tomllib
from typing import Any

from pydantic import ValidationError

from bridge.base import limits
from bridge.base.values import JsonObject, shorten
from bridge.saved.tool import VERSION, SavedTool

_MOST_FAULTS = 3


class DamagedFile(ValueError):
    """The message names the fault, and not the file."""


def load(data: bytes) -> SavedTool:
    """Raises DamagedFile."""
    if len(data) > limits.SAVED_FILE_BYTES:
        raise DamagedFile(f"it is larger than {limits.SAVED_FILE_BYTES:,} bytes")
    try:
        # Windows' editors add a byte order mark, and its PowerShell writes UTF-16.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        content = tomllib.loads(text)
    except UnicodeError:
        raise DamagedFile("it is not UTF-8 text. Save it in that encoding") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DamagedFile(f"it is not TOML: {error}{_line_of(error, text)}") from None
    version = content.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        raise DamagedFile(f"it was written by a newer tabbridge (format {version}). Upgrade to use it")
    if version != VERSION:
        raise DamagedFile(f"it needs the line version = {VERSION} at its top")
    try:
        return SavedTool.model_validate(content)
    except ValidationError as error:
        raise DamagedFile(fault_in(error)) from None


def _line_of(error: Exception, text: str) -> str:
    """With escapes, since the fault may be a character that cannot be seen, such as a no-break space."""
    found = re.search(r"at line (\d+)", str(error))
    return f". That line is {shorten(text.split(chr(10))[int(found[1]) - 1], 100)!r}" if found else ""


def dump(tool: SavedTool) -> str:
    """`load` gives the same tool again."""
    import tomlkit

    def inline(value: Any) -> Any:
        if isinstance(value, dict):
            table = tomlkit.inline_table()
            table.update({key: inline(each) for key, each in value.items()})
            return table
        if isinstance(value, list):
            array = tomlkit.array()
            array.extend(map(inline, value))
            return array
        if isinstance(value, str) and "\x1b" in value:  # tomlkit writes it as \e, which only TOML 1.1 has.
            return tomlkit.value(
                '"' + "\\u001b".join(tomlkit.string(p).as_string()[1:-1] for p in value.split("\x1b")) + '"'
            )
        return value

    def lines(table: JsonObject) -> str:
        return "".join(tomlkit.dumps({key: inline(value)}) for key, value in table.items())

    content = tool.model_dump(mode="json", exclude_defaults=True)
    parameters, steps, rows = content.pop("parameters", {}), content.pop("steps"), content.pop("rows", None)
    parts = [lines({"version": VERSION, **content})]
    parts += [f"[parameters]\n{lines(parameters)}"] if parameters else []
    parts += [f"[[steps]]\n{lines(each)}" for each in steps]
    if rows:
        columns = rows.pop("columns")
        parts += [f"[rows]\n{lines(rows)}", f"[rows.columns]\n{lines(columns)}"]
    return "\n".join(parts)


def fault_in(error: ValidationError) -> str:
    """Such as "step 3, target.role: Field required"."""
    faults = []
    # A list whose only entry is wrong is also reported as too short.
    errors = [each for each in error.errors() if each["type"] != "too_short"] or error.errors()
    for each in errors[:_MOST_FAULTS]:
        place = [str(part + 1) if isinstance(part, int) else part for part in each["loc"] if part != "[key]"]
        step = [f"step {place[1]}"] if place[:1] == ["steps"] and len(place) > 1 else []
        where = ", ".join(filter(None, [*step, ".".join(place[2:] if step else place)]))
        said = (
            "there is no such key" if each["type"] == "extra_forbidden" else each["msg"].removeprefix("Value error, ")
        )
        faults.append(shorten(f"{where}: {said}" if where else said, 400))
    return "; ".join(faults)
