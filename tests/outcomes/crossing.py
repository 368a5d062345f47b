"""The factors of the crossed test, a choice of cases among them, and the page and server of each case."""

import random
import time
from itertools import combinations, product
from typing import NamedTuple

from tests.outcomes.recording_site import DEBOUNCE_MS, SIGN_IN, fields
from tests.support.site import js

VALUES = {"to": "ann", "amount": "5"}
CHECK_SECONDS = 1.2

# Each way reads the fields as late as it can, and the page shows the same words whatever the reply is.
HELPERS = """const form = document.forms[0], button = form.querySelector('button');
    const body = () => new URLSearchParams(new FormData(form)), show = words => progress.textContent = words;
    const take = event => {event.preventDefault(); show('Sending')}, finish = () => show('Finished');
    const post = () => fetch(form.action, {method: 'POST', body: body()}).then(finish, finish);
    const check = () => busy = fetch('check').catch(() => {});"""
WAYS = {
    "native": "",
    "fetch": "form.onsubmit = e => {take(e); post()}",
    "xhr": """form.onsubmit = e => {take(e); const request = new XMLHttpRequest();
        request.open('POST', form.action); request.onloadend = finish; request.send(body())}""",
    "frame": "form.target = 'receipt'; form.insertAdjacentHTML('afterend', '<iframe name=receipt></iframe>')",
    "timer": f"form.onsubmit = e => {{take(e); setTimeout(post, {DEBOUNCE_MS + 50})}}",
    "button_check": "button.onclick = async e => {take(e); await check(); form.requestSubmit()}",
    "form_check": "form.onsubmit = async e => {take(e); await check(); form.submit()}",
}
STATUSES = {"2xx": 200, "4xx": 422, "5xx": 500}
REPLIES = [*STATUSES, "sign_in", "hang"]
PEOPLE = ["yes", "slow_yes", "autosubmit", "no", "slow_no", "nobody"]
ON_CHANGE = {
    "plain": "",
    "submits": "form.requestSubmit()",
    "autosaves": "fetch('draft', {method: 'POST', body: body()}).catch(() => {})",
}
POLLS = {
    "quiet": None,
    "get_200": ("GET", 200),
    "get_503": ("GET", 503),
    "post_200": ("POST", 200),
    "post_503": ("POST", 503),
}


class Case(NamedTuple):
    way: str
    reply: str
    person: str
    field: str
    polling: str

    def __str__(self):
        return "-".join(self)

    @property
    def may_send(self):
        return self.person in ("yes", "slow_yes", "autosubmit")

    @property
    def hangs(self):
        return self.may_send and self.reply == "hang"

    def pairs(self):
        """A reply is put to the test only by a form that goes out, so no other case counts as covering it."""
        factors = [each for each in self._asdict().items() if self.may_send or each[0] != "reply"]
        return set(combinations(factors, 2))


def choose(seed, at_least):
    """Cases that cover every pair of values between them, then others until there are `at_least`."""
    rest = [Case(*values) for values in product(WAYS, REPLIES, PEOPLE, ON_CHANGE, POLLS)]
    random.Random(seed).shuffle(rest)
    pairs = {case: case.pairs() for case in rest}
    uncovered, chosen = set().union(*pairs.values()), []
    while uncovered:
        chosen.append(max(rest, key=lambda case: len(pairs[case] & uncovered)))
        rest.remove(chosen[-1])
        uncovered -= pairs[chosen[-1]]
    return chosen + rest[: max(0, at_least - len(chosen))]


def publish(case, ledger, tool):
    """Puts the case's page and its server on the site, and returns the page's URL. A hang ends at the gate "end"."""

    def pay(request, values):
        if case.reply == "hang":
            ledger.site.wait(lambda: "end" in ledger.site.open_gates, None)
        elif case.reply == "sign_in":
            request.reply(status=303, headers={"Location": "login"})
        else:
            if case.reply == "2xx":
                ledger.acted_on.append(values)
            request.reply("<h1>Your payment</h1>", STATUSES[case.reply])

    def check(request):
        time.sleep(CHECK_SECONDS)
        request.reply("fine")

    ledger.receive("pay", pay)
    ledger.receive("draft", lambda request, _: request.reply("kept"))
    ledger.page("check", check)
    ledger.page("login", SIGN_IN)

    scripts = [HELPERS, WAYS[case.way]]
    if action := ON_CHANGE[case.field]:
        scripts.append(f"""let debounce;
            form.amount.onchange = () => {{clearTimeout(debounce); debounce = setTimeout(() => {action}, {DEBOUNCE_MS})}}""")
    if POLLS[case.polling]:
        method, status = POLLS[case.polling]

        def news(request):
            fields(request)
            request.reply("news", status)

        ledger.page("news", news)
        scripts.append(f"""let polls = 0; const poll = () => fetch('news', {{method: '{method}'}}).catch(() => {{}})
            .then(() => {{ticker.textContent = 'Update' + ++polls; setTimeout(poll, 100)}}); poll()""")

    autosubmit = "toolautosubmit" if case.person == "autosubmit" else ""
    form = f"""<form toolname={tool} tooldescription=Pay method=post action=pay {autosubmit}>
        <input name=to value=landlord><input name=amount value=100><button>Pay</button></form>
        <p id=progress></p><p id=ticker></p>"""
    return ledger.page("form", ledger.script + form + js(";\n".join(scripts)))
