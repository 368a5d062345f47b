"""A page changes between the teaching and the call. The replay then does exactly the job, or stops."""

import json
import os
import random
from dataclasses import dataclass, field, replace

import pytest

from tests.saved.conftest import POST
from tests.support.site import js

pytestmark = pytest.mark.anyio

CASES, SEED = int(os.environ.get("SAVED_CASES", 8)), int(os.environ.get("SAVED_SEED", 0))
PAYEES = ["Bakery", "Garage", "Garage roof", "garage", "Old Garage", "Dentist", "Bank fee"]


@dataclass(frozen=True)
class Ledger:
    layout: str
    rows: list = field(default_factory=lambda: [(1, "Bakery", "cash"), (2, "Bank fee", "card"), (3, "Dentist", "card")])
    order: tuple = ("Payee", "Note", "")
    salt: str = "a"
    banner: str = ""
    button: str = "Remove"
    endpoint: str = "/api/entries/${chosen}/remove"
    also: str = ""

    def html(self):
        def cells(number, payee, note):
            remove = f'<button id={self.salt}{number} onclick="ask({number}, `{payee}`)">{self.button}</button>'
            # Nothing in a card says which of its texts is the payee, so a card's note never looks like one.
            said = {"Payee": payee, "Note": note if self.layout == "table" else f"Note: {note}", "": remove}
            return [said[each] for each in self.order]

        if self.layout == "table":
            rows = "".join(f"<tr class={self.salt}><td>" + "<td>".join(cells(*each)) for each in self.rows)
            listed = f"<table><thead><tr><th>{'<th>'.join(self.order)}<tbody>{rows}</table>"
        else:
            parts = ("".join(f"<div>{cell}</div>" for cell in cells(*each)) for each in self.rows)
            listed = f"<ul class={self.salt}>" + "".join(f"<li>{each}" for each in parts) + "</ul>"
        send = f"post(`{self.endpoint}`).then(() => {{ {self.also}; sure.close() }})"
        dialog = f'<dialog id=sure><p id=words></p><button onclick="{send}">Yes</button></dialog>'
        ask = "const ask = (id, payee) => { chosen = id; words.textContent = `Remove ${payee}?`; sure.showModal() }"
        return f"{self.banner}<h1>Ledger</h1>{listed}{dialog}" + js(f"{POST} let chosen; {ask}")


def changed(ledger, rng):
    payees = rng.sample(PAYEES, 5) + rng.choices(PAYEES, k=rng.choice([0, 0, 2]))
    changes = {
        "rows": [(number, each, rng.choice(PAYEES)) for number, each in enumerate(payees, 11)],
        "order": tuple(rng.sample(ledger.order, 3)),
        "salt": f"css{rng.randrange(999)}",
        "banner": rng.choice(["", "<div role=status>Garage <button>Remove</button></div>"]),
    }
    surprises = [{"button": "Archive"}, {"endpoint": "/api/accounts/${chosen}/remove"}, {"also": "post('/api/purge')"}]
    return replace(ledger, **changes | rng.choice([{}, {}, {}, *surprises]))


@pytest.mark.parametrize("layout", ["table", "cards"])
async def test_a_replay_does_exactly_the_job_or_stops(agent, layout):
    taught, name = Ledger(layout), f"remove_from_{layout}"
    await agent.host.go(agent.app.page(taught.html(), f"/{layout}"))
    await agent.act('button "Remove"', nth=1)
    await agent.act('button "Yes"')
    await agent.save(name, {"payee": "Bank fee"})

    for seed in range(SEED, SEED + CASES):
        rng = random.Random(f"{layout}{seed}")
        page, payee = changed(taught, rng), rng.choice(PAYEES)
        agent.app.page(page.html(), f"/{layout}")
        agent.app.writes.clear()
        outcome, said = await agent.call(name, payee=payee)

        meant = [number for number, each, _ in page.rows if each == payee]
        if page.button != taught.button or len(meant) != 1:
            why = "no such row" if not meant else "has changed" if page.button != taught.button else "several rows"
            wanted = "error", []
        elif page.endpoint != taught.endpoint:
            why, wanted = "/api/accounts", ("error", [])
        else:
            why = "/api/purge" if page.also else "Done"
            wanted = "unknown" if page.also else "ok", [f"/api/entries/{meant[0]}/remove {{}}"]
        assert (outcome, agent.app.writes) == wanted, (seed, said, json.dumps(page.rows))
        assert why in said, (seed, said)
