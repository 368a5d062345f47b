"""What a person has allowed for always on a site: browsing it, and requests that need no question."""

from bridge.approvals.writes import Endpoint


def allows_request(principal: str, sign_in: str, endpoint: Endpoint) -> bool:
    return False


def allow_request(principal: str, sign_in: str, endpoint: Endpoint) -> None:
    pass


def allows_browsing(principal: str, sign_in: str, origin: str) -> bool:
    return False


def allow_browsing(principal: str, sign_in: str, origin: str) -> None:
    pass
