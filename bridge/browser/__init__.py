"""Everything that touches a browser. The rest of the program uses these names, and nothing behind them.

`Sites` is the way in: add and remove a site, see what it offers, invoke a tool, navigate and read. The others make the
browsers that sites open in, keep their sign-ins, and show a tab to a person at a distance.
"""

from bridge.browser.calls.request import Pin, Request, Superseded
from bridge.browser.calls.target import Target
from bridge.browser.contexts.browsers import Browsers, open_browsers
from bridge.browser.contexts.driver import head_start
from bridge.browser.contexts.executable import has_display, installed, is_headless, is_sandboxed
from bridge.browser.contexts.login import deliver_sign_in, export_sign_in, sign_in_by_hand
from bridge.browser.contexts.sources import Contexts
from bridge.browser.sites import Sites
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.screencast import Gesture, Picture, Screencast

__all__ = [
    "Browsers",
    "Contexts",
    "Gesture",
    "Picture",
    "Pin",
    "Plan",
    "Request",
    "Screencast",
    "SiteHandle",
    "Sites",
    "Superseded",
    "TabHandle",
    "Target",
    "deliver_sign_in",
    "export_sign_in",
    "has_display",
    "head_start",
    "installed",
    "is_headless",
    "is_sandboxed",
    "open_browsers",
    "sign_in_by_hand",
]
