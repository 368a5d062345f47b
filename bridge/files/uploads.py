"""The files that a call names, and what the person, the agent and the audit log are told of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from bridge.base import limits
from bridge.base.values import JsonObject, dumps, shorten
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.catalog.schemas.coercion import as_meant
from bridge.catalog.tools import PageTool
from bridge.outcomes.facts import Chooser

FOR_A_CHOOSER = "webmcp_files"
"""The argument that any tool takes, with the files for a chooser that it opens."""
NO_FOLDER = "the bridge has no upload folder. The operator can name one with --upload-dir"
HOW_TO_CHOOSE = f'add "{FOR_A_CHOOSER}": ["PATH"] to the arguments, through webmcp_call_tool'
TOO_SLOW = "Not run: the files did not reach the page in time (call_timeout)."
STILL_CHOOSING = "The tool went on waiting for a file, and was told to stop."


class FileRecord(TypedDict):
    """What outlives a call of one of its files, and goes in the audit log."""

    field: str
    path: str
    bytes: int
    sha256: str


@dataclass(frozen=True)
class Upload:
    """A file, as it was when the call was checked."""

    argument: str
    path: str
    """From the upload folder, with forward slashes."""
    mime_type: str
    modified: float
    sha256: str
    content: bytes = field(repr=False)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def record(self) -> FileRecord:
        return FileRecord(field=self.argument, path=self.path, bytes=len(self.content), sha256=self.sha256)


def named(tool: PageTool, given: JsonObject) -> tuple[JsonObject, list[tuple[str, str]]]:
    """The page's own arguments, and each path with the argument that names it. Raises ArgumentError."""
    if closed := [each.name for each in tool.unfillable if each.kind == "file" and given.get(each.name)]:
        raise ArgumentError(f"{closed[0]} takes a file, and {NO_FOLDER}")
    taken = [FOR_A_CHOOSER, *(each.name for each in tool.fields if each.kind in ("upload", "file"))]
    paths = []
    for argument in taken:
        value = as_meant(given.get(argument) or [], [{"type": "array"}], {})
        for path in value if isinstance(value, list) else [value]:
            if not isinstance(path, str):
                raise ArgumentError(f"{argument} takes paths in the upload folder, not {shorten(dumps(path), 80)}")
            paths.append((argument, path))
    if len(paths) > limits.UPLOAD_FILES:
        raise ArgumentError(f"they name {len(paths):,} files, and the limit is {limits.UPLOAD_FILES:,}")
    return {name: value for name, value in given.items() if name not in taken}, paths


def shown(files: Sequence[Upload]) -> dict[str, str]:
    """For a question, by argument."""
    lines: dict[str, list[str]] = {}
    for each in files:
        lines.setdefault(each.argument, []).append(f"{each.path} (file, {len(each.content):,} bytes)")
    return {argument: ", ".join(these) for argument, these in lines.items()}


def notes(files: Sequence[FileRecord], choosers: Sequence[Chooser], *, has_folder: bool) -> list[str]:
    """What came of the choosers that a call opened, and of the files that it named for one."""
    paths = [dumps(each["path"]) for each in files if each["field"] == FOR_A_CHOOSER]
    given = sum(each.given for each in choosers)
    said = [f"The page's file chooser was given {shorten(', '.join(paths[:given]), 2000)}."] if given else []
    if paths[given:]:
        said.append(f"No file chooser asked for {shorten(', '.join(paths[given:]), 2000)}, so the page did not get it.")
    if any(each.wants == "folder" for each in choosers):
        said.append("The page opened a chooser for a folder, which was cancelled: a call can give only files.")
    if any(each == Chooser("files", 0) for each in choosers):
        why = f"the call had no file for it. To give one, {HOW_TO_CHOOSE}; webmcp_list_files has the paths"
        said.append(f"The page opened a file chooser, which was cancelled: {why if has_folder else NO_FOLDER}.")
    return said
