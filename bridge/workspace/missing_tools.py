"""Why a workspace offers no tools, or fewer than its pages have."""

from bridge.browser import SiteHandle
from bridge.outcomes import wording
from bridge.outcomes.types import PageView
from bridge.workspace.sign_in_hints import sign_in_hint
from bridge.workspace.workspace import Workspace


async def remarks(workspace: Workspace) -> list[str]:
    """What the list of tools does not say for itself."""
    catalog = workspace.live.catalog
    hidden = len(catalog.entries) - len(catalog.offered)
    return [
        *await troubles(workspace),
        *(wording.unusable(name, why) for name, why in list(catalog.unusable.items())[:20]),
        *([wording.withheld(hidden)] if hidden else []),
        *([wording.TOO_MANY_TOOLS] if catalog.overflows else []),
    ]


async def troubles(workspace: Workspace) -> list[str]:
    """Why each site that offers nothing offers nothing, and what else stands in the way."""
    notes = [] if workspace.sites.all else [wording.NO_SITE]
    notes += [wording.damaged_tool(*each) for each in list(workspace.live.saved.contents.faults.items())[:20]]
    for site in workspace.sites.all:
        if not site.tabs or not site.tabs[0].usable:
            notes.append(why_no_tab(workspace, site))
            continue
        tab = site.tabs[0]
        place = await workspace.sites.read(tab)
        if not tab.has_tools:
            notes.append(wording.why_no_tools(place) if tab.ready or site.unanswered else wording.STILL_LOADING)
        elif isinstance(place, PageView):
            notes += wording.adapter_faults(place)
        if isinstance(place, PageView) and place.secure and not place.native:
            notes.append(wording.NO_NATIVE)
        if isinstance(place, PageView) and place.surplus_forms:
            notes.append(wording.too_many_forms(place.surplus_forms))
        notes.append(sign_in_hint(workspace, tab, place))
    return list(dict.fromkeys(filter(None, notes)))


def why_no_tab(workspace: Workspace, site: SiteHandle) -> str:
    if site not in workspace.sites.all:
        return wording.SITE_CLOSED
    if site.failure:
        return wording.no_browser(site.plan.url, site.failure, waits_for_a_call=site.closed)
    return wording.WINDOW_CLOSED if site.closed else wording.STILL_LOADING
