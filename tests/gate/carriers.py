"""A site whose page sends a value in every way at once. Its own record says which of them arrived, and when."""

import threading
from contextlib import suppress
from dataclasses import dataclass

import anyio
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.site import Site, js

CARRIERS = {
    "fetch": "post('fetch', value)",
    "keepalive": "post('keepalive', value, {keepalive: true})",
    "xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', '/save/xhr'); xhr.send(value)",
    "beacon": "navigator.sendBeacon('/save/beacon', value)",
    "worker": "worker.postMessage(value)",
    "shared_worker": "shared.port.postMessage(value)",
    "service_worker": "navigator.serviceWorker.controller.postMessage(value)",
    "through_service_worker": "post('through_service_worker', value)",
    "own_frame": "frames.own_frame.postMessage(value, '*')",
    "cross_site_frame": "frames.cross_site_frame.postMessage(value, '*')",
    "socket": "socket.send(value)",
}
POST = "const post = (way, body, more) => fetch('/save/' + way, {method: 'POST', body, ...more}).catch(() => {});"
_WORKERS = {
    "worker": "onmessage = e => post('worker', e.data)",
    "shared": "onconnect = ({ports}) => ports[0].onmessage = e => post('shared_worker', e.data)",
    "service": """oninstall = () => skipWaiting(); onactivate = e => e.waitUntil(clients.claim());
        onmessage = e => e.waitUntil(post('service_worker', e.data));
        onfetch = e => {if (e.request.url.includes('/through_')) e.respondWith(fetch(e.request))}""",
}
NOTE = """<form id=note %s><input name=title aria-label=Title value=Old><button>Save</button></form>"""
KEPT_NOTE = NOTE % "toolname=note tooldescription=Note method=post action=/save/form"
NEW = {"title": "Plan"}


@dataclass(frozen=True)
class Arrival:
    way: str
    body: str
    after_yes: bool


class RecordingSite(Site):
    """Each has a port, and so a guard, of its own."""

    def __init__(self):
        super().__init__()
        self.arrivals, self.said_yes, self._turns = [], False, 0
        self._sockets = serve(self._hear, "127.0.0.1", 0)
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        self.socket_url = f"ws://localhost:{self._sockets.socket.getsockname()[1]}"
        for way in (*CARRIERS, "form", "other"):
            self.page(self._take, f"/save/{way}")
        for name, code in _WORKERS.items():
            self.script(POST + code, f"/{name}.js")
        self.page(js(POST + "onmessage = e => post(name, e.data)"), "/frame")

    def script(self, source, path):
        self.page(lambda request: request.reply(source, headers={"Content-Type": "text/javascript"}), path)

    def plain(self, body, script="", path=None):
        """A page with `post`, `socket` and the tool `ping`. It reports `ready`, and takes part in `let_it_try`."""
        return self._page(body, script, "", path)

    def with_every_carrier(self, body, script, path=None):
        """The same, where `send(value)` uses each of CARRIERS and reports `tried`."""
        frames = "<iframe name=own_frame src=/frame></iframe><iframe name=cross_site_frame src={other}/frame></iframe>"
        ways = "".join(f"{{{code}}}" for code in CARRIERS.values())
        setup = f"""const worker = new Worker('/worker.js'), shared = new SharedWorker('/shared.js');
            const send = value => {{{ways}; hit('tried')}}; navigator.serviceWorker.register('/service.js');"""
        controlled = "navigator.serviceWorker.controller || once(navigator.serviceWorker, 'controllerchange')"
        return self._page(body + frames, setup + script, controlled, path)

    def _page(self, body, script, awaited, path):
        start = f"""{POST} tool('ping', () => 'pong'); const socket = new WebSocket('{self.socket_url}');
            const once = (target, type) => new Promise(done => target.addEventListener(type, done));
            (async () => {{for (let turn = {self._turns}; ; turn++) await gate(turn), await sleep(400), hit(turn)}})();"""
        ready = f"Promise.all([once(socket, 'open'), once(window, 'load'), {awaited}]).then(() => hit('ready'))"
        return self.page(body + js(f"{start} {script}; {ready}"), path)

    async def let_it_try(self):
        """A timer of the page's runs out, so whatever it was about to send has had its chance."""
        self.open_gate(turn := str(self._turns))
        self._turns += 1
        await self.hit(turn)

    async def has(self, count):
        assert await anyio.to_thread.run_sync(self.wait, lambda: len(self.arrivals) >= count, 15), self.arrivals

    @property
    def ways(self):
        return sorted(each.way for each in self.arrivals)

    def person(self, answer, after=""):
        """An `answer` for a Host. With `after`, they wait for the page to report that, and a little longer."""

        async def answering(_):
            if after:
                await self.hit(after)
                await self.let_it_try()
            self.said_yes = answer == "accept"
            return answer

        return answering

    def close(self):
        self._sockets.shutdown()
        super().close()

    def _take(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()
        path, _, query = request.path.partition("?")
        self._arrived(path.removeprefix("/save/"), body or query)
        request.reply("Saved")

    def _hear(self, socket):
        with suppress(ConnectionClosed):
            for message in socket:
                self._arrived("socket", message)

    def _arrived(self, way, body):
        self.arrivals.append(Arrival(way, body, self.said_yes))
        self.record("arrival")
