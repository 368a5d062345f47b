"""The settings. One model defines flags, `TABBRIDGE_*` variables and the TOML file, in that order of precedence."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    SecretStr,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import ErrorDetails

from bridge.base import limits, origins, url_credentials
from bridge.base.errors import UsageError
from bridge.config import write_rules

DEFAULT = "default"
"""The one principal of a bridge whose settings name none."""

FOLLOWED = "dns+ws://"
"""The prefix of an endpoint that stands for every address that its DNS name resolves to."""

# A flag that denies one more tool must not lift the file's denials, so these add up where the rest override.
_CUMULATIVE = ("deny_tools", "approve_tools")


def _beside_its_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path.cwd()
    return folder / path.expanduser()


def _page(text: str, info: ValidationInfo) -> str:
    beside = _beside_its_file(Path(text), info) if "://" not in text else None
    url, login = url_credentials.split(origins.parse_url(str(beside) if beside and beside.is_file() else text))
    return url_credentials.attach(url, login)


def _proxy(text: str) -> str:
    url, login = url_credentials.split(text.strip() if "://" in text else f"http://{text.strip()}")
    found = re.fullmatch(r"((?:https?|socks5)://(?:[\w.-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?)/?", url.lower())
    if not found or int(found[2] or 0) > 65535:
        raise ValueError(
            f"{url_credentials.masked(text)!r} is not a proxy: write http://HOST:PORT, https://… or socks5://…"
        )
    return url_credentials.attach(found[1], login)


def _endpoint(text: str) -> str:
    """Checks a browser endpoint. No error quotes it, since its path is a secret."""
    if text.startswith("dns+wss://"):
        raise ValueError("dns+ connects to addresses, which no certificate names: write dns+ws://, or plain wss://")
    if not re.fullmatch(r"(wss?|dns\+ws)://\S+", text):
        raise ValueError("write ws://HOST:PORT/PATH, wss://… or dns+ws://NAME:PORT/PATH, with no space in it")
    if text.startswith(FOLLOWED):
        found = re.fullmatch(
            r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?(?::(\d{1,5}))?(?:[/?].*)?", text.removeprefix(FOLLOWED), re.ASCII
        )
        if not found or not 0 < int(found[1] or 80) <= 65535:
            raise ValueError("write dns+ws://NAME:PORT/PATH, with a DNS name and a port from 1 to 65535")
    return text


def _keeping_its_login(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Skips the second validation, of the merged layers, which would turn a `UrlWithLogin` into a plain string."""
    return value if isinstance(value, url_credentials.UrlWithLogin) else validate(value)


def check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,119}", name):
        raise ValueError(f"{name!r} is not a usable name: use letters, digits and . _ @ -")
    return name


def _not_blank(secret: SecretStr) -> SecretStr:
    if not secret.get_secret_value().strip():
        raise ValueError("it is empty; give a long random one, or leave the setting out")
    return SecretStr(secret.get_secret_value().strip())


File = Annotated[Path, AfterValidator(_beside_its_file)]
Page = Annotated[str, AfterValidator(_page), WrapValidator(_keeping_its_login)]
Proxy = Annotated[str, AfterValidator(_proxy), WrapValidator(_keeping_its_login)]
WebUrl = Annotated[str, Field(pattern=r"^https?://\S+$")]
Endpoint = Annotated[str, AfterValidator(_endpoint)]
Origin = Annotated[str, AfterValidator(origins.parse_origin)]
Name = Annotated[str, AfterValidator(check_name)]
Secret = Annotated[SecretStr, AfterValidator(_not_blank)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Port = Annotated[int, Field(ge=0, le=65535)]
Count = Annotated[int, Field(gt=0)]
_OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Rules(_Table):
    deny_tools: list[str] = []
    approve_tools: list[str] = []
    waive_tools: list[str] = []
    read_only: bool = False
    read_only_tools: list[str] = []
    browse: bool = False
    allow_writes: list[Annotated[str, AfterValidator(write_rules.check)]] = []
    adapters: list[File] = []


class Credential(_Table):
    token: Secret | None = None
    token_file: File | None = None

    def secret(self) -> str | None:
        if self.token_file is None:
            return self.token.get_secret_value() if self.token else None
        try:
            secret = self.token_file.read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeError) as error:
            raise UsageError(f"cannot read the token file {self.token_file}: {error}") from None
        if not secret:
            raise UsageError(f"the token file {self.token_file} is empty; write a long random token into it")
        return secret


class Access(Rules, Credential):
    """What one caller gets: the top level of the settings, or a principal."""

    urls: list[Page] = []
    allow_origins: list[Origin] = []
    origins: dict[Origin, Rules] = {}
    profile: Name | None = None
    upload_dir: File | None = None
    basic_auth_file: File | None = None
    any_site: bool = False
    forms: bool = False
    controls: bool = False


class Principal(Access):
    subjects: list[str] = []


class OAuth(_Table):
    issuer: WebUrl
    jwks_url: WebUrl
    other_issuers: list[WebUrl] = []
    audience: Annotated[list[str], _OneOrMore] = []
    claim: str = "sub"
    scopes: list[str] = []
    roles: list[str] = []
    clock_skew: Annotated[float, Field(ge=0, le=600)] = 60


class Settings(Access):
    version: Literal[1] = 1

    transport: Annotated[Literal["stdio", "http"], BeforeValidator(lambda t: "http" if t == "sse" else t)] = "stdio"
    host: str = "127.0.0.1"
    port: Port = 8931
    public_url: WebUrl | None = None
    allowed_hosts: list[str] = []
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    browser: str | None = None
    browser_args: list[str] = []
    headless: bool | None = None
    sandbox: bool | None = None
    ephemeral: bool = False
    cdp_url: str | None = None
    browser_endpoints: list[Endpoint] = []
    download_dir: File | None = None
    sign_in_tool: bool = False
    sign_in_key_file: File | None = None
    max_storage_bytes: Count = limits.STORAGE_BYTES

    proxy: Proxy | None = None
    proxy_auth_file: File | None = None
    proxy_bypass: list[str] = []
    ca_file: File | None = None

    call_timeout: Seconds = 55
    person_timeout: Seconds = 600
    still_waiting_after: Seconds | None = None
    ask: list[Literal["host", "window", "console"]] = ["host", "window", "console"]
    audit_log: File | None = None
    remember_tools: Literal["auto", "on", "off"] = "auto"
    max_sites: Count = 16
    max_name_length: Annotated[int, Field(ge=24, le=128)] = 48

    console: bool = False
    console_port: Port = 0
    console_url: WebUrl | None = None
    console_token: Secret | None = None
    operators: dict[Name, Credential] = {}

    notify: Annotated[list[Secret], _OneOrMore] = []
    browser_lost_after: Seconds = 20

    principals: dict[Name, Principal] = {}
    oauth: OAuth | None = None
    standby: bool = False
    idle_timeout: Seconds = 900
    session_timeout: Seconds = 86_400
    drain_timeout: Seconds = 25
    tab_per_session: bool = False
    max_session_tabs: Count = 16
    max_contexts: Count = 32
    max_calls_in_flight: Count = 256
    max_calls_per_minute: Count | None = None
    max_body_bytes: Count = 16_000_000
    max_http_result_bytes: Count = 1_000_000
    max_result_bytes: Count | None = None

    _file: Path | None = PrivateAttr(None)
    _file_text: str = PrivateAttr("")

    @property
    def file(self) -> Path | None:
        """The config file that these settings were read from."""
        return self._file

    @property
    def file_text(self) -> str:
        return self._file_text

    @property
    def accesses(self) -> Mapping[str, Access]:
        return self.principals or {DEFAULT: self}

    def for_one_page(self, log_level: str = "error") -> Self:
        """The settings for a one-off command or a program: no server, and by default no window and a quiet log."""
        quiet = {"headless": True, "log_level": log_level}
        chosen = {name: value for name, value in quiet.items() if name not in self.model_fields_set}
        return self.model_copy(update=chosen | {"principals": {}, "console": False, "transport": "stdio"})

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.ephemeral and self.profile:
            raise ValueError("ephemeral keeps no sign-in and profile names one; choose one of them")
        if self.cdp_url and (self.browser_endpoints or self.principals or self.profile or self.ephemeral):
            raise ValueError(
                "cdp_url uses a running Chrome as it is: drop profile, ephemeral, endpoints and principals"
            )
        if self.cdp_url and self.tab_per_session:
            raise ValueError("cdp_url uses the tabs that a running Chrome has: drop tab_per_session")
        return self


def load(
    flags: Mapping[str, Any], environment: Mapping[str, str] = os.environ, source: str = "the command line"
) -> Settings:
    flags = dict(flags)
    layers: list[tuple[Mapping[str, Any], str, Path | None]] = [
        (_from_environment(environment), "the environment", None),
        (flags, source, None),
    ]
    named = flags.pop("config", None) or environment.get("TABBRIDGE_CONFIG")
    text = ""
    if file := Path(named).expanduser().absolute() if named else None:
        text, in_file = _from_file(file)
        layers.insert(0, (in_file, str(file), file.parent))
    merged: dict[str, Any] = {}
    for given, where, folder in layers:
        layer = _validate(given, where, folder)
        if layer.profile or layer.ephemeral:
            merged |= {"profile": None, "ephemeral": False}
        for name in layer.model_fields_set:
            merged[name] = merged.get(name, []) + getattr(layer, name) if name in _CUMULATIVE else getattr(layer, name)
    settings = _validate(merged, "the settings", None)
    settings._file, settings._file_text = file, text
    return settings


def _from_file(file: Path) -> tuple[str, dict[str, Any]]:
    try:
        return (text := file.read_text(encoding="utf-8-sig")), tomllib.loads(text)
    except OSError as error:
        raise UsageError(f"cannot read the config file {file}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8; save it with that encoding") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file} is not valid TOML: {error}") from None


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, field in Settings.model_fields.items():
        text = environment.get(variable := f"TABBRIDGE_{name.upper()}")
        # An empty token is a mistake to report, not a way to switch authentication off.
        if text is None or not (text or name.endswith("token")):
            continue
        if get_origin(field.annotation) is not list:
            given[name] = text
        elif not text.startswith("["):
            comma = r",(?=\s*(?:\w+://|$))" if name == "notify" else ","  # An Apprise URL can have commas of its own.
            given[name] = [each.strip() for each in re.split(comma, text) if each.strip()]
        else:
            try:
                given[name] = json.loads(text)
            except ValueError as error:
                raise UsageError(f"{variable} is not a JSON list: {error}") from None
    return given


def _validate(given: Mapping[str, Any], source: str, folder: Path | None) -> Settings:
    try:
        return Settings.model_validate(given, context=folder)
    except ValidationError as error:
        raise UsageError(f"in {source}: " + "; ".join(_explain(each, source) for each in error.errors())) from None


def _explain(error: ErrorDetails, source: str) -> str:
    path = [step for step in error["loc"] if isinstance(step, str) and step != "[key]"]
    key = ".".join(path)
    if source == "the environment":
        key = key and f"TABBRIDGE_{key.upper()}"
    elif source == "the command line" and key:
        key = "URL" if key == "urls" else "--" + key.replace("_", "-").removesuffix("s" if error["loc"][1:] else "")
    if error["type"] == "extra_forbidden":
        known = {*Settings.model_fields, *Principal.model_fields, *OAuth.model_fields}
        if path[-1] in known:
            return f"{key} does not belong there (a top-level key goes above the first [table])"
        near = difflib.get_close_matches(path[-1].replace("-", "_"), known, n=1)
        return f"unknown key {key}" + (f" (did you mean {near[0]}?)" if near else "")
    if key == "version":
        return f"version {error['input']!r} is not one that this tabbridge reads; upgrade it, or write version = 1"
    if error["type"] == "value_error":
        return ": ".join(filter(None, [key, error["msg"].removeprefix("Value error, ")]))
    shown = (
        error["type"] != "missing"
        and not re.search("token|notify", key, re.I)
        and not isinstance(error["input"], dict | list)
    )
    given = url_credentials.masked(error["input"]) if isinstance(error["input"], str) else error["input"]
    return f"{key}: {error['msg']}" + (f", not {given!r}" if shown else "")
