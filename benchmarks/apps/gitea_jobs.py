"""Jobs in Gitea, asked for in German."""

from collections.abc import Sequence

from benchmarks.apps.agents import Agent, Step, Target
from benchmarks.apps.gitea import REPOSITORY, Gitea
from benchmarks.apps.job import Job, Values
from benchmarks.rpc import Json

_COMMENT = Target('textbox "Kommentieren', words="kommentieren")


def _issues(app: Gitea) -> dict[str, Json]:
    return {each["title"]: each for each in app.api(f"{REPOSITORY}/issues?state=all")}


class CreateIssue(Job[Gitea]):
    name, path = "create-issue", "/anna/laden/issues"
    request = "Neues Issue erstellen, mit dem Titel {title}, und so kommentieren: {text}"
    values = (
        {"title": "Preise ohne Währung", "text": "Auf der Startseite fehlt das Zeichen €."},
        {"title": "Größentabelle fehlt", "text": "Bei Schuhen & Jacken, seit Montag."},
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target('link "Neues Issue"', words="Neues Issue")))
        await agent.do(
            Step("type", Target('textbox "Titel"', words="Titel"), given["title"]),
            Step("type", _COMMENT, given["text"]),
            Step("click", Target('button "Issue erstellen"', words="Issue erstellen")),
        )
        await agent.read(Target(rf"#\d+ - {given['title']}", words=given["title"]))

    def is_done(self, app: Gitea, given: Values, answer: Sequence[str]) -> bool:
        made = [each for each in app.api(f"{REPOSITORY}/issues") if each["title"] == given["title"]]
        return [each["body"] for each in made] == [given["text"]]


class CloseIssue(Job[Gitea]):
    name, path = "close-issue", "/anna/laden/issues"
    request = "Das Issue {title} so kommentieren und schließen, dass es geschlossen ist: {text}"
    values = (
        {"title": "Bilder laden langsam", "text": "Seit dem Umzug behoben."},
        {"title": "Impressum ist veraltet", "text": "Die neue Anschrift steht drin."},
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target(f'link "{given["title"]}"', words=given["title"])))
        await agent.do(Step("type", _COMMENT, given["text"]))
        await agent.do(Step("click", Target('button "[^"]*schließen"', words="schließen")))
        await agent.read(Target("[Gg]eschlossen", words="geschlossen"))

    def is_done(self, app: Gitea, given: Values, answer: Sequence[str]) -> bool:
        closed = [each for each in _issues(app).values() if each["state"] == "closed"]
        comments = [each["body"] for each in app.api(f"{REPOSITORY}/issues/comments")]
        return ([each["title"] for each in closed], comments) == ([given["title"]], [given["text"]])


class CreateLabel(Job[Gitea]):
    name, path = "create-label", "/anna/laden/labels"
    request = "Neues Label speichern: Labelname {name}, Beschreibung {text}, Farbe {color}"
    values = (
        {"name": "Rückfrage", "text": "Wir warten auf Antwort", "color": "#207de5"},
        {"name": "Doppelt", "text": "Gibt es schon", "color": "#cccccc"},
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target('button "Neues Label"', words="Neues Label")))
        await agent.do(
            Step("type", Target('textbox "Labelname"', words="Labelname"), given["name"]),
            Step("type", Target('textbox "(#|Labelfarbe)', words="Farbe"), given["color"]),
            Step("type", Target('textbox "Beschreibung"', words="Beschreibung"), given["text"]),
            Step("click", Target('button "Speichern"', words="speichern")),
        )
        await agent.read(Target(f'listitem "{given["name"]}', f"generic.*{given['name']}", given["name"]))

    def is_done(self, app: Gitea, given: Values, answer: Sequence[str]) -> bool:
        made = [each for each in app.api(f"{REPOSITORY}/labels") if each["name"] == given["name"]]
        return [(each["description"], f"#{each['color']}") for each in made] == [(given["text"], given["color"])]


class SearchIssues(Job[Gitea]):
    name, path = "search-issues", "/anna/laden/issues"
    request = "Welche offenen Issues findet das Feld Search zu {word}?"
    values = ({"word": "Rechnung"}, {"word": "Versand"})
    writes = 0

    async def run(self, agent: Agent, given: Values) -> Sequence[str]:
        field = Target('searchbox "Search', words="Search")
        await agent.do(Step("type", field, given["word"]), Step("press", field, "Enter"))
        return await agent.read(Target(f'link "({given["word"]}[^"]*)"', words=given["word"]))

    def is_done(self, app: Gitea, given: Values, answer: Sequence[str]) -> bool:
        return sorted(answer) == sorted(each["title"] for each in app.api(f"{REPOSITORY}/issues?q={given['word']}"))

    def columns(self, answer: Sequence[str]) -> Values:
        return {"title": answer[0]}


JOBS = (CreateIssue(), CloseIssue(), CreateLabel(), SearchIssues())
