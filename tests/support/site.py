"""A site on loopback whose pages the tests write. It keeps its own record of what really ran."""

import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import urlsplit

import anyio

# `hit` puts a name on the site's record. `gate` resolves when the test opens the gate of that name.
PRELUDE = """<!doctype html><meta charset=utf-8><title>Test page</title><script>
const hit = name => fetch('/hit/' + name, {keepalive: true});
const gate = name => fetch('/gate/' + name);
const never = () => new Promise(() => {});
const sleep = ms => new Promise(done => setTimeout(done, ms));
const tool = (name, execute, more = {}, options = {}) =>
  document.modelContext.registerTool({name, description: 'About ' + name, execute, ...more}, options);
</script><body>"""


def js(code):
    return f"<script>{code}</script>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server.site, urlsplit(self.path).path
        site.record(path.removeprefix("/hit/"))
        if path.startswith("/gate/"):
            site.wait(lambda: path.removeprefix("/gate/") in site.open_gates, 100)
        page = site.pages.get(path)
        if callable(page):
            page(self)
        else:
            known = page is not None or path.startswith(("/hit/", "/gate/"))
            self.reply(PRELUDE + (page or "").replace("{other}", site.other), 200 if known else 404)

    do_POST = do_GET

    def reply(self, body="", status=200, headers=()):
        content = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | dict(headers)).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Site:
    """To the browser, `url` and `other` are two different sites."""

    def __init__(self, port=0, tls=None):
        self.pages, self.hits, self.open_gates = {}, Counter(), set()
        self._changed, self._paths = threading.Condition(), count()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler, bind_and_activate=False)
        self._server.site, self._server.request_queue_size = self, 128
        self._server.handle_error = lambda *_: None  # A browser hangs up whenever it likes.
        self._server.server_bind()
        self._server.server_activate()
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        self.port = self._server.server_port
        self.url, self.other = f"http://localhost:{self.port}", f"http://127.0.0.1:{self.port}"

    def page(self, content, path=None):
        """`content` is HTML, or a function of the request's Handler. Returns the URL."""
        path = path or f"/page{next(self._paths)}"
        self.pages[path] = content
        return self.url + path

    def redirect(self, to, path=None):
        return self.page(lambda request: request.reply(status=302, headers={"Location": to}), path)

    def record(self, name):
        with self._changed:
            self.hits[name] += 1
            self._changed.notify_all()

    def open_gate(self, name):
        with self._changed:
            self.open_gates.add(name)
            self._changed.notify_all()

    def wait(self, holds, seconds):
        with self._changed:
            return self._changed.wait_for(holds, seconds)

    async def hit(self, name, times=1):
        """Waits until the page has put `name` on the record that many times."""
        assert await anyio.to_thread.run_sync(self.wait, lambda: self.hits[name] >= times, 30), f"no hit on {name}"

    def close(self):
        self._server.shutdown()
        self._server.server_close()
