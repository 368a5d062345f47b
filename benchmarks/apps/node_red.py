"""Node-RED: a jQuery editor with an SVG canvas, trays, Monaco and a WebSocket."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.apps import installing
from benchmarks.apps.application import Application

_FUNCTIONS = ("To Celsius", "Round off", "Add unit")


class NodeRed(Application):
    name, version = "node-red", "4.1.18"

    @classmethod
    def install(cls, cache: Path) -> Path:
        return installing.from_npm(cache, cls.name, cls.version)

    def prepare(self) -> Sequence[str]:
        settings = {
            "uiHost": "127.0.0.1",
            "uiPort": self.port,
            "flowFile": "flows.json",
            "credentialSecret": False,
            "telemetry": {"enabled": False, "updateNotification": False},
            "externalModules": {"palette": {"allowInstall": False}},
            "editorTheme": {"tours": False, "palette": {"catalogues": []}},
        }
        (self.folder / "settings.js").write_text(f"module.exports = {json.dumps(settings)}")
        names = ("Drop gaps", *reversed(_FUNCTIONS)) if self.reordered else _FUNCTIONS
        nodes: list[dict[str, object]] = [
            {"type": "inject", "name": "Sensor", "props": [{"p": "payload"}], "payloadType": "date", "repeat": ""},
            *({"type": "function", "name": name, "func": "return msg;", "outputs": 1} for name in names),
            {"type": "debug", "name": "Log", "active": True},
        ]
        for n, node in enumerate(nodes):
            wires = [[f"n{n + 1}"]] if n + 1 < len(nodes) else []
            node |= {"id": f"n{n}", "z": "weather", "x": 120 + 20 * n, "y": 40 + 40 * n, "wires": wires}
        tab = {"id": "weather", "type": "tab", "label": "Weather"}
        (self.folder / "flows.json").write_text(json.dumps([tab, *nodes]))
        return ["node", str(self.installed / "node_modules/node-red/red.js"), "--userDir", str(self.folder)]
