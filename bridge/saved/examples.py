"""Finding the parameters' example values in what was typed, chosen, put in a URL or shown."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

from bridge.base.values import dumps, shorten
from bridge.saved import templates
from bridge.saved.recording import CannotSave
from bridge.saved.tool import Example, as_text, check_name

# An example counts only as whole words or a whole number. Scripts that have no spaces have no such edges.
_WORDY = "[0-9A-Za-z\u00c0-\u052f]"


class Examples:
    def __init__(self, given: Mapping[str, Example]) -> None:
        """Raises CannotSave."""
        try:
            self.given = {check_name(name): each for name, each in given.items()}
        except ValueError as error:
            raise CannotSave(f"the parameter {error}") from None
        self.texts = {name: as_text(each) for name, each in given.items() if not isinstance(each, bool)}
        owners: dict[str, str] = {}
        for name, text in self.texts.items():
            if not text.strip():
                raise CannotSave(f"the example of {name} is empty. Do the job with a value for it")
            if (other := owners.setdefault(templates.tidy(text), name)) != name:
                raise CannotSave(
                    f"{other} and {name} have the same example, which could mean either. Do the job again with a "
                    "different value for each"
                )
        self._names = sorted(self.texts, key=lambda name: -len(self.texts[name]))

    def shown(self, name: str) -> str:
        return dumps(shorten(as_text(self.given[name]), 100))

    def whole(self, text: str) -> str:
        """The parameter whose example is all of `text`, if any."""
        return templates.only_name(self.in_page(text))

    def in_typed(self, text: str) -> str:
        """`text` as a template."""
        return self._bind(text, lambda name: self._pattern(name, self.texts[name]))

    def in_page(self, text: str) -> str:
        """The same for what a page shows, where white space is tidied."""
        return self._bind(templates.tidy(text), lambda name: self._pattern(name, templates.tidy(self.texts[name])))

    def in_url(self, url: str) -> str:
        """`url` has no origin. The names in its query are left alone."""
        return self._bind(url, self._url_pattern, in_url=True)

    def _pattern(self, name: str, text: str) -> str:
        pattern = re.escape(text)
        if isinstance(self.texts[name], templates.Number):  # The number 12.5 may have been typed as 12.50.
            pattern += templates.more_zeros(text)
        return _with_edges(pattern, text, f"(?<!{_WORDY})")

    def _url_pattern(self, name: str) -> str:
        def either(character: str) -> str:
            escaped = "".join(f"%{byte:02X}" for byte in character.encode())
            return f"(?:{re.escape(character)}|(?i:{escaped})" + (r"|\+)" if character == " " else ")")

        text = self.texts[name]
        start = f"(?:(?<!{_WORDY})(?<!%)|(?<=%[0-7][0-9A-Fa-f]))"
        is_no_key = "(?![^/?&#=]*=)" if quote(text) == text else ""
        return _with_edges("".join(map(either, text)), text, start) + is_no_key

    def _bind(self, text: str, pattern: Callable[[str], str], *, in_url: bool = False) -> str:
        if not self._names:
            return templates.literal(text)
        parts, end = [], 0
        for found in re.finditer("|".join(f"({pattern(name)})" for name in self._names), text):
            name = self._names[(found.lastindex or 1) - 1]
            keeps_slashes = in_url and "/" in found[0]
            parts += [templates.literal(text[end : found.start()]), templates.blank("+" * keeps_slashes + name)]
            end = found.end()
        return "".join([*parts, templates.literal(text[end:])])


def _with_edges(pattern: str, text: str, start: str) -> str:
    before = (start if re.match(_WORDY, text[0]) else "") + (r"(?<!\d[.,])" if text[0].isdigit() else "")
    after = (f"(?!{_WORDY})" if re.match(_WORDY, text[-1]) else "") + (r"(?![.,]\d)" if text[-1].isdigit() else "")
    return before + pattern + after
