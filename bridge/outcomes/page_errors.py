"""What went wrong in a page's own scripts."""

import re
from dataclasses import dataclass
from typing import Literal, Self

from bridge.base import values
from bridge.base.note_mark import defused

Kind = Literal["exception", "rejection", "load"]
MODULE_IN_A_FILE = "a file: page cannot load modules"

_URL = re.compile(r"""\b(?:https?|wss?|file)://[^\s'"`<>]+""", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_QUERY = re.compile(r"""[?#][^\s'"`<>=]*=[^\s'"`<>]*""")
_MESSAGE = 400


@dataclass(frozen=True)
class PageError:
    kind: Kind
    """`load` is a script or an import that never ran: it is missing, blocked, or not served as JavaScript."""
    message: str
    file: str = ""
    """Where it was thrown, or what asked for the script."""
    line: int = 0
    """0 if the browser does not tell."""
    third_party: bool = False
    """The script that did not load is another origin's, and may be no more than analytics."""

    @classmethod
    def of(cls, kind: Kind, message: str, url: str, line: int) -> Self:
        """From the browser's words, with no query or password left in a URL."""
        text = _QUERY.sub("", _URL.sub(lambda found: _bare(found[0]), message[: 4 * _MESSAGE]))
        file = "" if url.startswith("data:") else _bare(url)
        return cls(kind, _line(text), _line(file), line if file else 0)

    @property
    def uncaught(self) -> bool:
        """Code of the page ran and threw, and nothing caught it."""
        return self.kind != "load"

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.message} ({self.where})" if self.file else self.message


def _bare(url: str) -> str:
    return _LOGIN.sub("", re.split("[?#;]", url)[0])


def _line(text: str) -> str:
    return defused(values.shorten(" ".join(text.split()), _MESSAGE).encode(errors="replace").decode())
