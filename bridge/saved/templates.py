"""Texts with blanks. An argument is put in once, as text, and is never read as a template or a pattern itself.

{name}      an argument
{+name}     the same, but in a URL its slashes stay
{#}         in a text that is looked for: any number, or none
{*}         in a text that is looked for: anything
{{ and }}   a brace
"""

import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

Texts = Mapping[str, str]
"""A call's arguments, each as the text that is typed."""

NUMBER, ANYTHING = "{#}", "{*}"

_BLANK = re.compile(r"(\{\{|\}\}|\{[#*]\}|\{\+?[A-Za-z_][\w-]*\})")
_PATTERNS = {NUMBER: r"[\d.,]*", ANYTHING: ".*"}


class Number(str):
    """The text of a number. A page may show it with more zeros: 4.2 as 4.20."""


def literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def blank(name: str) -> str:
    return f"{{{name}}}"


def names_in(template: str) -> list[str]:
    return [name for each in _BLANK.findall(template) if (name := _name(each))]


def only_name(template: str) -> str:
    """The parameter, if the template is one blank and nothing else."""
    return _name(template) if _BLANK.fullmatch(template) else ""


def filled(template: str, texts: Texts) -> str:
    return _fill(template, lambda each: texts[_name(each)])


def filled_url(template: str, texts: Texts) -> str:
    """Raises ValueError for an argument that would lead to another page than the template's."""
    path = re.split("[?#]", template, maxsplit=1)[0]
    for name in names_in(template.partition("?")[0] if "#/" in template else path):
        if not texts[name] or any(part in (".", "..") for part in texts[name].split("/")):
            raise ValueError(f"{name} goes into a URL's path, where it cannot be empty, . or ..")
    return _fill(template, lambda each: quote(texts[_name(each)], safe="/" if each[1] == "+" else ""))


def fits(template: str, texts: Texts, shown: str) -> bool:
    """Whether `shown` is the whole of the template. Runs of white space count as one space."""
    parts = _around_patterns(template, texts)
    if len(parts) == 1:
        return parts[0] == tidy(shown)
    return bool(
        re.fullmatch(" ?".join(each if n % 2 else re.escape(each) for n, each in enumerate(parts)), tidy(shown))
    )


def fixed_parts(template: str, texts: Texts) -> list[str]:
    """What every text that fits has in it."""
    return [each for each in _around_patterns(template, texts)[::2] if each]


def more_zeros(number: str) -> str:
    """A pattern for what may follow the number without changing it."""
    return "0*" if "." in number else r"(?:\.0+)?"


def tidy(text: str) -> str:
    """As the observer writes a name."""
    return " ".join(re.sub("[\u200b\u00ad\ufeff]", "", text).split())


def _around_patterns(template: str, texts: Texts) -> list[str]:
    """Filled text and patterns in turn."""
    parts = [""]
    for each in _BLANK.split(template):
        if each in _PATTERNS:
            parts += [_PATTERNS[each], ""]
        else:
            parts[-1] += filled(each, texts)
            if isinstance(text := texts.get(only_name(each)), Number):
                parts += [more_zeros(text), ""]
    return [each if n % 2 else tidy(each) for n, each in enumerate(parts)]


def _fill(template: str, argument: Callable[[str], str]) -> str:
    def replacement(found: re.Match[str]) -> str:
        each = found[0]
        return argument(each) if _name(each) else each if each in _PATTERNS else each[0]

    return _BLANK.sub(replacement, template)


def _name(found: str) -> str:
    return "" if found in ("{{", "}}", NUMBER, ANYTHING) else found.strip("{+}")
