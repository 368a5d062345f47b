"""Everything that touches a browser. The rest of the program uses the names in `interface.py`, and nothing behind them.

`Sites` is the way in: add and remove a site, see what it offers, invoke a tool, navigate and read. The others make the
browsers that sites open in, keep their sign-ins, and show a tab to a person at a distance.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from bridge.browser.launch.driver import head_start as head_start

if TYPE_CHECKING:
    from bridge.browser.interface import *  # noqa: F403
else:

    def __getattr__(name):
        """Imports lazily, so that the driver that `head_start` spawned boots during this quarter-second import."""
        if name.startswith("_") or find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.interface"), name)
