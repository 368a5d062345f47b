"""A sign-in in the shape of Playwright's storage state."""

from dataclasses import dataclass, field
from typing import Any

from bridge.base.origins import origin_of
from bridge.base.values import JsonObject

_COOKIE_DEFAULTS = {"path": "/", "expires": -1, "httpOnly": False, "secure": False, "sameSite": "Lax"}


@dataclass(frozen=True)
class SignIn:
    cookies: list[JsonObject] = field(default_factory=list)
    origins: list[JsonObject] = field(default_factory=list)
    """Local storage and IndexedDB."""

    @classmethod
    def parse(cls, state: Any) -> "SignIn":
        """Raises ValueError, which names the part that is wrong and never a value."""
        if not isinstance(state, dict) or not state.keys() & {"cookies", "origins"}:
            raise ValueError('it is not a Playwright storage state, which is an object with "cookies" and "origins"')
        cookies = [_COOKIE_DEFAULTS | each for each in _entries(state, "cookies", "name", "value", "domain")]
        origins: list[JsonObject] = [{"localStorage": []} | each for each in _entries(state, "origins", "origin")]
        for n, cookie in enumerate(cookies, 1):
            typed = all(isinstance(cookie[key], bool) for key in ("httpOnly", "secure"))
            typed = typed and isinstance(cookie["expires"], int | float) and isinstance(cookie["path"], str)
            if not typed or cookie["sameSite"] not in ("Strict", "Lax", "None"):
                raise ValueError(f"cookie {n} has a wrong path, expires, httpOnly, secure or sameSite")
        for n, origin in enumerate(origins, 1):
            if "://" not in origin["origin"]:
                raise ValueError(f"entry {n} of origins needs a whole origin, such as https://example.com")
            _entries(origin, "localStorage", "name", "value")
            _entries(origin, "indexedDB", "name")
        spelled = [each | {"origin": origin_of(each["origin"])} for each in origins]
        return cls(cookies, [each for each in spelled if each["origin"].startswith("http")])

    def as_json(self) -> Any:
        return {"cookies": self.cookies, "origins": self.origins}

    def updated_with(self, newer: "SignIn") -> "SignIn":
        cookies = {(c["name"], c["domain"], c["path"], c.get("partitionKey")): c for c in self.cookies + newer.cookies}
        origins = {each["origin"]: each for each in self.origins + newer.origins}
        return SignIn(list(cookies.values()), list(origins.values()))


def _entries(holder: JsonObject, key: str, *fields: str) -> list[JsonObject]:
    entries = holder.get(key, [])
    if not isinstance(entries, list):
        raise ValueError(f"{key} is not a list")
    for n, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or not all(isinstance(entry.get(each), str) for each in fields):
            raise ValueError(f"entry {n} of {key} needs {', '.join(fields)} as text")
    return entries
