"""Who is calling: a named bearer token, or a JWT from the operator's issuer."""

from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import urlsplit

import anyio
import jwt
from starlette.responses import JSONResponse, Response
from starlette.types import Scope

from bridge.base.log import log
from bridge.base.origins import origin_of
from bridge.base.values import JsonObject
from bridge.config.settings import DEFAULT, OAuth, Settings
from bridge.config.tokens import Credentials
from bridge.runtime.refused_tokens import Reason
from bridge.web.guard import owner_of, refusal
from bridge.web.peer_user import comes_from_our_user

METADATA_PATH = "/.well-known/oauth-protected-resource"
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
# A token with an unknown key id makes us fetch the issuer's keys again, but not more often than this.
_SECONDS_BETWEEN_FETCHES = 1.0
_KEY_CACHE_SECONDS = 300.0
_PROXY_HEADERS = (b"forwarded", b"x-forwarded-for", b"x-real-ip", b"via")
_ONLY_OUR_USER = (
    "This server has no token, so it admits only programs of the user who runs it, and no proxy. "
    "To admit others, start it with TABBRIDGE_TOKEN."
)
# PyJWT raises these only after it has verified the signature, so the token's subject can be trusted.
_WRONG_CLAIMS: dict[type[Exception], Reason] = {
    jwt.ExpiredSignatureError: "expired",
    jwt.ImmatureSignatureError: "early",
    jwt.InvalidAudienceError: "audience",
    jwt.InvalidIssuerError: "issuer",
}


@dataclass(frozen=True)
class Identity:
    principal: str
    subject: str = ""
    expires: float | None = None
    oauth_settings: OAuth | None = None


class Rejection(JSONResponse):
    """The answer to a token that is refused."""

    reason: Reason
    principal: str
    """Empty unless the token proves whose it is."""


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

    def still_accepts(self, token: str, who: Identity) -> bool:
        """Whether the current settings would still accept the token as `who`. Expiry is not checked."""
        if who.subject:
            return who.oauth_settings == self._oauth and self._subjects.get(who.subject) == who.principal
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

    async def identify(self, token: str, scope: Scope) -> Identity | Response:
        if not self._tokens and not self._oauth:
            # A proxy that the same user runs passes on anybody's requests.
            is_relayed = any(name in _PROXY_HEADERS for name, _ in scope["headers"])
            if not is_relayed and await comes_from_our_user(scope):
                return Identity(DEFAULT)
            rejection = Rejection({"error": _ONLY_OUR_USER}, 403)
            rejection.reason, rejection.principal = "other_user", ""
            return rejection
        if not token:
            return self._reject("missing", "This server needs a bearer token in the Authorization header.")
        if principal := owner_of(token, self._tokens):
            return Identity(principal)
        if (oauth := self._oauth) is None or self._keys is None:
            return self._reject("invalid", "The token is not valid.")
        try:
            claims = jwt.decode(
                token,
                await self._keys.named(jwt.get_unverified_header(token).get("kid")),
                algorithms=_ALGORITHMS,
                audience=[*filter(None, oauth.audience)] or self.resource,
                issuer=[oauth.issuer, *oauth.other_issuers],
                leeway=oauth.clock_skew,
                options={"require": ["exp", "aud", "iss", oauth.claim], "verify_iat": False},
            )
        except jwt.PyJWKClientConnectionError:
            return refusal(503, "The issuer's keys cannot be fetched. Try again shortly.", {"Retry-After": "5"})
        except jwt.PyJWTError as error:
            reason = _WRONG_CLAIMS.get(type(error), "invalid")
            signed = jwt.decode(token, options={"verify_signature": False}) if reason != "invalid" else {}
            principal = self._subjects.get(str(signed.get(oauth.claim, "")), "")
            return self._reject(reason, f"The token is not valid: {error}.", principal)
        subject = str(claims[oauth.claim])
        if not _is_permitted(claims, oauth):
            message = "The token lacks a scope that this server needs."
            return self._reject("scope", message, self._subjects.get(subject, ""))
        if subject not in self._subjects:
            return self._reject("subject", "The token's subject is not one of this server's principals.")
        return Identity(self._subjects[subject], subject, float(claims["exp"]) + oauth.clock_skew, oauth)

    def _reject(self, reason: Reason, message: str, principal: str = "") -> Rejection:
        error = {"missing": "", "scope": "insufficient_scope"}.get(reason, "invalid_token")
        fields = {"error": error} if error else {}
        if self._oauth:
            fields["resource_metadata"] = origin_of(self.resource) + METADATA_PATH + urlsplit(self.resource).path
            fields |= {"scope": " ".join(self._oauth.scopes)} if self._oauth.scopes else {}
        challenge = ", ".join(f'{key}="{value}"' for key, value in fields.items())
        headers = {} if reason == "subject" else {"WWW-Authenticate": f"Bearer {challenge}".strip()}
        rejection = Rejection({"error": message}, 403 if reason in ("scope", "subject") else 401, headers)
        rejection.reason, rejection.principal = reason, principal
        return rejection


def _is_permitted(claims: JsonObject, oauth: OAuth) -> bool:
    """Whether the token has all the scopes or all the roles. Entra gives only roles to a program with no user."""
    if oauth.roles and set(oauth.roles) <= _words(claims.get("roles")):
        return True
    granted, short = _words(claims.get("scope") or claims.get("scp")), _words(claims.get("scp"))

    def has(scope: str) -> bool:
        # Entra is asked for api://app/use and issues "use". Asked for api://app/.default, it issues what was agreed to.
        application, _, name = scope.rpartition("/")
        return scope in granted or bool(application and (name in short or (name == ".default" and short)))

    return all(map(has, oauth.scopes)) if oauth.scopes else not oauth.roles


def _words(claim: object) -> set[str]:
    return set(map(str, claim) if isinstance(claim, list) else str(claim or "").split())


class _IssuerKeys:
    def __init__(self, url: str) -> None:
        self._client = jwt.PyJWKClient(url, cache_jwk_set=False, timeout=5)
        self._known: dict[str | None, jwt.PyJWK] = {}
        self._fetched = -float("inf")
        self._fetching = anyio.Lock()

    async def named(self, key_id: str | None) -> jwt.PyJWK:
        asked = anyio.current_time()
        is_stale = asked - self._fetched > _KEY_CACHE_SECONDS and not self._fetching.locked()
        if is_stale or key_id not in self._known:
            async with self._fetching:
                if self._fetched < asked:
                    # We wait rather than refuse, so that even the first token signed with a new key is accepted.
                    await anyio.sleep_until(self._fetched + _SECONDS_BETWEEN_FETCHES)
                    await self._fetch()
        if not self._known:
            raise jwt.PyJWKClientConnectionError
        if key_id not in self._known:
            raise jwt.InvalidTokenError("its key is not one of the issuer's")
        return self._known[key_id]

    async def _fetch(self) -> None:
        """If the issuer is down, the keys from the last fetch stay in use."""
        try:
            keys = await anyio.to_thread.run_sync(self._client.get_signing_keys)
            self._known = {key.key_id: key for key in keys if key.algorithm_name in _ALGORITHMS}
        except (jwt.PyJWTError, ValueError, OSError, HTTPException) as error:
            log.error("the issuer's keys were not fetched", reason=str(error))
        self._fetched = anyio.current_time()
