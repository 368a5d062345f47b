"""What the body of a write's reply says, by protocol and markup."""

from bridge.outcomes.types import Reply


def is_worth_reading(content_type: str, *, redirected: bool) -> bool:
    """The page waits while a body is read, so a stream must not be."""
    kind = content_type.partition(";")[0].strip().lower()
    return kind == "application/json" or kind.endswith("+json") or (redirected and kind == "text/html")


def read(content_type: str, body: bytes) -> Reply:
    return Reply()
