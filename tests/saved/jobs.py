"""Recorded steps, as a page would give them."""

from bridge.approvals.writes import Endpoint
from bridge.saved.recording import Around, Candidate, Recorded, Touched

ORIGIN = "https://books.example"
PAGE = f"{ORIGIN}/ledger"


def row(*cells, headers=("Payee", "Amount", "")):
    return Around("row", cells, headers if len(headers) == len(cells) else (), [each for each in cells if each])


def buttons(name, *rows):
    return [Candidate("button", name, around=[row(*cells, name)]) for cells in rows]


def on(role, name, action="click", text="", **more):
    element = {key: more.pop(key) for key in ("states", "options", "around") if key in more}
    return Recorded(action, PAGE, Touched([Candidate(role, name, **element)]), text, **more)


def post(path, origin=ORIGIN):
    return Endpoint(origin, "POST", path)


ADDING = [
    on("button", "New entry"),
    on("textbox", "Payee", "type", "Florist"),
    on("spinbutton", "Amount", "type", "12.50"),
    on("button", "Save", writes=[post("/api/entries")]),
]
REMOVING = [
    Recorded("click", PAGE, Touched(buttons("Remove", ("Bakery", "4.20"), ("Bank fee", "9.00")), 1)),
    on(
        "button",
        "Yes",
        around=[Around("dialog", texts=["Remove Bank fee (9.00)?", "Yes"])],
        writes=[post("/api/entries/2/remove")],
    ),
]
