"""What it takes to open a site."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bridge.adapters.files import AdapterFiles
from bridge.config.settings import Access
from bridge.sign_in.profiles import Profile


@dataclass(eq=False)
class Plan:
    """A plan's identity is its site's. A reload may change its values while tabs are open: see `Sites.replan`."""

    url: str
    label: str
    profile: Profile | None
    context_key: Hashable
    """Sites with the same key share a browser context."""
    download_folder: Path
    follow_redirects: bool
    """Whether the origin that the URL redirects to at start becomes an allowed one."""
    forms: bool = False
    """Whether the site's ordinary forms become tools."""
    takes_files: bool = False
    """Whether file fields become arguments, which needs an upload folder."""
    has_controls: bool = False
    writes_watched: bool = False
    """Whether its requests are paused from the start, so that the gate learns what the page sends by itself."""
    principal: str = ""
    sign_in: str = ""
    """Names the sign-in that the site is used with. What a person allows for always holds only for that one."""
    is_ephemeral: bool = False
    disposable: bool = False
    """Whether the site opens its own tab and closes it afterwards, even in an attached Chrome."""
    access: Access | None = field(default=None, repr=False)
    """The settings that give the context its passwords."""
    adapters: AdapterFiles | None = None

    @property
    def built_in(self) -> Hashable:
        """What a tab is opened with, and cannot change."""
        return self.url, self.profile, self.context_key, self.forms, self.takes_files

    def anew(self) -> "Plan":
        """A copy of the plan, which identifies a separate site."""
        return replace(self)
