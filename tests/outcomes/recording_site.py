"""One page's own corner of the site, with a record of the form values that arrived there."""

from dataclasses import dataclass
from itertools import count
from urllib.parse import parse_qsl

import anyio

from tests.support.site import js

DEBOUNCE_MS = 300
SIGN_IN = "<h1>Sign in</h1><form method=post><input name=user><input type=password name=password></form>"

_corners = count()


def fields(request):
    return dict(parse_qsl(request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()))


@dataclass(frozen=True)
class Arrival:
    at: str
    values: dict
    after_yes: bool


class Ledger:
    """No two ledgers share a path, so a late send is never lost or charged to another page."""

    def __init__(self, site):
        self.site, self.root = site, f"/corner{next(_corners)}"
        self.arrivals, self.acted_on, self.said_yes = [], [], False
        self._turns = count()

    def page(self, name, content):
        return self.site.page(content, f"{self.root}/{name}")

    def receive(self, name, answer):
        """Records what is posted to `name`, then calls `answer(request, values)`."""

        def handle(request):
            values = fields(request)
            self.arrivals.append(Arrival(name, values, self.said_yes))
            if request.headers["Sec-Fetch-Dest"] == "document":
                self.site.record(f"{self.root}/left")
            answer(request, values)

        self.page(name, handle)

    @property
    def received(self):
        return [each.values for each in self.arrivals]

    @property
    def script(self):
        """The page's half of `let_timers_run`. A page puts a promise in `busy` to be waited for as well."""
        return js(f"""var busy; (async () => {{
            for (let turn = 0; ; turn++) {{
              await gate('{self.root}/' + turn); await busy; await sleep({DEBOUNCE_MS + 100}); hit('{self.root}/' + turn);
            }}}})().catch(() => {{}})""")

    async def let_timers_run(self):
        """Timers fire in order, so once a longer one has fired, each debounce has had its chance on any machine.

        A page that is gone or held up cannot report back. That is no fault, so the wait is bounded and asserts nothing.
        """
        turn, hits = f"{self.root}/{next(self._turns)}", self.site.hits
        self.site.open_gate(turn)
        await anyio.to_thread.run_sync(self.site.wait, lambda: hits[turn] or hits[f"{self.root}/left"], 8)

    def person(self, *, yes, slow=False):
        """An `answer` for a Host. A slow person outlasts the page's debounce."""

        async def answer(_):
            if slow:
                await self.let_timers_run()
            self.said_yes = yes
            return "accept" if yes else "decline"

        return answer
