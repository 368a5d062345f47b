"""What the observer tells of one call, as it happens."""

from dataclasses import dataclass, replace
from typing import Any

from bridge.approvals.writes import READING_METHODS
from bridge.base.values import JsonObject
from bridge.outcomes.facts import Chooser, Submission
from bridge.outcomes.types import Exchange, address

_MOST = 1000
_MOST_SAID = 8


@dataclass(frozen=True)
class Said:
    """A tool's answer, or the observer's reason for not running it."""

    kind: str
    text: str
    at: float = 0
    """By the browser's wall clock, in ms."""


@dataclass(frozen=True)
class Filled:
    """A form that waits for a yes."""

    number: int
    """It is told again, with the next number, when a person or a lookup has changed it."""
    corrected: bool
    """A person has been at it since the call filled it."""
    url: str
    title: str
    values: list[list[str]]
    invalid: str
    covered: bool
    """A waiver, or a yes that came before the filling, covers it."""
    submits_to: str
    """The address that it is sent to, if its markup says."""
    needs_its_writes: bool
    """It cannot be sent before the filling's writes have ended: its button is disabled, or the page uploads a file."""


@dataclass(frozen=True)
class Reply:
    """The observer's last word, once nothing is pending."""

    version: int
    """Of the document's tools, with the changes that the call made."""
    download: bool
    spans: list[tuple[float, float]]
    """When the call's own tasks ran, by the browser's wall clock."""
    postponed: bool = False
    """It has set a timer that was too long to wait for."""


class PageReport:
    def __init__(self, *, is_form: bool) -> None:
        self.acted = self.owes_answer = not is_form
        self.answer: Said | None = None
        self._parts: list[str] = []
        """The start of a long answer, which comes ahead of it."""
        self.refusal: Said | None = None
        self.reply: Reply | None = None
        self.filled: Filled | None = None
        self.form: Submission | None = None
        self.by_hand = self.asked_password = False
        self.requests: dict[int, Exchange] = {}
        self.polls: set[tuple[str, str]] = set()
        """The writes that the page sent by itself meanwhile, without the call's values, by method and address."""
        self.errors: list[str] = []
        self.choosers: list[Chooser] = []
        self.claims: dict[str, bool] = {}
        """Whether a navigation to each address is the call's own."""
        self.submissions: list[Exchange] = []
        """The forms that the call had the browser send."""
        self.touched = False
        """An act's input has arrived."""
        self.kept_form = ""
        self.before: JsonObject | None = None
        """The observer's notes on the page just before a form was sent or an act began, for a later document's."""
        self.said: list[str] = []
        """The messages that the page has shown since."""

    def write_started_by(self, fact: dict[str, Any]) -> str:
        """The address of a new write of the call's, or of one that has its form's values. Ask before `add`."""
        is_write = (
            fact["type"] == "request" and fact["n"] not in self.requests and fact["method"] not in READING_METHODS
        )
        is_submission = fact["type"] == "navigates" and fact["own"] and fact["method"]
        return address(fact["url"]) if is_write or is_submission or fact["type"] == "carried" else ""

    def add(self, fact: dict[str, Any]) -> None:
        match fact.pop("type"):
            case "asks_password":
                self.asked_password = True
            case "answer":
                self._take_answer(**fact["answer"])
            case "part":
                self._parts.append(fact["text"])
            case "answering":
                self.owes_answer = True
            case "filled":
                self.filled = Filled(**fact)
            case "pressed":
                self.acted, self.by_hand = True, fact["by_hand"]
                self.form = Submission(dict(fact["values"]), tuple(fact["edited"]), fact["searches"], fact["signs_in"])
            case "submitted" if self.form:
                self.form = replace(self.form, values=dict(fact["values"]))
            case "blocked" if self.form:
                self.form = replace(self.form, blocked=True)
            case "request" if len(self.requests) < _MOST:
                number = fact.pop("n")
                self.requests[number] = Exchange(**fact)
            case "response" if fact["n"] in self.requests:
                ending = {key: fact[key] for key in ("status", "landed", "failure")}
                self.requests[fact["n"]] = replace(self.requests[fact["n"]], ended=True, **ending)
            case "polls" if len(self.polls) < _MOST:
                self.polls.add((fact["method"], address(fact["url"])))
            case "navigates" if len(self.claims) < _MOST:
                self.claims[address(fact["url"])] = fact["own"] or self.claims.get(address(fact["url"]), False)
                if fact["own"] and fact["method"] and len(self.submissions) < _MOST:
                    self.submissions.append(Exchange(fact["method"], fact["url"], navigates=True))
            case "chooser" if fact["given"] or len(self.choosers) < _MOST:
                self.choosers.append(Chooser(**fact))
            case "before":
                self.before = fact["before"]
            case "said" if len(self.said) < _MOST_SAID:
                self.said.append(fact["line"])
            case "touched":
                self.touched = True
            case "kept":
                self.kept_form = fact["name"]
            case "error" if len(self.errors) < _MOST:
                self.errors.append(fact["message"])

    def take_reply(self, reply: dict[str, Any]) -> None:
        if answer := reply.pop("answer", None):
            self._take_answer(**answer)
        if refusal := reply.pop("refusal", None):
            self.refusal = Said(**refusal)
        self.reply = Reply(**reply)

    def _take_answer(self, kind: str, text: str, at: float) -> None:
        self.answer, self._parts = Said(kind, "".join([*self._parts, text]), at), []
