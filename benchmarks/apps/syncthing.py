"""Syncthing: an AngularJS application that polls, with tabbed dialogs."""

import time
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.apps import installing
from benchmarks.apps.application import Application, free_port

_OFF = ("globalAnnounceEnabled", "localAnnounceEnabled", "relaysEnabled", "natEnabled", "crashReportingEnabled")
_FOLDERS = {"Documents": 14, "Music": 37, "Photos": 52, "Projects": 23}
_SECONDS_BETWEEN_SAVES = 5.5


class Syncthing(Application):
    name, version = "syncthing", "2.0.15"

    @classmethod
    def install(cls, cache: Path) -> Path:
        return installing.from_conda_forge(cache, cls.name, cls.version)

    def prepare(self) -> Sequence[str]:
        program, home = str(self.installed / "bin/syncthing"), f"--home={self.folder}"
        self.run(program, "generate", home, "--no-port-probing")
        config = ElementTree.parse(self.folder / "config.xml")
        options = dict.fromkeys((*_OFF, "startBrowser"), "false") | {
            "listenAddress": f"tcp://127.0.0.1:{free_port()}",
            "urAccepted": "-1",
            "autoUpgradeIntervalH": "0",
            "stunKeepaliveStartS": "0",
        }
        [section] = config.findall("options")
        for option in list(section):
            option.text = options.get(option.tag, option.text)
            if option.tag == "unackedNotificationID":
                section.remove(option)
        config.write(self.folder / "config.xml")
        self.headers["X-API-Key"] = config.findtext("gui/apikey", "")
        return [program, "serve", home, f"--gui-address={self.origin}", "--no-browser", "--no-restart", "--no-upgrade"]

    def fill(self) -> None:
        for label, files in (_FOLDERS | ({"Archive": 5, "Notes": 8} if self.reordered else {})).items():
            (path := self.folder / label).mkdir()
            for number in range(files):
                (path / f"{number}.txt").write_text(label)
            self.api("/rest/config/folders", {"id": f"id-{files}", "label": label, "path": str(path)})

    def is_idle(self) -> bool:
        """It saves its config at most every 5 s. Its page then redraws the folders, which closes an open one."""
        return time.time() - (self.folder / "config.xml").stat().st_mtime > _SECONDS_BETWEEN_SAVES
