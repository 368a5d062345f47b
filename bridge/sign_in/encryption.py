"""Encrypting the files that hold a sign-in, with a key from the operator's file."""

import base64
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from bridge.base.errors import UsageError

SHORTEST_KEY = 32

# JSON with a version of its own, so that a release which knows only format 1 refuses the file and leaves it alone.
_HEAD = b'{"version": 2, "cipher": "AES-256-GCM", "key": "%s", "nonce": "%s", "data": "'
_ENCRYPTED = re.compile(re.escape(_HEAD) % (b"([0-9a-f]{16})", b"([0-9a-f]{24})"))
_TAIL = b'"}'
_MAKE_ONE = "Make one with: openssl rand -hex 32"


class WrongKey(UsageError):
    """The file is encrypted with a key that we were not given."""


@dataclass(frozen=True)
class _Key:
    name: bytes
    """Tells a wrong key from a damaged file."""
    secret: bytes = field(repr=False)


@dataclass(frozen=True)
class Keys:
    """The first key encrypts, and any key decrypts. With no keys, files are written unencrypted."""

    file: Path | None = None
    keys: tuple[_Key, ...] = ()

    @classmethod
    def read(cls, file: Path | None) -> "Keys":
        if file is None:
            return cls()
        try:
            text = file.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise UsageError(f"sign_in_key_file: cannot read {file}: {error.strerror}") from None
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise UsageError(f"sign_in_key_file: {file} is not UTF-8 text; save it with that encoding. {_MAKE_ONE}")
        lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
        if not lines or len(lines[0]) < SHORTEST_KEY:
            raise UsageError(f"sign_in_key_file: {file} has no key of {SHORTEST_KEY} or more characters. {_MAKE_ONE}")
        return cls(file, tuple(map(_derived, lines)))

    def encrypt(self, data: bytes) -> bytes:
        if not self.keys:
            return data
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        key, nonce = self.keys[0], os.urandom(12)
        # Step by step, so that no more than two copies of a large file are alive.
        data = AESGCM(key.secret).encrypt(nonce, data, None)
        data = base64.b64encode(data)
        return b"".join([_HEAD % (key.name, nonce.hex().encode()), data, _TAIL])

    def decrypt(self, data: bytes, source: object) -> bytes:
        """What is not encrypted comes back as it is. Raises WrongKey, or ValueError if it is damaged."""
        if not (head := _ENCRYPTED.match(data)):
            return data
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        cipher, nonce = AESGCM(self._named(head[1], source).secret), bytes.fromhex(head[2].decode())
        try:
            return cipher.decrypt(nonce, base64.b64decode(data[head.end() :]), None)
        except InvalidTag:
            raise ValueError("it has been changed since it was encrypted") from None

    def check(self, path: Path) -> None:
        """Raises WrongKey, at the cost of reading the file's first bytes."""
        if name := _key_of(path):
            self._named(name, path)

    def would_change(self, path: Path) -> bool:
        """Whether the file is still plain, or encrypted with an older key."""
        return bool(self.keys) and path.exists() and _key_of(path) != self.keys[0].name

    def _named(self, name: bytes, source: object) -> _Key:
        if key := next((each for each in self.keys if each.name == name), None):
            return key
        cause = (
            f"its key is not in {self.file}. Add it as a line"
            if self.file
            else "no key was given. Set sign_in_key_file"
        )
        raise WrongKey(
            f"{source} is encrypted, and {cause}. Nothing was changed. "
            "If the key is lost, remove the profile with 'tabbridge profiles remove' and sign in again."
        )


def _derived(line: str) -> _Key:
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    material = HKDF(SHA256(), 40, None, b"tabbridge sign-in").derive(line.encode())
    return _Key(material[32:].hex().encode(), material[:32])


def _key_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            head = _ENCRYPTED.match(file.read(200))
    except OSError:  # The later read of the whole file reports the error.
        return b""
    return head[1] if head else b""
