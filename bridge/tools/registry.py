"""Every fixed tool, in the order of a host's list."""

from bridge.tools.builtin import (
    call_tool,
    close_site,
    list_files,
    list_tools,
    navigate,
    open_site,
    read_page,
    read_resource,
    sign_in,
    wait,
)
from bridge.tools.controls import act, snapshot
from bridge.tools.fixed_tool import FixedTool
from bridge.tools.saved import save
from bridge.workspace.planning import Planner

_SITES = (open_site, close_site, sign_in)
_PAGES = (list_tools, call_tool, navigate, read_page, wait)
_CONTROLS = (snapshot, act, save)
_FILES = (list_files, read_resource)

FIXED = {module.TOOL.name: module.TOOL for module in (*_SITES, *_PAGES, *_CONTROLS, *_FILES)}


def offered_by(planner: Planner) -> dict[str, FixedTool]:
    """A later tool takes the place of an earlier one with its name."""
    return {tool.name: tool for tool in (*FIXED.values(), navigate.WITH_CONTROLS) if tool.offered(planner)}
