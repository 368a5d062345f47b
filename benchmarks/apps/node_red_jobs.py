"""Jobs in Node-RED."""

import json
from collections.abc import Sequence

from benchmarks.apps.agents import Agent, Step, Target
from benchmarks.apps.job import Job, Values
from benchmarks.apps.node_red import NodeRed

_DEPLOY = Step("click", Target('link "Deploy"', words="deploy"))
_DEPLOYED = Target("Successfully deployed", words="deploy")


def _flow(label: str, key: str) -> str:
    inject = {"id": f"{key}1", "type": "inject", "z": key, "x": 120, "y": 60, "wires": [[f"{key}2"]]}
    inject |= {"props": [{"p": "payload"}], "payload": "", "payloadType": "date", "repeat": ""}
    debug = {"id": f"{key}2", "type": "debug", "z": key, "x": 320, "y": 60, "wires": []}
    return json.dumps([{"id": key, "type": "tab", "label": label}, inject, debug], separators=(",", ":"))


def _shape(label: str) -> Target:
    return Target(f'clickable "{label}"', rf"generic(?=.*: {label}$)", label)


class EditNode(Job[NodeRed]):
    name = "edit-node"
    request = "Open the node {node}, put {code} in its editor, press Done and deploy."
    values = (
        {"node": "Round off", "code": "msg.payload = Math.round(msg.payload);\nreturn msg;"},
        {"node": "Add unit", "code": 'msg.payload += " °C";\nreturn msg;'},
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("double_click", _shape(given["node"])))
        await agent.do(
            Step("type", Target('textbox "[Ee]ditor', words="editor"), given["code"]),
            Step("click", Target('button "Done"', words="Done")),
        )
        await agent.do(_DEPLOY)
        await agent.read(_DEPLOYED)

    def is_done(self, app: NodeRed, given: Values, answer: Sequence[str]) -> bool:
        code = {each["name"]: each["func"] for each in app.api("/flows") if each["type"] == "function"}
        return code.pop(given["node"]) == given["code"] and set(code.values()) == {"return msg;"}


class DragNode(Job[NodeRed]):
    name = "drag-node"
    request = "Drag a {kind} node onto the flow with the Sensor, and deploy."
    values = ({"kind": "catch"}, {"kind": "status"})

    async def run(self, agent: Agent, given: Values) -> None:
        canvas = Target("graphic", r"img(?=(?s:.*)Sensor)", "Sensor")
        await agent.do(Step("drag", _shape(given["kind"]), to=canvas), _DEPLOY)
        await agent.read(_DEPLOYED)

    def is_done(self, app: NodeRed, given: Values, answer: Sequence[str]) -> bool:
        return [each["z"] for each in app.api("/flows") if each["type"] == given["kind"]] == ["weather"]


class ImportFlow(Job[NodeRed]):
    name = "import-flow"
    request = "From the main menu, import this flow, and deploy: {flow}"
    values = ({"flow": _flow("Doorbell", "bell")}, {"flow": _flow("Garden", "lawn")})

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target('link "bars"', r'link "\uf0c9"')))
        await agent.do(Step("click", Target('link "Import', words="import")))
        await agent.do(
            Step("type", Target("textbox", words="import"), given["flow"], needs_keys=True),
            Step("click", Target('button "Import"', words="import")),
        )
        await agent.do(_DEPLOY)
        await agent.read(_DEPLOYED)

    def is_done(self, app: NodeRed, given: Values, answer: Sequence[str]) -> bool:
        nodes = app.api("/flows")
        tabs = [each["id"] for each in nodes if each.get("label") == json.loads(given["flow"])[0]["label"]]
        return [each["type"] for each in nodes if each.get("z") in tabs] == ["inject", "debug"]


JOBS = (EditNode(), DragNode(), ImportFlow())
