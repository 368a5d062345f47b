"""Taking new settings while the bridge runs: all of them that can be taken, or on any fault none."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.base.log import log, set_level
from bridge.calls.call import Call
from bridge.config import half_written, intranet
from bridge.config.settings import Access, Settings
from bridge.config.tokens import Credentials
from bridge.runtime.hub import Hub
from bridge.workspace.planning import Planner

_LIVE = {
    *Access.model_fields,
    *("principals", "oauth", "operators", "console_token", "log_level", "ask", "remember_tools"),
    *("call_timeout", "person_timeout", "still_waiting_after", "idle_timeout", "drain_timeout"),
    *("max_sites", "max_session_tabs", "max_contexts", "max_calls_in_flight", "max_calls_per_minute"),
    *("max_result_bytes", "download_dir", "notify", "browser_lost_after"),
}
"""Any other setting needs a restart."""


class Reloader:
    def __init__(
        self,
        hub: Hub,
        credentials: Credentials,
        load: Callable[[], Settings],
        vet: Callable[[Settings], Awaitable[None]],
    ) -> None:
        """`vet` raises UsageError for what the layers above cannot use."""
        self._hub, self._credentials, self._load, self._vet = hub, credentials, load, vet
        self._latest = hub.settings
        """As last read, even if they were not taken."""
        self._plain_origins = set(intranet.plain_origins(hub.settings))
        self._logins = _logins(hub.settings)

    @property
    def files(self) -> set[Path]:
        """Those whose change calls for a reload."""
        return {*_files(self._hub.settings), *_files(self._latest)}

    async def reload(self, *, confirmed: bool = False) -> None:
        """`confirmed` is the operator's word that the files are complete."""
        before = self._hub.settings
        try:
            if before.file and before.file.is_fifo():  # Reading it would wait for a writer that has gone.
                raise UsageError(
                    f"the config {before.file} is a pipe, which cannot be read again; restart to change it"
                )
            self._latest = given = self._load()
            if given.file:
                half_written.check_config(given.file, before.file_text, given.file_text, confirmed=confirmed)
            stale = [name for name in Settings.model_fields if name not in _LIVE and _differs(name, before, given)]
            settings = given.model_copy(update={name: getattr(before, name) for name in stale})
            await self._vet(settings)
            stale += self._take(settings, confirmed)
        except (UsageError, OSError) as error:
            self._hub.reload_failed = True
            log.error("not reloaded; the earlier settings stay", reason=str(error))
            with suppress(UsageError):  # A slip elsewhere must not keep a revoked token alive.
                self._take_tokens(Credentials.of(before, self._credentials, tolerant=True), before)
        else:
            self._hub.reload_failed = False
            if stale:
                log.warning("these settings need a restart", settings=stale)
            log.info("reloaded", changed=[name for name in Settings.model_fields if _differs(name, before, settings)])

    def _take(self, settings: Settings, confirmed: bool) -> list[str]:
        """Returns what the browser cannot take while it runs. If it raises, nothing has changed."""
        hub, before, credentials = self._hub, self._hub.settings, Credentials.of(settings, self._credentials)
        self._refuse_another_kind(settings, credentials)
        intranet.check(settings)
        logins = _logins(settings)
        planners = [Planner(settings, name, access).checked() for name, access in settings.accesses.items()]
        running = {each.path: each.source for bridge in hub.bridges.values() for each in bridge.adapters.current}
        for adapter in (each for planner in planners for each in planner.adapters.current):
            half_written.check_adapter(adapter.path, running.get(adapter.path, ""), adapter.source, confirmed=confirmed)
        if hub.browsers.server_locks:
            hub.browsers.server_locks.set_configured([profile for planner in planners for profile in planner.profiles])

        set_level(settings.log_level)
        hub.reconfigure(settings, planners)
        self._take_tokens(credentials, before)
        return list(self._held_by_the_browser(settings, logins))

    def _take_tokens(self, credentials: Credentials, before: Settings) -> None:
        hub, revoked = self._hub, _revoked(self._credentials.agents, credentials.agents)
        operators = _revoked(self._credentials.operators, credentials.operators)
        self._credentials.replace_with(credentials)
        for name, bridge in hub.bridges.items():
            bridge.withdraw(partial(_is_shut_out, before, hub.settings, name in revoked, operators))
        hub.announce_reload()
        for name in sorted(revoked):
            log.info("token revoked", principal=name)

    def _refuse_another_kind(self, settings: Settings, credentials: Credentials) -> None:
        before = self._hub.settings
        if bool(settings.principals) != bool(before.principals):
            raise UsageError("adding the first principal, or removing the last, needs a restart")
        if self._credentials.agents and not (credentials.agents or settings.oauth):
            raise UsageError("with no token anyone could connect; give a new one, or restart to do without")

    def _held_by_the_browser(self, settings: Settings, logins: dict[str, object]) -> Iterator[str]:
        if any(self._logins.setdefault(name, each) != each for name, each in logins.items()):
            yield "basic_auth_file"
        yield from (
            f"{each} (plain http)" for each in intranet.plain_origins(settings) if each not in self._plain_origins
        )


def _differs(name: str, one: Settings, other: Settings) -> bool:
    return bool(getattr(one, name) != getattr(other, name))


def _logins(settings: Settings) -> dict[str, object]:
    return {name: intranet.site_logins(settings, access) for name, access in settings.accesses.items()}


def _files(settings: Settings) -> Iterator[Path]:
    layers = [settings, *settings.principals.values()]
    tokens = [each.token_file for each in (*layers, *settings.operators.values())]
    yield from filter(None, [settings.file, *tokens, *(layer.basic_auth_file for layer in layers)])
    yield from (path for layer in layers for rules in (layer, *layer.origins.values()) for path in rules.adapters)


def _revoked(before: dict[str, str], now: dict[str, str]) -> set[str]:
    return {name for token, name in before.items() if now.get(token) != name}


def _is_shut_out(
    before: Settings, now: Settings, token_is_revoked: bool, revoked_operators: set[str], call: Call
) -> bool:
    """Whether the token that the call was made with no longer holds."""
    if call.request.caller.operator:
        return call.request.caller.operator in revoked_operators
    if not call.request.caller.subject:
        return token_is_revoked
    return (
        now.oauth != before.oauth or call.request.caller.subject not in now.principals[call.request.principal].subjects
    )
