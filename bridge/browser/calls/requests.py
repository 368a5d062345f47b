"""A call's requests. The gate knows which writes really left and how they ended, and the page which were the call's."""

from dataclasses import replace

from bridge.approvals.writes import SOCKET
from bridge.base.origins import same_site
from bridge.browser.calls.running_call import RunningCall
from bridge.browser.network.transit import Fate, Passage
from bridge.outcomes.types import Exchange, address


def set_polling_aside(call: RunningCall) -> None:
    """So that it neither holds the call up nor counts. If the call has no write, the page's queue may have sent it."""
    own = {(each.method, each.address) for each in call.report.requests.values() if each.central and each.writes}
    if own or call.report.submissions:
        for each in call.step.passages:
            if each.write.address in call.report.polls - own:
                each.is_the_pages_own = each.is_polling = True


def requests_of(call: RunningCall, seen_by_the_page: list[Exchange]) -> list[Exchange]:
    """On a site whose requests are not paused, the page's word is all that there is."""
    if not call.gate.is_watching:
        return seen_by_the_page
    at_the_gate = {(each.write.method, address(each.write.url)) for each in call.step.passages}

    def is_left_to_the_gate(request: Exchange) -> bool:
        # A write that the gate never saw was answered by a service worker, unless it failed before it could leave.
        never_left = request.writes and not request.navigates and not request.failure
        return (request.method, request.address) in at_the_gate or never_left

    sent = [_exchange(each, call, seen_by_the_page) for each in call.step.passages if each.fate is Fate.SENT]
    return [*(each for each in seen_by_the_page if not is_left_to_the_gate(each)), *filter(None, sent)]


def refused_writes(call: RunningCall) -> list[Exchange]:
    """Those that the gate did not let out, apart from the page's polling."""
    refused = [each for each in call.step.passages if each.fate is Fate.REFUSED and not each.is_polling]
    return [each.exchange() for each in refused if each.was_held or not each.is_the_pages_own]


def _exchange(passage: Passage, call: RunningCall, seen_by_the_page: list[Exchange]) -> Exchange | None:
    write = passage.write
    claims = [each for each in seen_by_the_page if (each.method, each.address) == (write.method, address(write.url))]
    has_other_values = bool(claims) and all(each.content and not each.carries for each in claims)
    carries = not has_other_values or call.request.arguments == "{}"
    if write.keeps_alive:
        return None
    if passage.is_polling and passage.was_held:
        return passage.exchange(central=False)
    if claims or passage.was_held:
        is_central = passage.was_held or any(each.central for each in claims) or write.method == SOCKET
        sent = passage.exchange(central=is_central, navigates=any(each.navigates for each in claims), carries=carries)
        # The gate cannot tell a redirect that the page did not follow from one that a service worker passed on.
        failure = next((each.failure for each in claims if each.failure), "")
        return replace(sent, status=0, failure=failure) if failure and 300 <= sent.status < 400 else sent
    if passage.is_the_pages_own or call.activity.overlapped:
        return None
    if call.step.runs_a_script:  # Its own answer says more than a write that nothing ties to it.
        if write.address not in call.report.polls:
            call.gate.late_writes.note_unclaimed(passage)
        return None
    return passage.exchange(central=write.carrier != "beacon" and same_site(write.origin, call.document.href))
