"""Which model is meant, where it is, and the key that may be sent there."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from bridge.base import url_credentials
from bridge.base.errors import UsageError

Api = Literal["chat", "responses", "anthropic", "gemini"]

OWN_KEY = "TABBRIDGE_MODEL_KEY"
EXAMPLES = "openai:NAME, anthropic:NAME, gemini:NAME or ollama:NAME, or NAME with --model-url URL"


@dataclass(frozen=True)
class Choice:
    api: Api
    name: str
    url: str | None
    """None for the provider's own address."""
    key: str = field(repr=False)
    key_variable: str
    """Where the key came from, or where one would go."""
    timeout: float


@dataclass(frozen=True)
class _Provider:
    api: Api
    keys: tuple[str, ...]
    urls: tuple[str, ...]
    """The variables with which its own clients are sent elsewhere."""


_OPENAI = _Provider("responses", ("OPENAI_API_KEY",), ("OPENAI_BASE_URL",))
_ANTHROPIC = _Provider("anthropic", ("ANTHROPIC_API_KEY",), ("ANTHROPIC_BASE_URL",))
_GEMINI = _Provider("gemini", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), ("GOOGLE_GEMINI_BASE_URL",))
_OLLAMA = _Provider("chat", ("OLLAMA_API_KEY",), ("OLLAMA_BASE_URL", "OLLAMA_HOST"))
_COMPATIBLE = _Provider("chat", (), ())

_PREFIXES = {
    **dict.fromkeys(("openai", "openai-chat", "openai-responses"), _OPENAI),
    **dict.fromkeys(("anthropic", "claude"), _ANTHROPIC),
    **dict.fromkeys(("gemini", "google", "google-gla"), _GEMINI),
    "ollama": _OLLAMA,
}
# gpt-oss is run by others, and a name with a tag, as in qwen3:8b, is Ollama's.
_FAMILIES = {r"(gpt-(?!oss)|chatgpt-|o\d)[^:]*": _OPENAI, r"claude-[^:]*": _ANTHROPIC, r"gemini-[^:]*": _GEMINI}
_OLLAMA_PORT = 11434


def choose(spelled: str, url: str | None, timeout: float, environment: Mapping[str, str] = os.environ) -> Choice:
    """A provider's key goes only to the provider, or to where its own variable points. Raises UsageError."""
    variables = {name: text.strip() for name, text in environment.items() if text.strip()}
    prefix, provider, name = _split(spelled.strip(), bool(url), variables)
    keys = (OWN_KEY,) if url else provider.keys
    source = "--model-url" if url else next((each for each in provider.urls if each in variables), "")
    url = url or variables.get(source) or ("127.0.0.1" if provider is _OLLAMA else None)
    key_variable = next((each for each in keys if each in variables), keys[0])
    if not (key := variables.get(key_variable, "")) and not url:
        raise UsageError(f"{name} needs a key: set {key_variable}")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"{key_variable} holds a space or a character that no key has; copy the key again")
    # Of the servers that say they are like OpenAI's, all have Chat Completions and only some have Responses.
    chats = provider is _OPENAI and (prefix == "openai-chat" or (url and prefix != "openai-responses"))
    address = url and _address(url.strip(), source, provider)
    return Choice("chat" if chats else provider.api, name, address, key, key_variable, timeout)


def _split(spelled: str, has_url: bool, variables: Mapping[str, str]) -> tuple[str, _Provider, str]:
    if "://" in spelled:
        raise UsageError("--model takes a model's name; give the address with --model-url")
    # At another address a slash is part of the name, as in openai/gpt-oss-20b.
    prefix, *rest = re.split(":" if has_url else "[:/]", spelled, maxsplit=1)
    if provider := _PREFIXES.get(prefix := prefix.strip().lower()):
        if not (name := "".join(rest).strip()):
            raise UsageError(f"say which model of {prefix}, as in --model {prefix}:NAME")
        return prefix, provider, name
    if has_url:
        return "", _COMPATIBLE, spelled
    if provider := next((each for family, each in _FAMILIES.items() if re.fullmatch(family, spelled, re.I)), None):
        return "", provider, spelled.lower()
    if _OPENAI.urls[0] in variables:
        return "", _OPENAI, spelled
    raise UsageError(f"cannot tell whose model {spelled!r} is: write {EXAMPLES}")


def _address(text: str, source: str, provider: _Provider) -> str:
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        port = parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", text):
        raise UsageError(
            f"{source}: {url_credentials.masked(text)!r} is not an address such as http://localhost:8080/v1"
        )
    if "@" in parts.netloc or parts.query:
        raise UsageError(f"{source}: give the address with no password or query, and any key in {OWN_KEY}")
    host = f"{parts.netloc}:{_OLLAMA_PORT}" if provider is _OLLAMA and not port and "://" not in text else parts.netloc
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if provider is _ANTHROPIC or provider is _GEMINI:  # Their clients add the version themselves.
        return f"{parts.scheme}://{host}{path.removesuffix('/v1').removesuffix('/v1beta')}"
    return f"{parts.scheme}://{host}{path or '/v1'}"
