"""Which token is whose. Read and checked before anything starts, and at each reload."""

from collections.abc import Mapping
from dataclasses import dataclass

from bridge.base.errors import UsageError
from bridge.base.origins import is_loopback
from bridge.config.half_written import is_cut_short
from bridge.config.settings import Credential, Settings


@dataclass(frozen=True, repr=False)
class Credentials:
    agents: dict[str, str]
    """Principals by token."""
    operators: dict[str, str]

    @classmethod
    def of(cls, settings: Settings, earlier: "Credentials | None" = None, *, tolerant: bool = False) -> "Credentials":
        """Reads the tokens. If `tolerant`, one whose file is unreadable or half written stays as in `earlier`."""
        _check(settings)
        agents = _tokens(settings.accesses, earlier.agents if earlier else {}, tolerant)
        operators = _tokens(settings.operators, earlier.operators if earlier else {}, tolerant)
        operators += [(settings.console_token.get_secret_value(), "operator")] if settings.console_token else []
        tokens = [token for token, _ in agents + operators]
        if shared := [name for token, name in agents + operators if tokens.count(token) > 1]:
            raise UsageError(f"{' and '.join(shared)} have the same token; give each principal and operator its own")
        if not is_loopback(settings.host):
            if settings.transport == "http" and not (agents or settings.oauth):
                raise UsageError(f"listening on {settings.host} needs authentication: set TABBRIDGE_TOKEN, or [oauth]")
            if settings.console and not operators:
                raise UsageError(f"a console on {settings.host} needs TABBRIDGE_CONSOLE_TOKEN, or [operators]")
        return cls(dict(agents), dict(operators))

    def replace_with(self, new: "Credentials") -> None:
        """Updates the tables in place, so that code holding a reference to one sees the new tokens."""
        for ours, theirs in ((self.agents, new.agents), (self.operators, new.operators)):
            ours.clear()
            ours.update(theirs)


def _tokens(named: Mapping[str, Credential], earlier: dict[str, str], tolerant: bool) -> list[tuple[str, str]]:
    def token_of(name: str) -> str | None:
        before, file = next((token for token, owner in earlier.items() if owner == name), ""), named[name].token_file
        try:
            token = named[name].secret()
            if file and token and is_cut_short(before, token):
                raise UsageError(f"the token file {file} holds only the start of its token; write a whole new one")
        except UsageError:
            if tolerant and before:
                return before
            raise
        return token

    return [(token, name) for name in named if (token := token_of(name))]


def _check(settings: Settings) -> None:
    principals = settings.principals
    if principals and settings.transport != "http":
        raise UsageError("principals need --transport http: on stdio there is only one caller")
    if principals and (settings.token or settings.token_file or settings.profile):
        raise UsageError("with principals, token and profile belong to each principal; remove the top-level one")
    if len({name.lower() for name in principals}) < len(principals):
        raise UsageError("two principals differ only in case, and would share a folder; rename one")
    subjects = [subject for each in principals.values() for subject in each.subjects]
    if twice := [subject for subject in subjects if subjects.count(subject) > 1]:
        raise UsageError(f"the subject {twice[0]} belongs to two principals; keep it under one")
    if bool(settings.oauth) != bool(subjects):
        raise UsageError("[oauth] and subjects go together: list each principal's subjects under [principals.NAME]")
    if settings.oauth and not (settings.oauth.audience or settings.public_url):
        raise UsageError("[oauth] needs public_url, the address that clients use, or an audience")
    for name, each in principals.items():
        if not (each.token or each.token_file or each.subjects):
            raise UsageError(f"nobody can be the principal {name}: give it a token, a token_file or subjects")
