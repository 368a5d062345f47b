"""Which profile, context and folders one principal's sites get."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from bridge.adapters.files import AdapterFiles
from bridge.approvals.policy import Policy
from bridge.base.errors import UsageError
from bridge.base.origins import origin_of, site_of
from bridge.browser import Plan
from bridge.catalog.names import site_labels
from bridge.config.settings import Access, Credential, Settings
from bridge.files.upload_folder import UploadFolder
from bridge.sign_in.profiles import Profile
from bridge.storage.home import home


@dataclass(frozen=True)
class Planner:
    settings: Settings
    principal: str
    access: Access
    disposable: bool = False

    @property
    def layers(self) -> list[Access]:
        """A principal's settings add to those at the top."""
        return [self.settings] if self.access is self.settings else [self.settings, self.access]

    @property
    def rules(self) -> object:
        """Differs if the principal's tools may."""
        names = [name for name in Access.model_fields if name not in Credential.model_fields]
        return [getattr(layer, name) for layer in self.layers for name in names]

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(self.access.urls or self.settings.urls))

    @property
    def any_site(self) -> bool:
        """A principal whose URLs were left out by mistake is not given the whole web."""
        return any(layer.any_site for layer in self.layers) or not (self.urls or self.settings.principals)

    @property
    def forms(self) -> bool:
        return any(layer.forms for layer in self.layers)

    @property
    def controls(self) -> bool:
        """Whether every site has them. Those that may be browsed have them in any case."""
        return any(layer.controls for layer in self.layers)

    @property
    def browses(self) -> bool:
        """Whether the settings let any site be browsed."""
        return any(rules.browse for layer in self.layers for rules in (layer, *layer.origins.values()))

    @property
    def upload_dir(self) -> Path | None:
        return self.access.upload_dir or self.settings.upload_dir

    @cached_property
    def adapters(self) -> AdapterFiles:
        return AdapterFiles(self.layers)

    @cached_property
    def upload_folder(self) -> UploadFolder | None:
        return UploadFolder(self.upload_dir) if self.upload_dir else None

    @cached_property
    def plans(self) -> list[Plan]:
        """Those of the sites that the operator named."""
        follows = not any(layer.allow_origins for layer in self.layers)
        return [
            self.plan(*each, follow_redirects=follows) for each in zip(self.urls, site_labels(self.urls), strict=True)
        ]

    def checked(self) -> Self:
        """Reads all that it depends on, so that nothing can fail once it is in use. Raises UsageError."""
        if not (self.urls or self.any_site):
            raise UsageError(
                f"the principal {self.principal} has no urls. Set urls, or any_site = true, in the config."
            )
        for profile in self.profiles:
            profile.sign_in_files.check_key()
        _ = self.adapters, self.upload_folder, self.plans
        return self

    def policy(self, forbidden: frozenset[str]) -> Policy:
        layers = self.layers
        allowed = {*map(origin_of, self.urls), *(origin for layer in layers for origin in layer.allow_origins)}
        return Policy(frozenset(allowed), layers, [layer.origins for layer in layers], forbidden)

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
            forms=self.forms,
            takes_files=self.upload_dir is not None,
            adapters=self.adapters,
            has_controls=self.controls or self.browses,
            writes_watched=self.forms or self.controls or self.browses,
            principal=self.principal,
            sign_in=self.sign_in(url),
            is_ephemeral=settings.ephemeral and not settings.cdp_url,
            disposable=self.disposable,
        )

    def _profile(self, url: str) -> str:
        return self.access.profile or (f"principal-{self.principal}" if self.settings.principals else site_of(url))
