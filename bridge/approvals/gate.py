"""The gate's rules: which of a site's writes go out, and which wait for a yes. `browser/network/` enforces them."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from bridge.approvals.writes import Endpoint, Write

_MOST_REMEMBERED = 2000
# A page that writes to one address this often between two calls is polling.
_POLLING = 3


class Clearance(IntEnum):
    """What lets a call's writes out of a guarded site. The strongest comes last."""

    NONE = auto()
    POLICY = auto()
    """The operator's rules let the call run unasked."""
    PERSON = auto()


class Ruling(Enum):
    SEND = auto()
    HOLD = auto()
    REFUSE = auto()
    """It fails unasked, and the agent is told."""
    DROP = auto()
    """It fails, and is not worth a word."""


@dataclass(frozen=True)
class Situation:
    """How things stand on a site at the moment of a write."""

    guarded: bool
    clearance: Clearance = Clearance.NONE
    """The weakest among the calls that the write may come from."""
    follows_a_person: bool = False
    """A person has just used the page, and no act is under way."""
    read_only: bool = False
    to_another_site: bool = False
    held: Collection[tuple[str, str]] = ()
    """The addresses of the writes that are waiting."""
    is_always_allowed: Callable[[Write], bool] = lambda _: False


class Rules:
    """One site's. It remembers what the page sends by itself, and what a person has refused."""

    def __init__(self) -> None:
        self._changed_by_agent = False
        self._own: set[bytes] = set()
        self._own_addresses: set[tuple[str, str]] = set()
        self._between_calls: Counter[tuple[str, str]] = Counter()
        self._refused: set[tuple[str, str]] = set()
        self._needs_a_person: set[tuple[str, str]] = set()
        """The addresses that have been refused, and have had no yes since."""
        self._declined: set[Endpoint] = set()

    def rule(self, write: Write, now: Situation) -> Ruling:
        if not now.guarded or now.follows_a_person:
            return Ruling.SEND
        if now.clearance is Clearance.PERSON and not self.needs_its_own_yes(write):
            return Ruling.SEND
        if self.is_harmless(write) or now.is_always_allowed(write):
            return Ruling.SEND
        if now.clearance is Clearance.POLICY and not (
            write.address in self._needs_a_person or write.address in now.held or self.needs_its_own_yes(write)
        ):
            return Ruling.SEND
        if write.carrier == "beacon" and now.to_another_site:
            return Ruling.DROP
        return Ruling.REFUSE if write.address in self._refused or now.read_only else Ruling.HOLD

    def needs_its_own_yes(self, write: Write) -> bool:
        """Pages try a failed write again with the next one, so a yes to something else must not undo a no."""
        return bool(self._declined) and write.endpoint in self._declined

    def is_harmless(self, write: Write) -> bool:
        """Whether it is known to carry no change of the agent's."""
        return write.keeps_alive or write.fingerprint in self._own or write.only_queries

    def is_the_pages_own(self, write: Write) -> bool:
        """Whether it looks like the page's polling. That bears on a call's outcome, and never on what goes out."""
        polls = write.carrier != "socket" and write.address in self._own_addresses
        return polls or write.keeps_alive or write.fingerprint in self._own

    def note_unprompted(self, write: Write) -> None:
        """The page has sent this while no call that could have caused it was under way, and no person was using it."""
        if max(len(self._own), len(self._between_calls), len(self._own_addresses)) >= _MOST_REMEMBERED:
            return
        self._between_calls[write.address] += 1
        if self._between_calls[write.address] >= _POLLING:
            self._own_addresses.add(write.address)
        if write.fingerprint and not self._changed_by_agent:
            self._own.add(write.fingerprint)

    def note_change(self) -> None:
        """The agent may change the page from now on, so nothing that the page sends later is known to be its own."""
        self._changed_by_agent = True
        self._between_calls.clear()

    def refuse(self, writes: Collection[Write]) -> None:
        self._refused.update(each.address for each in writes)
        self._needs_a_person |= self._refused

    def note_answer(self, writes: Collection[Write], *, yes: bool) -> None:
        """A person was asked about these very writes."""
        endpoints = {each.endpoint for each in writes if each.endpoint}
        self._declined = self._declined - endpoints if yes else self._declined | endpoints

    def note_approved(self, write: Write) -> None:
        """It has gone out under a person's yes."""
        self._refused.discard(write.address)
        self._needs_a_person.discard(write.address)

    def ask_again(self) -> None:
        """For the agent's next navigation, act or form call, which may be meant to send what was refused before."""
        self._refused.clear()
