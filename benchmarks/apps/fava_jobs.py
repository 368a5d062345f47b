"""Jobs in Fava."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from benchmarks.apps.agents import Agent, Step, Target
from benchmarks.apps.fava import Fava
from benchmarks.apps.job import Job, Values

_LEDGER = "/example-beancount-file"


def _query(app: Fava, query: str) -> list[list[object]]:
    return list(app.api(f"{_LEDGER}/api/query?{urlencode({'query_string': query})}")["data"]["rows"])


def _in_the_dialog(ours: str, words: str, peer: str = "") -> Target:
    """The peer's search would also match the address of every account behind the dialog."""
    return Target(ours, rf"- dialog(?s:.*?){peer or ours}", words, inside=Target("dialog", words="save"))


class AddTransaction(Job[Fava]):
    name, path = "add-transaction", f"{_LEDGER}/income_statement/"
    request = (
        "Add journal entry, and save: payee {payee}, narration {narration}, the amount {amount} to the account "
        "{account}, from the account {source}."
    )
    values = (
        {
            "payee": "Harbour Grill",
            "narration": "Lunch with Ada",
            "amount": "23.50 USD",
            "account": "Expenses:Food:Restaurant",
            "source": "Liabilities:US:Chase:Slate",
        },
        {
            "payee": "Night Owl",
            "narration": "Beans for the office",
            "amount": "8.20 USD",
            "account": "Expenses:Food:Coffee",
            "source": "Assets:US:BofA:Checking",
        },
    )

    async def run(self, agent: Agent, given: Values) -> None:
        await agent.do(Step("click", Target('link "Add Journal Entry"', r"link(?=.*\n.*#add-transaction)", "add")))
        await agent.do(
            Step("type", _in_the_dialog('combobox "Payee"', "payee", r"combobox \[expanded\]"), given["payee"]),
            Step(
                "type",
                _in_the_dialog('combobox "Narration"', "narration", 'combobox "m"'),
                given["narration"],
            ),
            Step("type", _in_the_dialog('combobox "Account"', "account"), given["account"]),
            Step("type", _in_the_dialog('combobox "Amount"', "amount"), given["amount"]),
        )
        empty_account = _in_the_dialog('combobox "Account"(?!.*: )', "account")
        await agent.do(
            Step("type", replace(empty_account, is_redrawn=True), given["source"]),
            Step("click", _in_the_dialog('button "Save"', "save")),
        )
        await agent.read(Target("Stored 1 entries", words="entr"))

    def is_done(self, app: Fava, given: Values, answer: Sequence[str]) -> bool:
        entry = r'"{payee}" "{narration}"\n +{account} +{amount}\n +{source} *\n'.format(**given)
        return len(re.findall(entry, app.ledger.read_text())) == 1


class ReadSpending(Job[Fava]):
    name, path = "read-spending", f"{_LEDGER}/income_statement/"
    request = "With the time set to {year}, how much went on {account}?"
    values = ({"year": "2023", "account": "Groceries"}, {"year": "2022", "account": "Restaurant"})
    writes = 0

    async def run(self, agent: Agent, given: Values) -> Sequence[str]:
        time, account = Target('combobox "Time"', words="time"), given["account"]
        await agent.do(Step("type", time, given["year"]), Step("press", time, "Enter"))
        amount = r"(\d+\.\d\d)"
        return await agent.read(
            Target(rf'"{amount}".*\n *link "{account}"', rf'link "{account}"(?s:.*?)[" ]{amount}', account)
        )

    def is_done(self, app: Fava, given: Values, answer: Sequence[str]) -> bool:
        [[total]] = _query(app, "SELECT sum(number) WHERE year = {year} AND account ~ ':{account}$'".format(**given))
        return list(map(float, answer)) == [total]

    def columns(self, answer: Sequence[str]) -> Values:
        return {"account": self.values[0]["account"], "amount": answer[0]}

    def arguments(self, given: Values) -> Values:
        return {"year": given["year"]}

    def answer_in(self, rows: Sequence[Values], given: Values) -> Sequence[str]:
        return [row["amount"] for row in rows if row["account"] == given["account"]]


class RunQuery(Job[Fava]):
    name, path = "run-query", f"{_LEDGER}/query/"
    request = "Submit this query, and give the payee of each row: {query}"
    values = (
        {"query": "SELECT DISTINCT payee WHERE account ~ 'Groceries'"},
        {"query": "SELECT DISTINCT payee WHERE account ~ 'Expenses:Home'"},
    )
    writes = 0

    async def run(self, agent: Agent, given: Values) -> Sequence[str]:
        await agent.do(
            Step("type", Target("textbox", words="query"), given["query"]),
            Step("click", Target('button "Submit"', words="Submit")),
        )
        return await agent.read(Target(r'row "(?!payee)(.+)"', r'cell "(.+)"', inside=Target("table", words="payee")))

    def is_done(self, app: Fava, given: Values, answer: Sequence[str]) -> bool:
        return sorted(answer) == sorted(str(payee) for [payee] in _query(app, given["query"]))

    def columns(self, answer: Sequence[str]) -> Values:
        return {"payee": answer[0]}


JOBS = (AddTransaction(), ReadSpending(), RunQuery())
