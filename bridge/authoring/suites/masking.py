"""Keeping secrets out of a suite's text and JUnit reports, which end up in a CI's logs."""

import re
from collections.abc import Iterable
from typing import Any

from bridge.authoring.suites.findings import Fault, MadeCall
from bridge.base.redaction import HIDDEN, redact_text, secrets_in

_LONGEST_TEXT = 20_000
# A shorter secret is hidden only as a whole value, since it is as likely to be a word or a number of any other text.
_SHORTEST_IN_A_TEXT = 3


class Mask:
    """A secret is known by where it stands in a call, and is then hidden wherever it is repeated, as in a message."""

    def __init__(self, calls: Iterable[MadeCall], faults: Iterable[Fault] = ()) -> None:
        self._secrets: set[str] = set()
        for call in calls:
            self._secrets |= secrets_in(call.arguments, call.secret_fields) | secrets_in(call.result)
        for fault in faults:
            keys = re.findall(r"[^\W\d][\w-]*", fault.path)  # Without the positions in lists.
            self._secrets |= secrets_in({keys[-1] if keys else "": fault.got}) | secrets_in(fault.expected)

    def text(self, text: str) -> str:
        for secret in sorted(self._secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_IN_A_TEXT:
                text = text.replace(secret, HIDDEN)
        return redact_text(text, longest=_LONGEST_TEXT)

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.value(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.value(each) for each in value]
        if str(value) in self._secrets:
            return HIDDEN
        return self.text(value) if isinstance(value, str) else value
