"""Replacing the text of a field or an editor. The element has the focus. Each function raises Playwright's Error."""

from bridge.base import limits
from bridge.base.values import dumps, shorten
from bridge.browser import timing
from bridge.browser.controls.input import Hindered, Located

_UNFIT = {"none": "it is not a field or an editor", "read-only": "it is read-only"}


class _FocusLeft(Exception):
    pass


class TextEntry:
    def __init__(self, field: Located, text: str) -> None:
        self._field, self._keyboard, self._text = field, field.page.keyboard, _with_plain_newlines(text)
        self._kind = ""
        self._copied: str | None = None

    async def enter(self) -> None:
        self._kind = kind = await self._field.ask("fieldKind")
        if kind in _UNFIT:
            raise Hindered(_UNFIT[kind])
        if kind == "line" and "\n" in self._text:
            raise Hindered("it holds one line, and the text has a line break. To send Enter, use press")
        if kind == "picker" and not self._field.held:
            raise Hindered("a field of this kind is set by its ref, and not at the focus")
        try:
            if kind == "picker":
                await self._field.handle.fill(self._text, timeout=timing.ACTIONABLE * 1000)
            elif kind in ("line", "lines"):
                await self._into_a_field()
            else:
                await self._into_an_editor()
        except _FocusLeft:
            return  # `shortfall` says how far it got.

    async def shortfall(self, *, is_secret: bool) -> str:
        """For when the page has come to rest. Empty if the field holds the text, or has gone."""
        held = self._copied if self._kind == "code" else await self._field.ask("fieldText")
        if held is None:
            return "The editor's text could not be read back." if self._kind == "code" else ""
        if self._comparable(held) == self._comparable(self._text):
            return ""
        return "The field did not keep that value" + (
            "." if is_secret else f", and now holds {dumps(shorten(held, 300))}."
        )

    def _comparable(self, text: str) -> str:
        if self._kind == "rich":  # Paragraphs read back with blank lines between them, and spaces as no-break ones.
            return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())
        return text.lower() if self._kind == "picker" else _with_plain_newlines(text)

    async def _into_a_field(self) -> None:
        text = self._text
        await self._field.ask("selectField")
        if not text:
            await self._press("Delete")
        await self._insert(text[: -limits.TYPED_KEYS])
        await self._type(text[-limits.TYPED_KEYS :])
        # A text area with a script may close brackets as they are typed.
        if text and self._kind == "lines" and await self._field.ask("fieldText") != text:
            await self._field.ask("selectField")
            await self._insert(text)

    async def _into_an_editor(self) -> None:
        """Editors close brackets, indent and format what is typed, but take what is pasted as it is."""
        text = self._text
        # One real key opens a list of mentions. In code it would open completions, which then cover the page.
        last = text[-1] if self._kind == "rich" and len(text) > 1 and text[-2:].isalnum() else ""
        await self._press("ControlOrMeta+a")
        await self._press("Delete")
        if (pasted := text.removesuffix(last)) and not await self._field.ask("pasteInField", pasted):
            # Chromium 156 leaves the caret short of the end of several inserted paragraphs, so no letter follows them.
            last = "" if "\n" in text else last
            await self._insert(text.removesuffix(last))
        await self._type(last)
        if self._kind == "code":
            await self._press("ControlOrMeta+a")
            copied = await self._field.ask("copyFromField")
            # With nothing selected, an editor copies the empty line that its cursor is in.
            self._copied = copied if text or copied is None else copied.strip()
            await self._press("ArrowRight")
        elif not last:
            await self._press("End")  # Also for a page that looks at the text when a key is let go.

    async def _type(self, text: str) -> None:
        for character in text:
            if character.isprintable():
                await self._check_focus()
                await self._keyboard.type(character)
            else:  # As keys, Enter could send a form, and Tab would leave the field.
                await self._insert(character)

    async def _insert(self, text: str) -> None:
        if text:
            await self._check_focus()
            await self._keyboard.insert_text(text)

    async def _press(self, key: str) -> None:
        await self._check_focus()
        await self._keyboard.press(key)

    async def _check_focus(self) -> None:
        if not await self._field.ask("fieldHasFocus"):
            raise _FocusLeft


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
