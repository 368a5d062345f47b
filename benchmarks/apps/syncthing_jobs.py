"""Jobs in Syncthing."""

from collections.abc import Sequence

from benchmarks.apps.agents import Agent, Step, Target
from benchmarks.apps.job import Job, Values
from benchmarks.apps.syncthing import Syncthing
from benchmarks.rpc import Json

_SAVE = Step("click", Target(r'button "\W*Save"', words="Save"))


def _panel(label: str) -> Target:
    return Target(rf'button ".*{label}"', rf"generic(?=.*: {label}$)", label, is_redrawn=True)


def _folders(app: Syncthing) -> dict[str, Json]:
    return {each["label"]: each for each in app.api("/rest/config/folders")}


class AddFolder(Job[Syncthing]):
    name = "add-folder"
    request = "Add folder: set the folder label {label}, the folder ID {id} and the folder path {path}, and save."
    values = (
        {"label": "Taxes", "id": "returns-2031", "path": "~/tax-office"},
        {"label": "Recipes", "id": "cooking", "path": "~/kitchen"},
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target(r'button "\W*Add Folder"', words="Add folder")))
        await agent.do(
            Step("type", Target('textbox "Folder Label"', words="folder label"), given["label"]),
            Step("type", Target('textbox "Folder ID"', words="folder ID"), given["id"]),
            Step("type", Target('(textbox|combobox) "Folder Path"', words="folder path"), given["path"]),
            _SAVE,
        )
        await agent.read(_panel(given["label"]))

    def is_done(self, app: Syncthing, given: Values, answer: Sequence[str]) -> bool:
        folder = _folders(app).get(given["label"], {})
        return (folder.get("id"), folder.get("path")) == (given["id"], given["path"])


class SetVersioning(Job[Syncthing]):
    name = "set-versioning"
    request = "Edit the folder {label}: set file versioning to trash can, clean out after {days} days, and save."
    values = ({"label": "Photos", "days": "45"}, {"label": "Music", "days": "90"})

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", _panel(given["label"])))
        await agent.do(Step("click", Target(r'button "\W*Edit"', words="Edit")))
        await agent.do(Step("click", Target(r'(link|tab) "\W*File Versioning"', words="file versioning")))
        kind = Target('combobox "File Versioning', 'combobox(?! ")', "trash can")
        await agent.do(Step("select", kind, "Trash Can File Versioning"))
        await agent.do(Step("type", Target('spinbutton "Clean out after', words="clean out"), given["days"]), _SAVE)
        await agent.do(Step("click", _panel(given["label"])))
        await agent.read(Target("Trash Can", words="trash can"))

    def is_done(self, app: Syncthing, given: Values, answer: Sequence[str]) -> bool:
        kept = {label: each["versioning"] for label, each in _folders(app).items() if each["versioning"]["type"]}
        days = {label: (each["type"], each["params"]["cleanoutDays"]) for label, each in kept.items()}
        return days == {given["label"]: ("trashcan", given["days"])}


class RenameDevice(Job[Syncthing]):
    name = "rename-device"
    request = "Under Actions, Settings, set the device name to {name} and save."
    values = ({"name": "Attic server"}, {"name": "Cellar box"})

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target(r'link "\W*Actions"', words="Actions")))
        await agent.do(Step("click", Target(r'link "\W*Settings"', words="Settings")))
        await agent.do(Step("type", Target('textbox "Device Name"', words="device name"), given["name"]), _SAVE)
        await agent.read(Target(given["name"], words=given["name"]))

    def is_done(self, app: Syncthing, given: Values, answer: Sequence[str]) -> bool:
        return [each["name"] for each in app.api("/rest/config/devices")] == [given["name"]]


class ReadFolderPath(Job[Syncthing]):
    name = "read-folder-path"
    request = "What is the folder path of {label}?"
    values = ({"label": "Projects"}, {"label": "Documents"})
    writes = 0

    async def run(self, agent: Agent, given: Values) -> Sequence[str]:
        await agent.do(Step("click", _panel(given["label"])))
        return await agent.read(Target(r'Folder Path(?s:.*?)[ "](/[\w/.-]+)', words="folder path"))

    def is_done(self, app: Syncthing, given: Values, answer: Sequence[str]) -> bool:
        return list(answer) == [_folders(app)[given["label"]]["path"]]

    def columns(self, answer: Sequence[str]) -> Values:
        return {"name": "Folder Path", "value": answer[0]}

    def answer_in(self, rows: Sequence[Values], given: Values) -> Sequence[str]:
        return [row["value"] for row in rows if row["name"] == "Folder Path"]


JOBS = (AddFolder(), SetVersioning(), RenameDevice(), ReadFolderPath())
