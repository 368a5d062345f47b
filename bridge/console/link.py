"""When the settings name no operator, this makes a token for this run, and a link to the console that holds it."""

import secrets
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.config.tokens import Credentials
from bridge.storage.atomic_files import write_atomically
from bridge.storage.home import home, private_folder


@contextmanager
def operators(credentials: Credentials, url: str, port: int) -> Iterator[tuple[Mapping[str, str], Path | None]]:
    """The operators by token, and the file that holds the link if a token had to be made."""
    if credentials.operators:
        yield credentials.operators, None
        return
    token = secrets.token_urlsafe(24)
    link, file = f"{url}#token={token}", private_folder(home() / "console") / f"{port}.link"
    try:
        write_atomically(file, f"{link}\n".encode())
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}. Set TABBRIDGE_CONSOLE_TOKEN instead.") from None
    try:
        if sys.stderr.isatty():  # Anything else may be a log, which must not hold the token.
            print(f"\nThe console is at {link}\n", file=sys.stderr, flush=True)
        yield ChainMap({token: "operator"}, credentials.operators), file  # A reload may add operators.
    finally:
        file.unlink(missing_ok=True)
