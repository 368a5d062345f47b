"""From the facts of a call to its outcome. Protocol and markup decide, and what the page said is quoted.

`ok` needs evidence, and so does "Not run". With no evidence either way, the outcome is `unknown`.
"""

from collections.abc import Iterator
from dataclasses import replace

from bridge.base.origins import is_sign_in_page, leads_back_to, origin_of
from bridge.base.values import dumps
from bridge.outcomes import wording
from bridge.outcomes.facts import Facts
from bridge.outcomes.types import (
    Away,
    Exchange,
    Failed,
    Finding,
    Outcome,
    Overruled,
    PageView,
    Place,
    Refused,
    Unknown,
    Unreachable,
    address,
)

# These statuses ask for the same request again later.
_TRY_LATER = (408, 425, 429)


def judge(facts: Facts) -> Outcome:
    if refusal := facts.refusal or _stopped_in_the_page(facts):
        if _writes(facts):
            return _unknown(f"A write had already gone out. The rest was stopped: {refusal.reason}")
        return replace(refusal, lead="Not submitted") if refusal.lead and facts.effects.requests else refusal
    if isinstance(facts.answer, Failed):
        return facts.answer
    fault = next(_faults(facts), None)
    if facts.answer:
        return Overruled(facts.answer, fault) if fault else facts.answer
    if facts.loss and not _left_as_its_answer(facts):
        return Unknown(facts.loss)
    finding = fault or (Finding("ok", "") if facts.gesture else _evidence(facts))
    nothing = wording.nothing_sent(may_yet=facts.postponed) if _sent_nothing(facts) else ""
    conclusion = " ".join(filter(None, [facts.gesture, finding.text, nothing]))
    return replace(finding, text="\n".join([*wording.newly_said(facts.changes), conclusion]))


def _stopped_in_the_page(facts: Facts) -> Refused | None:
    if facts.kept_form:
        return Refused(f"{facts.gesture} What it set off was stopped: {facts.kept_form}", "denied")
    dialogs = facts.effects.dialogs[facts.earlier_dialogs :]
    refused = any(each.kind in ("confirm", "prompt") and each.fate != "accepted" for each in dialogs)
    if refused and not (facts.owes_answer or facts.answer or facts.navigation or facts.loss or _writes(facts)):
        return Refused(f"{facts.gesture} {wording.DECLINED_IN_THE_PAGE}".lstrip(), "declined")
    return None


def _left_as_its_answer(facts: Facts) -> bool:
    """A page that reloads, or leaves for another site, has as likely given up on an answer as given one."""
    if facts.loss not in ("navigated", "reloaded") or facts.navigation not in ("own", "reload"):
        return False
    return not facts.owes_answer or (facts.navigation == "own" and not isinstance(facts.effects.landing, Away))


def _faults(facts: Facts) -> Iterator[Finding]:
    """Whatever rules out `ok`, the most telling first."""
    writes, failed = _writes(facts), _failed_requests(facts)
    through = [each for each in writes if _went_through(each, facts)]
    if facts.form and facts.form.blocked:
        yield _unknown(wording.FORM_CUT_SHORT) if writes else Finding("error", wording.FORM_STOPPED)
    if facts.refused_writes:
        kept_in = "The page tried to send something that had no yes, and the bridge did not let it out."
        yield _unknown(kept_in) if writes else Finding("error", kept_in)
    if failed and not through and all(_is_final(each, facts) for each in failed):
        yield Finding("error", wording.failure(failed[0]))
    if _met_sign_in(facts):
        yield _unknown("It ended on a sign-in page, so the person may not be signed in.")
    for each in failed:
        yield _unknown(wording.failure(each) + (" Another write went through." if through else ""))
    for place in _landings(facts):
        if isinstance(place, Unreachable) or (isinstance(place, PageView) and place.status >= 400):
            yield _unknown("The page that it led to is an error, or did not load.")
    for message in facts.errors:
        threw = f"The page threw {dumps(message)}."
        # A handler may throw after it has acted.
        acted = facts.answer or not _sent_nothing(facts) or facts.changes.has_new_text
        yield _unknown(threw) if acted else Finding("error", threw)
    if not facts.answer:
        yield from _faults_in_the_page(facts, through)


def _faults_in_the_page(facts: Facts, through: list[Exchange]) -> Iterator[Finding]:
    changes = facts.changes
    if changes.invalid:
        marked = "The page marks fields of the form as invalid."
        # The reply to one write can be what marked them. Of two writes, one may have been saved.
        yield _unknown(marked) if len(through) > 1 else Finding("error", marked)
    if changes.field_holds is not None:
        yield _unknown(f"The field did not keep that value, and now holds {dumps(changes.field_holds)}.")
    if any(download.problem for download in facts.effects.downloads):
        yield _unknown("Its download did not finish.")
    if not through:
        return
    if changes.came_back and changes.has_new_text and not _was_redirected(facts):
        yield _unknown("The site sent the form back with new text, as sites do both to refuse and to confirm.")
    dialogs = facts.effects.dialogs[facts.earlier_dialogs :]
    if changes.form == "kept" and (changes.has_alert or any(each.kind == "alert" for each in dialogs)):
        yield _unknown("The form still holds its values beside an alert.")
    # A script that refuses a form may well report that to the site's own analytics.
    if changes.form == "kept" and changes.has_new_text and facts.form and not any(each.carries for each in through):
        yield _unknown("The form still holds its values beside new text, and none was seen in what the page sent.")
    if changes.has_error and (changes.form != "gone" or facts.navigation):
        yield _unknown("The page shows a new message that is styled as an error.")
    if changes.has_warning and facts.navigation:
        yield _unknown("The page that followed shows a new warning, as sites do both to refuse and to add a caution.")


def _went_through(request: Exchange, facts: Facts) -> bool:
    """What a reply's body says is a script tool's own business: it has read that, and then answered."""
    is_rejected = request.reply and request.reply.rejection and (facts.form or facts.gesture)
    return request.succeeded and not is_rejected


def _is_final(failed: Exchange, facts: Facts) -> bool:
    """Whether it surely had no effect, and the page is not about to send it again."""
    if failed.is_message:
        return bool(failed.failure)
    if failed.succeeded:
        return bool(failed.reply and failed.reply.is_certain) and not failed.landed
    return failed.refused and not (facts.postponed and failed.status in _TRY_LATER)


def _failed_requests(facts: Facts) -> list[Exchange]:
    """Those that count against the call. A read counts for less than a write, and for less still beside an answer."""
    central = [each for each in facts.effects.requests if each.central]
    good = [each for each in central if _went_through(each, facts)]

    def counts(request: Exchange, later: list[Exchange]) -> bool:
        sent_again = [each for each in later if (each.endpoint, each.content) == (request.endpoint, request.content)]
        if any(each in good for each in (request, *sent_again)):
            return False
        if request.navigates or request.writes:
            return True
        if facts.typed and request.status == 404:  # Pages look up what is typed, as to see that a name is free.
            return False
        is_grave = request.status == 401 or request.status >= 500
        if facts.answer:
            return is_grave and not good
        return not good or (is_grave and not any(each.writes or each.navigates for each in good))

    return [request for n, request in enumerate(central) if counts(request, central[n + 1 :])]


def _met_sign_in(facts: Facts) -> bool:
    """Its fields make a sign-in page. Its address counts too, since they may come late or be another site's."""
    # A sign-in box in every page's header says nothing, unless it is the very form that was sent.
    are_fields_new = not facts.asked_password or bool(facts.form and facts.form.signs_in)
    central, writes = [each for each in facts.effects.requests if each.central], _writes(facts)
    # Beside a write that went through, a read that is bounced is some other part of the page.
    for each in writes or central:
        if each.reply and each.reply.asks_to_sign_in and are_fields_new:
            return True
        if is_sign_in_page(each.landed) or (not each.navigates and leads_back_to(each.landed, each.url)):
            return True
    # A dialog with a password field that opens with no request is one of the page's settings.
    in_place = [facts.shown] if central or facts.effects.route or not facts.gesture else []
    if any(isinstance(each, PageView) and each.asks_password and not facts.asked_password for each in in_place):
        return True
    was_sent_there = not facts.answer or any(each.landed for each in central)
    for place in _landings(facts):
        if isinstance(place, Away) and place.signs_in:
            return True
        if isinstance(place, PageView) and place.asks_password and are_fields_new and was_sent_there:
            return True
    led_to = [facts.effects.route, *(each.url for each in _landings(facts) if isinstance(each, PageView))]
    return any(is_sign_in_page(url) and all(each.address != address(url) for each in writes) for url in led_to)


def _evidence(facts: Facts) -> Finding:
    """For a call with no answer and no fault."""
    effects, changes = facts.effects, facts.changes
    through = [each for each in effects.requests if each.central and _went_through(each, facts)]
    went = facts.navigation in ("own", "reload") or effects.tabs or effects.downloads
    if went or any(each.navigates or (each.writes and not each.is_message) for each in through):
        subject = "The form was submitted" if facts.form else "The tool navigated"
        return Finding("ok", f"{subject} and gave no answer of its own. What followed shows whether it worked.")
    # The site's API may be on another site, where nothing tells it from analytics.
    if any(each.writes and not _went_through(each, facts) for each in effects.requests):
        return _unknown("A request that it sent to another site failed, or has no reply yet.")
    if facts.navigation == "other":
        return _unknown("Something else took the tab to another page before the form was seen to go out.")
    searches = facts.form and facts.form.searches
    if changes.is_unfinished and not (searches and through):
        return _unknown("The form was set going, and the page has not finished with it.")
    if searches and (through or changes.has_other_text or effects.route):
        return Finding("ok", "The page's own script ran the search.")
    if changes.form in ("cleared", "gone") or (changes.shows_values and not changes.has_alert):
        return Finding("ok", "The page's own script took the form, with no answer of its own.")
    return _unknown("The page was not seen to take the form: it did not clear it, or show its values elsewhere.")


def _sent_nothing(facts: Facts) -> bool:
    effects = facts.effects
    went = facts.navigation or effects.landing or effects.frames or effects.tabs or effects.downloads
    return not went and not any(each.central or each.writes for each in effects.requests)


def _was_redirected(facts: Facts) -> bool:
    """By the site's reply to a write, or by a script that has since gone to another page."""
    navigations = [each for each in facts.effects.requests if each.navigates]
    return any(each.landed for each in _writes(facts)) or bool(navigations and not navigations[-1].writes)


def _writes(facts: Facts) -> list[Exchange]:
    return [each for each in facts.effects.requests if each.central and each.writes]


def _landings(facts: Facts) -> list[Place]:
    """The pages that the call led to. A tab that a tool opens beside its answer says nothing about that answer."""
    effects = facts.effects
    landing = [effects.landing] if effects.landing and facts.navigation != "other" else []
    beside = [] if facts.answer else [*effects.frames, *effects.tabs]
    return [place for place in (*landing, *beside) if not isinstance(place, Unreachable) or origin_of(place.url)]


def _unknown(what: str) -> Finding:
    return Finding("unknown", f"{what} {wording.CHECK}")
