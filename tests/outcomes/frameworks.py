"""One booking form in each of Turbo, htmx, React and Vue, with the server that each of them expects."""

from pathlib import Path

from tests.outcomes.recording_site import SIGN_IN, Ledger
from tests.support.site import PRELUDE, js

MODULES = Path(__file__).parents[2] / "node_modules"
CONFIRMATION, COMPLAINT = "Your table is booked", "That guest already has a table"


def javascript(source):
    return lambda request: request.reply(source, headers={"Content-Type": "text/javascript"})


class App(Ledger):
    """`reply` is "booked", "invalid" or "expired". With `saves_after`, in ms, the field sends itself on a change."""

    libraries = ()
    success = "200"
    """A pattern for the status of a booking."""
    shows_complaint = True

    def __init__(self, site, reply="booked", *, manual=False, saves_after=None):
        super().__init__(site)
        self.reply, self.manual, self.saves_after = reply, manual, saves_after
        for library in self.libraries:
            site.page(javascript((MODULES / library).read_bytes()), f"/modules/{library}")
        self.receive("book", self._book)
        self.receive("draft", lambda request, _: request.reply("kept"))
        self.page("login", lambda request: request.reply(self.document(SIGN_IN)))
        self.page("done", lambda request: request.reply(self.document(CONFIRMATION)))
        self.url = self.page("new", lambda request: request.reply(self.document(self.body())))

    def document(self, body):
        """Scripts go in the head, which Turbo keeps from page to page."""
        scripts = "".join(f"<script src=/modules/{library}></script>" for library in self.libraries)
        return PRELUDE.replace("<body>", f"{self.script}{scripts}<body>{body}")

    def form(self, attributes, on_field, complaint):
        invalid, alert = ("aria-invalid=true", f"<p role=alert>{complaint}</p>") if complaint else ("", "")
        return f"""<form toolname=book tooldescription=Book {"" if self.manual else "toolautosubmit"} {attributes}>
            <input name=guest aria-label=Guest value=me {on_field} {invalid}>{alert}<button>Book</button></form>"""

    def _book(self, request, values):
        if self.reply == "booked":
            self.acted_on.append(values)
        getattr(self, self.reply)(request)

    def expired(self, request):
        request.reply(status=303, headers={"Location": "login"})


class Turbo(App):
    libraries = ("@hotwired/turbo/dist/turbo.es2017-umd.js",)
    success = "303|200"

    def body(self, complaint=""):
        submit = "this.form.requestSubmit()"
        if self.saves_after:
            submit = f"clearTimeout(this.timer); this.timer = setTimeout(() => {submit}, {self.saves_after})"
        return self.form(
            "method=post action=book", "" if self.saves_after is None else f"onchange='{submit}'", complaint
        )

    def booked(self, request):
        request.reply(status=303, headers={"Location": "done"})

    def invalid(self, request):
        request.reply(self.document(self.body(COMPLAINT)), 422)


class Htmx4(App):
    libraries = ("htmx.org/dist/htmx.min.js",)

    def body(self, complaint=""):
        delay = f" delay:{self.saves_after}ms" if self.saves_after else ""
        saves = "" if self.saves_after is None else f"hx-post=draft hx-trigger='change{delay}' hx-swap=none"
        return self.form("hx-post=book hx-swap=outerHTML", saves, complaint)

    def booked(self, request):
        request.reply(f"<p>{CONFIRMATION}</p>")

    def invalid(self, request):
        request.reply(self.body(COMPLAINT), 422)

    def document(self, body):
        # The sign-in page is swapped into the form's place, where its scripts would run a second time.
        return body if body == SIGN_IN else super().document(body)


class Htmx2(Htmx4):
    """Sends by XHR where version 4 uses `fetch`, and leaves the page as it is after an error status."""

    libraries = ("htmx2/dist/htmx.min.js",)
    shows_complaint = False


class React(App):
    libraries = ("react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js")
    success = "201"
    on_submit = "book(guest)"

    def body(self):
        save = "post('draft', guest).catch(() => {})"
        if self.saves_after:
            save = f"const timer = setTimeout(() => {save}, {self.saves_after}); return () => clearTimeout(timer)"
        return "<div id=root></div>" + js(f"""const h = React.createElement;
            const post = (path, guest) => fetch(path, {{method: 'POST', body: new URLSearchParams({{guest}})}});
            function Booking() {{
              const [guest, setGuest] = React.useState('me'), [order, setOrder] = React.useState();
              const [reply, setReply] = React.useState({{}}), mounted = React.useRef(false);
              const book = guest => post('book', guest).then(response => response.json()).then(setReply, () => {{}});
              React.useEffect(() => {{if (order) book(order.guest)}}, [order]);
              React.useEffect(() => {{
                if (mounted.current) {{{"" if self.saves_after is None else save}}}
                mounted.current = true;
              }}, [guest]);
              if (reply.booked) return h('p', null, '{CONFIRMATION}');
              if (reply.expired) return h('div', {{dangerouslySetInnerHTML: {{__html: '{SIGN_IN}'}}}});
              return h('form', {{toolname: 'book', tooldescription: 'Book', toolautosubmit: {"null" if self.manual else "''"},
                                onSubmit: e => {{e.preventDefault(); {self.on_submit}}}}},
                h('input', {{name: 'guest', value: guest, 'aria-label': 'Guest', 'aria-invalid': !!reply.guest, onChange: e => setGuest(e.target.value)}}),
                reply.guest && h('p', {{role: 'alert'}}, reply.guest), h('button', null, 'Book'));
            }}
            ReactDOM.createRoot(root).render(h(Booking))""")

    def booked(self, request):
        request.reply('{"booked": true}', 201, {"Content-Type": "application/json"})

    def invalid(self, request):
        request.reply(f'{{"guest": "{COMPLAINT}"}}', 422, {"Content-Type": "application/json"})

    def expired(self, request):
        request.reply('{"expired": true}', 401, {"Content-Type": "application/json"})


class Vue(React):
    """It has React's server."""

    libraries = ("vue/dist/vue.global.prod.js",)

    def body(self):
        save = "post('draft').catch(() => {})"
        if self.saves_after:
            save = f"clearTimeout(timer); timer = setTimeout(() => {save}, {self.saves_after})"
        template = f"""<p v-if=reply.booked>{CONFIRMATION}</p><div v-else-if=reply.expired>{SIGN_IN}</div>
            <form v-else toolname=book tooldescription=Book {"" if self.manual else "toolautosubmit"} @submit.prevent=book>
            <input name=guest aria-label=Guest v-model=guest :aria-invalid=!!reply.guest>
            <p v-if=reply.guest role=alert v-text=reply.guest></p><button>Book</button></form>"""
        return "<div id=root></div>" + js(f"""Vue.createApp({{template: `{template}`, setup() {{
              const guest = Vue.ref('me'), reply = Vue.ref({{}});
              const post = path => fetch(path, {{method: 'POST', body: new URLSearchParams({{guest: guest.value}})}});
              let timer;
              Vue.watch(guest, () => {{{"" if self.saves_after is None else save}}});
              return {{guest, reply, book: () => post('book').then(r => r.json()).then(r => reply.value = r, () => {{}})}};
            }}}}).mount(root)""")


class ReactEffect(React):
    """Submitting only sets state, and an effect sends it."""

    on_submit = "setOrder({guest})"


class ReactTransition(React):
    """The effect runs in a later task, which React's scheduler starts through a MessageChannel."""

    on_submit = "React.startTransition(() => setOrder({guest}))"


class ReactLazy(React):
    """The tool `open_reports` changes the route. The route's component comes from the module `reports.js`."""

    def body(self):
        return "<div id=root></div>" + js("""const h = React.createElement;
            const Reports = React.lazy(() => import('./reports.js'));
            function Router() {
              const [route, setRoute] = React.useState('home');
              React.useEffect(() => {
                tool('open_reports', () => {history.pushState(null, '', 'reports'); setRoute('reports'); return 'opened'});
              }, []);
              return h(React.Suspense, {fallback: 'Loading'}, route == 'home' ? 'Home' : h(Reports));
            }
            ReactDOM.createRoot(root).render(h(Router))""")
