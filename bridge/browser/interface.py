"""The names that the package offers. Import them from `bridge.browser`."""

from bridge.browser.calls.act import Control
from bridge.browser.calls.request import Pin, Request, Superseded
from bridge.browser.calls.target import Target
from bridge.browser.contexts.browsers import Browsers, open_browsers
from bridge.browser.contexts.executable import has_display, installed, is_headless, is_sandboxed
from bridge.browser.contexts.flags import without_updates
from bridge.browser.contexts.login import deliver_sign_in, export_sign_in, sign_in_by_hand
from bridge.browser.contexts.sources import Contexts
from bridge.browser.sites import Sites
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.scout import Stopped
from bridge.browser.tabs.screencast import Gesture, Picture, Screencast

__all__ = [
    "Browsers",
    "Contexts",
    "Control",
    "Gesture",
    "Picture",
    "Pin",
    "Plan",
    "Request",
    "Screencast",
    "SiteHandle",
    "Sites",
    "Stopped",
    "Superseded",
    "TabHandle",
    "Target",
    "deliver_sign_in",
    "export_sign_in",
    "has_display",
    "installed",
    "is_headless",
    "is_sandboxed",
    "open_browsers",
    "sign_in_by_hand",
    "without_updates",
]
