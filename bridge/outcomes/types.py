"""How a call can end. Every call ends in exactly one `Outcome`, with the `Effects` that were seen on the way."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.approvals.writes import Endpoint

Status = Literal["ok", "error", "denied", "declined", "cancelled", "unknown"]
Loss = Literal["reloaded", "navigated", "frame_removed", "tab_closed", "crashed", "frozen", "browser_gone", "deadline"]


@dataclass(frozen=True)
class Answered:
    text: str
    kind: Literal["text", "json", "nothing"] = "text"


@dataclass(frozen=True)
class Failed:
    """It ran, and the page threw or the result could not be carried."""

    message: str


@dataclass(frozen=True)
class Finding:
    """The page gave no answer of its own, and this is what the evidence says."""

    status: Literal["ok", "error", "unknown"]
    text: str


@dataclass(frozen=True)
class Overruled:
    """The page answered as if all were well, and the evidence says otherwise."""

    answer: Answered
    finding: Finding


@dataclass(frozen=True)
class Unknown:
    """It began, and nobody can say whether it finished."""

    loss: Loss


@dataclass(frozen=True)
class Refused:
    """No write reached the site."""

    reason: str
    status: Literal["error", "denied", "declined"] = "error"
    lead: Literal["", "Not run", "Not sent", "Not submitted"] = ""
    """For a call that had begun. The first two claim that nothing at all reached the site, so `judge` checks them."""

    @property
    def message(self) -> str:
        return f"{self.lead}: {self.reason}" if self.lead else self.reason


@dataclass(frozen=True)
class Cancelled:
    pass


Outcome = Answered | Failed | Finding | Overruled | Unknown | Refused | Cancelled


@dataclass(frozen=True)
class AdapterFault:
    file: str
    line: int
    """0 if the error does not tell."""
    message: str

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class PageView:
    """What a document on an allowed origin shows."""

    url: str
    title: str = ""
    text: str = ""
    length: int = 0
    json_ld: str = ""
    status: int = 0
    secure: bool = True
    native: bool = True
    headless: bool = False
    asks_password: bool = False
    """It shows a field for signing in: a password, or a user name as the first step."""
    is_gate: bool = False
    """Signing in is all that it is for."""
    alerts: tuple[str, ...] = ()
    loading: bool = False
    """It has not been parsed to its end."""
    framed: bool = False
    plain_forms: int = 0
    """How many forms `--forms` would make tools of, on a page that has none."""
    surplus_forms: int = 0
    """How many are past its limit."""
    idle_forms: tuple[str, ...] = ()
    """Forms with a `toolname` that did not become tools."""
    locked_fields: tuple[str, ...] = ()
    """The fields of its tools' forms that are required, empty and read-only."""
    closed_frames: tuple[str, ...] = ()
    """The origins of frames that are not given the `tools` permission."""
    refusals: tuple[str, ...] = ()
    """Why the browser refused a registration."""
    adapter_faults: tuple[AdapterFault, ...] = ()
    pdfs: tuple["Download", ...] = ()
    """The files of the PDFs that it is, or shows in frames."""
    elements: str = ""
    """Its elements with their references, or what has changed among them. A result shows this in place of `text`."""
    is_narrowed: bool = False
    """`elements` has only what the agent searched for."""
    has_stayed: bool = False
    """The agent knows this page already, and `elements` says what has changed."""


@dataclass(frozen=True)
class PageChanges:
    """How the page differs from when a form was submitted or an act began. Each text is new since then."""

    said: tuple[str, ...] = ()
    """Its messages first, even those that have gone again, and then its other lines if they are few."""
    invalid: tuple[str, ...] = ()
    """The fields that it marks as wrong, each with its message."""
    has_new_text: bool = False
    has_other_text: bool = False
    """Lines have come or gone."""
    has_alert: bool = False
    has_error: bool = False
    """One of its alerts is a message that is styled as an error."""
    has_warning: bool = False
    """One of its alerts is a message that is styled as a warning."""
    form: Literal["none", "kept", "cleared", "gone"] = "none"
    """`kept` if the form still holds its values."""
    came_back: bool = False
    """The form is there again as a new element, as when the site's reply has it."""
    shows_values: bool = False
    """The form's values show outside it."""
    is_unfinished: bool = False
    """The page looks busy, or has opened a dialog."""
    field_holds: str | None = None
    """What the field of an act holds, if that is not what was typed or chosen."""


@dataclass(frozen=True)
class Away:
    """A document on an origin that is not allowed. Its origin is all that is revealed."""

    origin: str
    signs_in: bool = False
    """Its URL is like a sign-in page's."""


@dataclass(frozen=True)
class Unreachable:
    url: str
    reason: str


Place = PageView | Away | Unreachable


@dataclass(frozen=True)
class DialogSeen:
    kind: str
    message: str
    fate: Literal["accepted", "dismissed", "nobody"]
    why_none: str = ""
    waivable: bool = True

    @property
    def kept_the_page(self) -> bool:
        return self.kind == "beforeunload" and self.fate != "accepted"


@dataclass(frozen=True)
class Download:
    name: str
    path: str = ""
    problem: str = ""


def address(url: str) -> str:
    """The part of a URL that is known before a form has added its fields."""
    return url.partition("#")[0].partition("?")[0]


@dataclass(frozen=True)
class Reply:
    rejection: str = ""
    """The site's own words, if the body has GraphQL or JSON-RPC errors, or `success` or `ok` false."""
    is_certain: bool = False
    """Nothing in the body suggests that a part of the request was carried out."""
    asks_to_sign_in: bool = False
    """It is a page with a field for a password or a user name."""


@dataclass(frozen=True)
class Exchange:
    """A request that a call set off, and how it ended."""

    method: str
    url: str
    central: bool = True
    """It goes to the site itself or carries the call's values, unlike analytics, and so bears on the outcome."""
    navigates: bool = False
    ended: bool = False
    status: int = 0
    landed: str = ""
    """Where its redirects led."""
    failure: str = ""
    content: int = 0
    """The same for requests with the same fields, and 0 for one with none."""
    carries: bool = True
    """False if the page saw it leave with values, and none that the call gave."""
    only_queries: bool = False
    """It is a GraphQL query, which reads whatever its method."""
    reply: Reply | None = None
    """What the gate saw of the reply's body."""
    write: Endpoint | None = None
    """Where it went, if the gate took it for a write. That includes a form that is sent by GET."""

    @property
    def address(self) -> str:
        return address(self.url)

    @property
    def endpoint(self) -> str:
        return f"{self.method} {self.address}"

    @property
    def writes(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS") and not self.only_queries

    @property
    def is_message(self) -> bool:
        """It went over a socket, and so has no status."""
        return self.url.startswith(("ws:", "wss:"))

    @property
    def succeeded(self) -> bool:
        return self.ended and not self.failure and self.status < 400

    @property
    def refused(self) -> bool:
        """The site said no. After a redirect, that may be about the next page and not about this request."""
        return 400 <= self.status < 500 and not self.landed


@dataclass
class Effects:
    requests: list[Exchange] = field(default_factory=list)
    landing: Place | None = None
    route: str = ""
    """The tab's new URL, when it changed without a new document."""
    frames: list[Place] = field(default_factory=list)
    """What a form's target frame shows."""
    tabs: list[Place] = field(default_factory=list)
    dialogs: list[DialogSeen] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
