"""A site with accounts: a login form on a second origin, HttpOnly session cookies, local storage and IndexedDB."""

import secrets
from http.cookies import SimpleCookie
from urllib.parse import parse_qs, urlsplit

from tests.support.site import PRELUDE, Site, js

PASSWORD = "hunter2hunter2"
SIGNED_IN_TOOLS = ("whoami", "renew", "sign_out")

STORAGE = js("""
const done = request => new Promise(ok => request.onsuccess = request.oncomplete = () => ok(request.result));
async function withStore(use) {
  const opening = indexedDB.open('app');
  opening.onupgradeneeded = () => opening.result.createObjectStore('kept');
  const database = await done(opening), transaction = database.transaction('kept', 'readwrite');
  const request = use(transaction.objectStore('kept'));
  await done(transaction);
  database.close();
  return request.result;
}
const keep = name => { localStorage.name = name; return withStore(store => store.put(name, 'name')) };
""")
APP = js("""
tool('whoami', async () => {
  const reply = await fetch('/me');
  if (!reply.ok) throw new Error('401 Unauthorized');
  return [await reply.text(), localStorage.name, await withStore(store => store.get('name'))].join();
});
tool('renew', async ({name}) => { await fetch('/renew?name=' + name); await keep(name); return 'renewed' });
tool('sign_out', async () => { await fetch('/sign-out'); return 'bye' });
hit('app');
""")
FORM = """<form method=post action="{other}/idp"><input name=name autofocus><input name=password type=password>
<button>Sign in</button></form>"""


def everywhere(name):
    """What `whoami` says when the cookie, local storage and IndexedDB all hold that name."""
    return f"{name},{name},{name}"


class Accounts(Site):
    """`/` needs a session. `/door` has a tool that fills in the login form, for tests with no person."""

    def __init__(self):
        super().__init__()
        self.sessions, self.issued, self._codes = {}, [], {}
        self.start = self.page(self._home, "/")
        fill = f"const [form] = document.forms; form.elements.name.value = name; form.password.value = '{PASSWORD}';"
        self.door = self.page(FORM + js(f"tool('sign_in', ({{name}}) => {{ {fill} form.submit() }})"), "/door")
        self.page(lambda request: request.reply(name := self._user(request) or "", 200 if name else 401), "/me")
        self.page(lambda request: request.reply(headers=self._session(_query(request, "name"))), "/renew")
        # The server keeps the session, so a cookie that came back from the dead would still sign the browser in.
        self.page(lambda request: request.reply(headers={"Set-Cookie": "sid=; Max-Age=0; Path=/"}), "/sign-out")
        self.page(self._provider, "/idp")
        self.page(self._callback, "/callback")

    def _user(self, request):
        cookie = SimpleCookie(request.headers.get("Cookie", "")).get("sid")
        return cookie and self.sessions.get(cookie.value)

    def _session(self, name):
        self.issued.append(token := secrets.token_hex(16))
        self.sessions[token] = name
        return {"Set-Cookie": f"sid={token}; HttpOnly; Path=/; SameSite=Lax"}

    def _home(self, request):
        if self._user(request):
            request.reply(PRELUDE + STORAGE + APP)
        else:
            request.reply(status=302, headers={"Location": f"{self.other}/idp"})

    def _provider(self, request):
        if request.command == "GET":
            report = "hit('webdriver-' + navigator.webdriver); onclick = () => { document.forms[0][0].focus(); hit('click') }"
            return request.reply(PRELUDE + "<title>Provider</title>" + FORM.format(other=self.other) + js(report))
        fields = parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode())
        if fields.get("password") != [PASSWORD]:
            return request.reply("Wrong password", 403)
        self._codes[code := secrets.token_hex(8)] = fields["name"][0]
        return request.reply(status=303, headers={"Location": f"{self.url}/callback?code={code}"})

    def _callback(self, request):
        name = self._codes.pop(_query(request, "code"))
        page = PRELUDE + STORAGE + js(f"keep('{name}').then(() => location.replace('/'))")
        request.reply(page, headers=self._session(name))

    def state(self, name):
        """A storage state that is signed in by its cookie and local storage."""
        self._session(name)
        return {
            "cookies": [{"name": "sid", "value": self.issued[-1], "domain": "localhost", "httpOnly": True}],
            "origins": [{"origin": self.url, "localStorage": [{"name": "name", "value": name}]}],
        }

    async def sign_in(self, host, name):
        await host.go(self.door)
        await host.call("sign_in", {"name": name})
        await host.until_tools(*SIGNED_IN_TOOLS)


def _query(request, name):
    return parse_qs(urlsplit(request.path).query)[name][0]
