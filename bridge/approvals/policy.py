"""What the operator allows. A page's hints can tighten a permission, and never loosen a rule."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Protocol

from bridge.approvals.writes import Endpoint
from bridge.base import origins
from bridge.catalog.names import safe
from bridge.catalog.permission import Permission
from bridge.catalog.tools import PageTool
from bridge.config import write_rules


class Rules(Protocol):
    @property
    def deny_tools(self) -> Sequence[str]: ...
    @property
    def approve_tools(self) -> Sequence[str]: ...
    @property
    def waive_tools(self) -> Sequence[str]: ...
    @property
    def read_only(self) -> bool: ...
    @property
    def read_only_tools(self) -> Sequence[str]: ...
    @property
    def browse(self) -> bool: ...
    @property
    def allow_writes(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Policy:
    allowed_origins: frozenset[str]
    everywhere: Sequence[Rules] = ()
    by_origin: Sequence[Mapping[str, Rules]] = ()
    forbidden_origins: frozenset[str] = frozenset()

    def allows(self, url: str) -> bool:
        origin = origins.origin_of(url)
        return origin not in self.forbidden_origins and origins.matches(origin, self.allowed_origins)

    def permission(self, tool: PageTool, published_name: str, page_origin: str) -> Permission:
        """`page_origin` is the tab's: its restrictions also bind the frames that it embeds, its waivers do not."""
        binding, own = self._rules_for(tool.origin, page_origin), self._rules_for(tool.origin)
        spellings = {name.lower() for name in (tool.name, safe(tool.name), published_name)}
        if any(_matches(spellings, map(str.lower, rules.deny_tools)) for rules in binding):
            return Permission.DENY
        vouched = any(_matches([tool.name], rules.read_only_tools) for rules in own)
        if any(rules.read_only for rules in binding) and (tool.consequential or not (tool.read_only or vouched)):
            return Permission.NOT_READ_ONLY
        if any(_matches(spellings, map(str.lower, rules.approve_tools)) for rules in binding):
            return Permission.ASK
        # A waiver without an origin is for the operator's own sites, not for whatever they embed.
        waiving = own if origins.matches(tool.origin, self.allowed_origins) else own[len(self.everywhere) :]
        if any(_matches([tool.name], rules.waive_tools) for rules in waiving):
            return Permission.WAIVE
        return Permission.ASK if tool.consequential else Permission.ALLOW

    def waives_by_name(self, name: str, origin: str) -> bool:
        """Whether a waiver has this very name, and not only a pattern that fits it."""
        return any(name in rules.waive_tools for rules in self._rules_for(origin))

    def is_read_only(self, page_origin: str) -> bool:
        return any(rules.read_only for rules in self._rules_for(page_origin))

    def allows_browsing(self, origin: str) -> bool:
        """Whether acts run unasked there, with the question at the write."""
        return any(rules.browse for rules in self._rules_for(origin))

    def allows_request(self, endpoint: Endpoint, page_origin: str) -> bool:
        """Whether the operator lets a page send this without a question."""
        entries = (entry for rules in self._rules_for(page_origin) for entry in rules.allow_writes)
        return any(_covers(write_rules.parse(entry), endpoint, page_origin) for entry in entries)

    def _rules_for(self, *these: str) -> list[Rules]:
        tables = [each for table in self.by_origin for each in table.items()]
        local = [rules for pattern, rules in tables if any(origins.matches(origin, [pattern]) for origin in these)]
        return [*self.everywhere, *local]


@dataclass
class Permissions:
    """The rules in force, which can be swapped, and the origins that have been allowed since the start."""

    rules: Policy
    granted: set[str] = field(default_factory=set)
    opened: dict[Hashable, frozenset[str]] = field(default_factory=dict)
    """Those that are allowed only while a site is open."""
    on_trial: set[str] = field(default_factory=set)
    """Those of `granted` that a start page is passing through, and that may not stay allowed."""
    reached: dict[Hashable, str] = field(default_factory=dict)
    """Where each site's start has ended, which keeps that origin in `granted`."""

    def forget(self, site: Hashable) -> None:
        if (origin := self.reached.pop(site, None)) and origin not in self.reached.values():
            self.granted.discard(origin)

    @property
    def policy(self) -> Policy:
        return self.policy_with(*self.opened.values())

    def policy_with(self, *opened: frozenset[str]) -> Policy:
        rules, more = self.rules, self.granted.union(*opened) - self.rules.allowed_origins
        return replace(rules, allowed_origins=rules.allowed_origins | more) if more else rules

    def allows(self, url: str) -> bool:
        return self.policy.allows(url)


@dataclass(frozen=True)
class SitePermissions:
    """Those of one site's tabs. A yes is for one site and its profile, so what other sites opened is left out."""

    shared: Permissions
    site: Hashable

    @property
    def policy(self) -> Policy:
        return self.shared.policy_with(self.shared.opened.get(self.site, frozenset()))

    def allows(self, url: str) -> bool:
        return self.policy.allows(url)


def _covers(rule: write_rules.WriteRule, endpoint: Endpoint, page_origin: str) -> bool:
    """Of a batch, it must cover every operation."""
    return (
        origins.matches(endpoint.origin, [rule.origin or page_origin])
        and fnmatchcase(endpoint.method.upper(), rule.method)
        and fnmatchcase(endpoint.path, rule.path)
        and all(fnmatchcase(name, rule.operation) for name in endpoint.operation.split(" "))
    )


def _matches(names: Iterable[str], globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs for name in names)
