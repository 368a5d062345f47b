"""A write on its way out, and what became of it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from bridge.approvals.writes import Write
from bridge.outcomes.types import Exchange, Reply


@dataclass(frozen=True)
class Ending:
    status: int = 0
    landed: str = ""
    """Where its redirects led."""
    failure: str = ""
    reply: Reply | None = None


class Transit(Protocol):
    """Whatever has the write at this moment: the browser a request, or the page a socket message."""

    async def send(self, *, follow: bool) -> Ending | None:
        """None if it never left, because the page had given up on it. With `follow`, waits for its reply."""

    async def fail(self) -> None: ...

    async def is_waiting(self) -> bool:
        """False once the page has given up on it."""


class Fate(Enum):
    HELD = auto()
    SENT = auto()
    REFUSED = auto()
    DROPPED = auto()
    """It never left and does not matter: the page gave up on it, or it would have sent a form twice."""


@dataclass(eq=False)
class Passage:
    """One write at the gate."""

    write: Write
    transit: Transit | None
    """None for a socket message that had left by the time that we heard of it."""
    fate: Fate
    came_at: float
    is_the_pages_own: bool = False
    was_held: bool = False
    ending: Ending | None = None
    to_another_site: bool = False
    is_polling: bool = False
    """The page has said so, which counts even if the write had to be held."""

    @property
    def is_on_its_way(self) -> bool:
        return self.fate is Fate.SENT and self.ending is None

    def exchange(self, *, central: bool = True, navigates: bool = False, carries: bool = True) -> Exchange:
        write, ending = self.write, self.ending or Ending()
        return Exchange(
            write.method,
            write.url,
            central,
            navigates or write.carrier == "navigation",
            self.ending is not None,
            ending.status,
            ending.landed,
            ending.failure,
            hash(write.fingerprint) if write.body else 0,
            carries,
            write.only_queries,
            ending.reply,
            None if write.only_queries or write.keeps_alive else write.destination,
        )
