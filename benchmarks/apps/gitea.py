"""Gitea, in German: pages rendered on the server, with widgets and forms that scripts send."""

import base64
import getpass
import secrets
import urllib.parse
import urllib.request
from collections.abc import Sequence
from http.cookiejar import CookieJar
from pathlib import Path

from benchmarks.apps import installing
from benchmarks.apps.application import Application, opener
from benchmarks.report import require

_SETTINGS = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[i18n]
LANGS = de-DE
NAMES = Deutsch
"""
REPOSITORY = "/api/v1/repos/anna/laden"
_ISSUES = (
    "Warenkorb vergisst Artikel",
    "Rechnung ohne Steuernummer",
    "Suche findet keine Umlaute",
    "Versand nach Österreich fehlt",
    "Rechnung doppelt verschickt",
    "Bilder laden langsam",
    "Gutschein wird nicht abgezogen",
    "Versand am Samstag anbieten",
    "Newsletter lässt sich nicht abbestellen",
    "Rechnung als PDF anhängen",
    "Lagerbestand wird negativ",
    "Impressum ist veraltet",
)


class Gitea(Application):
    name, version = "gitea", "1.25.5"

    @classmethod
    def install(cls, cache: Path) -> Path:
        return installing.from_conda_forge(cache, cls.name, cls.version)

    def prepare(self) -> Sequence[str]:
        settings = self.folder / "app.ini"
        settings.write_text(_SETTINGS.format(user=getpass.getuser(), folder=self.folder, port=self.port))
        gitea = [str(self.installed / "bin/gitea"), "--config", str(settings), "--work-path", str(self.folder)]
        self._password = secrets.token_hex(12)
        self.run(*gitea, "migrate")
        user = ["--username=anna", f"--password={self._password}", "--email=anna@example.com"]
        self.run(*gitea, "admin", "user", "create", *user, "--must-change-password=false")
        return [*gitea, "web"]

    def fill(self) -> None:
        self.headers["Authorization"] = "Basic " + base64.b64encode(f"anna:{self._password}".encode()).decode()
        self.api("/api/v1/user/repos", {"name": "laden", "auto_init": True})
        for name, color in (("Fehler", "#ee0701"), ("Wunsch", "#84b6eb"), ("Dringend", "#fbca04")):
            self.api(f"{REPOSITORY}/labels", {"name": name, "color": color})
        for title in ("Kasse stürzt ab", *reversed(_ISSUES)) if self.reordered else _ISSUES:
            self.api(f"{REPOSITORY}/issues", {"title": title, "body": "Vom Kundendienst gemeldet."})
        jar, form = CookieJar(), urllib.parse.urlencode({"user_name": "anna", "password": self._password})
        with opener(urllib.request.HTTPCookieProcessor(jar)).open(f"{self.origin}/user/login", form.encode()) as page:
            require("login" not in page.url, "Gitea refused the sign-in")
        lasting = {"domain": "127.0.0.1", "path": "/", "expires": -1, "secure": False, "sameSite": "Lax"}
        self.cookies = [{"name": each.name, "value": each.value, "httpOnly": True, **lasting} for each in jar]
