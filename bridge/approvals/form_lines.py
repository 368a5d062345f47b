"""The lines of a question that say what a form holds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bridge.approvals import readable

FormValues = Sequence[Sequence[str]]
"""Each has the parts of a `_Shown`, as the page's `shownValues` gives them."""

# A kind is set by our own script, so no field's name can make it read as one of these.
_ABOUT_THE_FORM = {
    "button": "with the button",
    "row": "in the row",
    "button sends": "which sends",
    "sent by": "sent by",
}
_NOTED = {"hidden": "{} (hidden field)", "unticked": "no longer {}", "removed": "no longer {}", "secret": "(secret)"}


class _Shown(NamedTuple):
    name: str
    value: str
    kind: str = "field"
    label: str = ""


def lines(values: FormValues) -> tuple[str, ...]:
    return tuple(map(_line, _parsed(values)))


def secret_names(values: FormValues) -> frozenset[str]:
    return frozenset(each.name for each in _parsed(values) if each.kind == "secret")


def _parsed(values: FormValues) -> Iterable[_Shown]:
    return (_Shown(*each) for each in values)


def _line(shown: _Shown) -> str:
    if lead := _ABOUT_THE_FORM.get(shown.kind):
        return f"{lead} {readable.quoted(readable.label(shown.value))}"
    name = readable.name(readable.label(shown.label) or shown.name or "unlabelled")
    if shown.kind in ("ticked", "unticked") and not shown.value:
        return f"{name}: {shown.kind}"
    return f"{name}: {_NOTED.get(shown.kind, '{}').format(readable.quoted(shown.value))}"
