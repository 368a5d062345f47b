"""Which profile, context and folders one principal's sites get."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bridge.browser import Plan
from bridge.config import Access, Settings
from bridge.core.origins import site_of
from bridge.state.adapters import AdapterFiles
from bridge.state.home import home
from bridge.state.profiles import Profile


@dataclass(frozen=True)
class Planner:
    settings: Settings
    principal: str
    access: Access

    @property
    def layers(self) -> list[Access]:
        """A principal's settings add to those at the top."""
        return [self.settings] if self.access is self.settings else [self.settings, self.access]

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(self.access.urls or self.settings.urls))

    @property
    def any_site(self) -> bool:
        """A principal whose URLs were left out by mistake is not given the whole web."""
        return any(layer.any_site for layer in self.layers) or not (self.urls or self.settings.principals)

    @property
    def upload_dir(self) -> Path | None:
        return self.access.upload_dir or self.settings.upload_dir

    @cached_property
    def adapters(self) -> AdapterFiles:
        return AdapterFiles(self.layers)

    @property
    def profiles(self) -> list[Profile]:
        """Those that are known before any site is opened."""
        if self.settings.ephemeral or self.settings.cdp_url:
            return []
        urls = [""] if self.access.profile or self.settings.principals else self.urls
        return [Profile.under(self.settings, name, self.principal) for name in dict.fromkeys(map(self._profile, urls))]

    def sign_in(self, url: str) -> str:
        """Names the sign-in that the site would be used with."""
        if self.settings.cdp_url:
            return "(your own Chrome)"
        return "(none)" if self.settings.ephemeral else self._profile(url)

    def plan(self, url: str, label: str, *, follow_redirects: bool) -> Plan:
        settings, profile = self.settings, self._profile(url)
        downloads = settings.download_dir or home() / "downloads"
        keeps = not (settings.ephemeral or settings.cdp_url)
        return Plan(
            url,
            label,
            profile=Profile.under(settings, profile, self.principal).create() if keeps else None,
            context_key=profile if keeps or settings.principals else None,
            download_folder=downloads / self.principal if settings.principals else downloads,
            access=self.access,
            follow_redirects=follow_redirects,
            forms=any(layer.forms for layer in self.layers),
            takes_files=self.upload_dir is not None,
            adapters=self.adapters,
        )

    def _profile(self, url: str) -> str:
        return self.access.profile or (f"principal-{self.principal}" if self.settings.principals else site_of(url))
