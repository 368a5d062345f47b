"""Who is calling: a named bearer token, or a JWT from the operator's issuer."""

from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import urlsplit

import anyio
import jwt
from starlette.responses import Response

from bridge.config import DEFAULT, OAuth, Settings
from bridge.core.origins import origin_of
from bridge.core.values import JsonObject
from bridge.credentials import Credentials
from bridge.log import log
from bridge.web.guard import owner_of, refusal

METADATA_PATH = "/.well-known/oauth-protected-resource"
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
# A token with an unknown key id makes us fetch the issuer's keys again, but not more often than this.
_BETWEEN_FETCHES = 1.0
_KEYS_STAY_FRESH = 300.0


@dataclass(frozen=True)
class Identity:
    principal: str
    subject: str = ""
    expires: float | None = None
    judged_by: OAuth | None = None


class Authenticator:
    def __init__(self, settings: Settings, credentials: Credentials, own_url: str) -> None:
        self._tokens = credentials.agents
        self.resource = (settings.public_url or own_url).rstrip("/").removesuffix("/mcp") + "/mcp"
        self._oauth: OAuth | None = None
        self._keys: _IssuerKeys | None = None
        self.reconfigure(settings)

    def reconfigure(self, settings: Settings) -> None:
        if (oauth := settings.oauth) is None or self._oauth is None or oauth.jwks_url != self._oauth.jwks_url:
            self._keys = _IssuerKeys(oauth.jwks_url) if oauth else None
        self._oauth = oauth
        self._subjects = {each: name for name, principal in settings.principals.items() for each in principal.subjects}

    def stands_by(self, token: str, who: Identity) -> bool:
        """Whether a token that was let in as `who` would be again, expiry aside."""
        if who.subject:
            return who.judged_by == self._oauth and self._subjects.get(who.subject) == who.principal
        return owner_of(token, self._tokens) == who.principal or not (self._tokens or self._oauth)

    def metadata(self) -> JsonObject | None:
        """RFC 9728's protected-resource metadata."""
        if self._oauth is None:
            return None
        return {
            "resource": self.resource,
            "authorization_servers": [self._oauth.issuer],
            "bearer_methods_supported": ["header"],
            "scopes_supported": self._oauth.scopes,
        }

    async def identify(self, token: str) -> Identity | Response:
        if not self._tokens and not self._oauth:
            return Identity(DEFAULT)
        if not token:
            return self._challenge(401, "This server needs a bearer token in the Authorization header.")
        if principal := owner_of(token, self._tokens):
            return Identity(principal)
        if (oauth := self._oauth) is None or self._keys is None:
            return self._challenge(401, "The token is not valid.", "invalid_token")
        try:
            claims = jwt.decode(
                token,
                await self._keys.named(jwt.get_unverified_header(token).get("kid")),
                algorithms=_ALGORITHMS,
                audience=oauth.audience or self.resource,
                issuer=oauth.issuer,
                options={"require": ["exp", "aud", "iss", oauth.claim], "verify_iat": False},
            )
        except jwt.PyJWKClientConnectionError:
            return refusal(503, "The issuer's keys cannot be fetched. Try again shortly.", {"Retry-After": "5"})
        except jwt.PyJWTError as error:
            return self._challenge(401, f"The token is not valid: {error}.", "invalid_token")
        granted = claims.get("scope") or claims.get("scp") or []
        if not all(scope in (granted if isinstance(granted, list) else str(granted).split()) for scope in oauth.scopes):
            return self._challenge(403, "The token lacks a scope that this server needs.", "insufficient_scope")
        subject = str(claims[oauth.claim])
        if subject not in self._subjects:
            return refusal(403, "The token's subject is not one of this server's principals.")
        return Identity(self._subjects[subject], subject, float(claims["exp"]), oauth)

    def _challenge(self, status: int, message: str, error: str = "") -> Response:
        fields = {"error": error} if error else {}
        if self._oauth:
            fields["resource_metadata"] = origin_of(self.resource) + METADATA_PATH + urlsplit(self.resource).path
            fields |= {"scope": " ".join(self._oauth.scopes)} if self._oauth.scopes else {}
        challenge = ", ".join(f'{key}="{value}"' for key, value in fields.items())
        return refusal(status, message, {"WWW-Authenticate": f"Bearer {challenge}".strip()})


class _IssuerKeys:
    def __init__(self, url: str) -> None:
        self._client = jwt.PyJWKClient(url, cache_jwk_set=False, timeout=5)
        self._known: dict[str | None, jwt.PyJWK] = {}
        self._fetched = -float("inf")
        self._fetching = anyio.Lock()

    async def named(self, key_id: str | None) -> jwt.PyJWK:
        asked = anyio.current_time()
        is_stale = asked - self._fetched > _KEYS_STAY_FRESH and not self._fetching.locked()
        if is_stale or key_id not in self._known:
            async with self._fetching:
                if self._fetched < asked:
                    # Waiting, where refusing would be quicker, lets in the very first token of a new key.
                    await anyio.sleep_until(self._fetched + _BETWEEN_FETCHES)
                    await self._fetch()
        if not self._known:
            raise jwt.PyJWKClientConnectionError
        if key_id not in self._known:
            raise jwt.InvalidTokenError("its key is not one of the issuer's")
        return self._known[key_id]

    async def _fetch(self) -> None:
        """While the issuer is down, the keys that it last gave stay good."""
        try:
            keys = await anyio.to_thread.run_sync(self._client.get_signing_keys)
            self._known = {key.key_id: key for key in keys if key.algorithm_name in _ALGORITHMS}
        except (jwt.PyJWTError, ValueError, OSError, HTTPException) as error:
            log.error("the issuer's keys were not fetched", reason=str(error))
        self._fetched = anyio.current_time()
