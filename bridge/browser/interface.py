"""The names that the package offers. Import them from `bridge.browser`."""

from bridge.browser.calls.held_writes import HeldWrites
from bridge.browser.calls.invocation import Invocation
from bridge.browser.calls.request import Pin, Request, Superseded
from bridge.browser.calls.target import Target
from bridge.browser.contexts.sources import Contexts
from bridge.browser.controls.acts import STALE, Act, ActName, Aim
from bridge.browser.controls.control import Control, Performed
from bridge.browser.controls.replay import Match, Replay
from bridge.browser.controls.sequence import Planned, run_acts, values_left_alone
from bridge.browser.launch.browsers import Browsers, open_browsers
from bridge.browser.launch.executable import has_display, installed, is_headless, is_sandboxed
from bridge.browser.launch.flags import without_updates
from bridge.browser.login import deliver_sign_in, export_sign_in, sign_in_by_hand
from bridge.browser.sites import Sites
from bridge.browser.tabs.crawl_tab import DocumentRequest, Stopped
from bridge.browser.tabs.elements import Element
from bridge.browser.tabs.handles import SiteHandle, TabHandle
from bridge.browser.tabs.links import Link
from bridge.browser.tabs.navigation import Destination
from bridge.browser.tabs.plan import Plan
from bridge.browser.tabs.position import Position
from bridge.browser.tabs.screencast import Gesture, Picture, Screencast
from bridge.browser.teaching.recording import Recording

__all__ = [
    "STALE",
    "Act",
    "ActName",
    "Aim",
    "Browsers",
    "Contexts",
    "Control",
    "Destination",
    "DocumentRequest",
    "Element",
    "Gesture",
    "HeldWrites",
    "Invocation",
    "Link",
    "Match",
    "Performed",
    "Picture",
    "Pin",
    "Plan",
    "Planned",
    "Position",
    "Recording",
    "Replay",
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
    "run_acts",
    "sign_in_by_hand",
    "values_left_alone",
    "without_updates",
]
