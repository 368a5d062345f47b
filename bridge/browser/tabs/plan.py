"""What it takes to open a site."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bridge.adapters.files import AdapterFiles
from bridge.config.settings import Access
from bridge.sign_in.profiles import Profile


@dataclass(eq=False)
class Plan:
    """It stands for its site, and a reload may change it under the open tabs: see `Sites.replan`."""

    url: str
    label: str
    profile: Profile | None
    context_key: Hashable
    """Sites with the same key share a browser context."""
    download_folder: Path
    follow_redirects: bool
    """Whether the origin that the URL redirects to at start becomes an allowed one."""
    forms: bool = False
    """Its ordinary forms are tools."""
    takes_files: bool = False
    """There is an upload folder, so its forms' file fields are arguments."""
    disposable: bool = False
    """Even in an attached Chrome, it opens a tab of its own and closes it afterwards."""
    access: Access | None = field(default=None, repr=False)
    """Whose passwords its context has."""
    adapters: AdapterFiles | None = None

    @property
    def built_in(self) -> Hashable:
        """What a tab is opened with, and cannot change."""
        return self.url, self.profile, self.context_key, self.forms, self.takes_files

    def anew(self) -> "Plan":
        """The same, for another site."""
        return replace(self)
