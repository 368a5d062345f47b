"""From the facts of a call to its outcome.

`ok` needs evidence, and so does "Not run". An error status, a sign-in page, an uncaught exception, a blocked
submission or a field marked invalid is never `ok`. With no evidence either way, the outcome is `unknown`.
"""

import re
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
)

# These read `_words`. What follows the verb tells `sign_out_user` from `sign_out_laptop`.
_OF_AN_ACCOUNT = (
    r"( (of|to|a|an|the|my|me|new|current|all|everywhere|now|user|customer|account|sessions?|devices|page|form|tool"
    r"|php|aspx?|jsp|html?|json|do|action|\d+))*( (with|via|as) .*)?$"
)
_ABOUT_SIGNING = re.compile(rf"\b((log|sign) ?(in|on|out|up)|log ?off|register){_OF_AN_ACCOUNT}|password")
_SIGNING_OUT = re.compile(rf"\b(log ?(out|off)|sign ?out){_OF_AN_ACCOUNT}")
# A calendar saves to /events too, but then the request has the form's values in it.
_TRACKING = re.compile(r"/(events?|track(ing)?|logs?|metrics|stats|collect)/?$", re.IGNORECASE)
_SEARCHING = re.compile(r"\b(search|find|filter|query|look ?up)\b")
_NO_SUCH_WAY = (404, 405, 410)
# A page mends these by itself, with a fresh token or version.
_TRY_AGAIN = (401, 403, 409, 412, 419, 429)


def judge(facts: Facts) -> Outcome:
    if facts.gesture:
        return _judge_act(facts, facts.gesture)
    if facts.refusal:
        return _unless_something_left(facts.refusal, facts)
    if isinstance(facts.answer, Failed):
        return facts.answer
    fault = next(_faults(facts), None)
    if facts.answer:
        return Overruled(facts.answer, fault) if fault else facts.answer
    if facts.loss and not _left_as_its_answer(facts):
        return Unknown(facts.loss)
    if _was_talked_out_of_it(facts):
        return _unless_something_left(Refused(wording.FORM_HELD_BACK, "declined"), facts)
    return fault or _evidence(facts)


def _judge_act(facts: Facts, done: str) -> Outcome:
    """For a click or a key, which gives no answer. `done` says what it was."""
    if facts.refusal:
        return facts.refusal
    facts = replace(facts, effects=replace(facts.effects, dialogs=facts.effects.dialogs[facts.earlier_dialogs :]))
    if facts.kept_form:
        stopped = f"{done} What it set off was stopped: {facts.kept_form}"
        return _unknown(f"{stopped} Another request did go out.") if _writes(facts) else Refused(stopped, "denied")
    if facts.loss and not _left_as_its_answer(facts):
        return Unknown(facts.loss)
    if _was_talked_out_of_it(facts):
        return Refused(f"{done} The page asked before going on, and the answer was no.", "declined")
    if fault := next(_faults(facts), None):
        return replace(fault, text=f"{done} {fault.text}")
    if _evidence(replace(facts, changed=facts.changed or bool(facts.effects.dialogs))).status == "ok":
        return Finding("ok", done)
    return _unknown(f"{done} The page was not seen to do anything with it, or has not finished.")


def _unless_something_left(refusal: Refused, facts: Facts) -> Outcome:
    if _writes(facts):
        return _unknown("The call was stopped, but a request of its own had already gone out.")
    if facts.effects.requests:
        return replace(refusal, message=refusal.message.replace("Not run", "Not submitted", 1))
    return refusal


def _left_as_its_answer(facts: Facts) -> bool:
    """A page that reloads, or leaves for another site, has as likely given up on an answer as given one."""
    if facts.loss not in ("navigated", "reloaded") or facts.navigation not in ("own", "reload"):
        return False
    return not facts.owes_answer or (facts.navigation == "own" and not isinstance(facts.effects.landing, Away))


def _was_talked_out_of_it(facts: Facts) -> bool:
    refused = any(each.kind in ("confirm", "prompt") and each.fate != "accepted" for each in facts.effects.dialogs)
    return refused and not (facts.owes_answer or facts.navigation or _writes(facts))


def _faults(facts: Facts) -> Iterator[Finding]:
    """Whatever rules out `ok`, the most telling first."""
    took_effect = any(each.succeeded for each in _writes(facts))
    if facts.form and facts.form.blocked:
        yield _unknown(wording.FORM_CUT_SHORT) if _writes(facts) else Finding("error", wording.FORM_STOPPED)
    failed = _failed_requests(facts)
    if failed and all(each.refused for each in failed) and not took_effect:
        yield Finding("error", f"The site refused it with HTTP {failed[0].status}.")
    if _met_sign_in(facts):
        yield _unknown("It ended on a sign-in page, so the person is probably not signed in.")
    for each in failed:
        ending = (
            f"failed with HTTP {each.status}" if each.status else f"has no result: {each.failure or 'no reply yet'}"
        )
        yield _unknown(f"A request that it sent {ending}.")
    for place in _landings(facts):
        if isinstance(place, Unreachable) or (isinstance(place, PageView) and place.status >= 400):
            yield _unknown("The page that it led to is an error, or did not load.")
    for message in facts.errors:
        threw = f"The page threw {dumps(message)}."
        # A handler may throw after it has acted.
        acted = facts.answer or facts.effects.requests or facts.navigation or facts.changed
        yield _unknown(threw) if acted else Finding("error", f"{threw} No request went out.")
    if facts.form and not facts.answer:
        yield from _complaints(facts, took_effect)
    if facts.form and not facts.answer and _writes(facts):
        yield from _doubts(facts)
    if not facts.answer and any(download.problem for download in facts.effects.downloads):
        yield _unknown("Its download did not finish.")


def _complaints(facts: Facts, took_effect: bool) -> Iterator[Finding]:
    assert facts.form is not None
    for page in (*_landings(facts), facts.shown):
        if isinstance(page, PageView) and page.invalid:
            yield Finding("error", "The page marks fields of the form as invalid.")
        if isinstance(page, PageView) and page.sent_back_with and facts.form.posts:
            new = [each for each in page.sent_back_with if each not in facts.form.errors]
            said = f"The site sent the form back, and says {dumps((new or page.sent_back_with)[0])}."
            yield Finding("error", said) if new else _unknown(f"{said} It said so before, too.")
        if isinstance(page, PageView) and set(page.errors) - set(facts.form.errors):
            yield _unknown("The page shows an error.") if took_effect else Finding("error", "The page shows an error.")


def _doubts(facts: Facts) -> Iterator[Finding]:
    """Many sites refuse with status 200 and a message, which may also be about something else."""
    assert facts.form is not None
    for page in (*_landings(facts), facts.shown):
        if isinstance(page, PageView):
            new = [each for each in page.warnings if each not in facts.form.errors]
            for warning in new or (page.objections if page is not facts.shown else ()):
                yield _unknown(f"The page says {dumps(warning)}, and shows no sign of success.")


def _failed_requests(facts: Facts) -> list[Exchange]:
    """Those that count against the call. A read counts for less than a write, and for less still beside an answer."""
    central = [each for each in facts.effects.requests if each.central]
    any_succeeded = any(each.succeeded for each in central)

    def counts(request: Exchange, later: list[Exchange]) -> bool:
        if request.succeeded or any(each.succeeded and _makes_good(each, request) for each in later):
            return False
        if request.navigates or request.writes:
            return True
        if facts.answer:
            return not any_succeeded and (request.status == 401 or request.status >= 500)
        return not any(each.succeeded and (each.writes or (each.carries and not request.carries)) for each in central)

    return [request for n, request in enumerate(central) if counts(request, central[n + 1 :])]


def _makes_good(later: Exchange, failed: Exchange) -> bool:
    """It is a second try, or the same thing by another way, as from PUT to POST. An error report is neither."""
    if later.endpoint == failed.endpoint:
        return not failed.writes or later.content == failed.content or (later.carries and failed.status in _TRY_AGAIN)
    if not (failed.refused and failed.writes and later.writes) or later.method == "DELETE":
        return False
    same = bool(later.content) and later.content == failed.content
    if later.url == failed.url or (same and failed.status in _NO_SUCH_WAY):
        return True
    # Updating what could not be created, or the reverse. A draft or a log has the values too, but lives elsewhere.
    outer, inner = sorted(f"{each.address.rstrip('/')}/" for each in (later, failed))
    is_upsert = later.method != failed.method and inner.startswith(outer) and failed.status in (*_NO_SUCH_WAY, 409)
    return is_upsert and (same or later.carries)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower()


def _met_sign_in(facts: Facts) -> bool:
    central = [each for each in facts.effects.requests if each.central]
    names = [facts.tool, *(part for each in central for part in _segments(each))]
    if _words(facts.tool) == "sign off" or any(_SIGNING_OUT.search(_words(name)) for name in names):
        return False
    if facts.answer and _ABOUT_SIGNING.search(_words(facts.tool)):
        return False
    # Beside a write that went through, a read that is bounced is some other part of the page.
    redirected = [each for each in _writes(facts) or central if each.landed]
    if any(is_sign_in_page(each.landed) for each in redirected) or is_sign_in_page(facts.effects.route):
        return True
    if any(leads_back_to(each.landed, each.url) for each in redirected if not each.navigates):
        return True
    # A sign-in box in every page's header says nothing, unless it is the very form that was sent.
    telling = not facts.asked_password or bool(facts.form and facts.form.signs_in)
    if isinstance(facts.shown, PageView) and facts.shown.asks_password and not facts.asked_password:
        return True
    for place in _landings(facts):
        if isinstance(place, Away) and place.signs_in:
            return True
        if isinstance(place, PageView):
            was_sent_there = not facts.answer or any(each.landed for each in central)
            if is_sign_in_page(place.url) or (place.asks_password and telling and was_sent_there):
                return True
    return False


def _evidence(facts: Facts) -> Finding:
    """For a call with no answer and no fault."""
    effects, form = facts.effects, facts.form
    subject = "The form was submitted" if form else "The tool navigated"
    done = Finding("ok", f"{subject} and gave no answer of its own. What followed shows whether it worked.")
    went = facts.navigation in ("own", "reload") or effects.tabs or effects.downloads
    through = [each for each in effects.requests if each.succeeded and each.central]
    posts = bool(form and form.posts)
    if went or any(each.navigates or (each.writes and not (posts and _is_tracking(each))) for each in through):
        return done
    if facts.unfinished:
        return _unknown("The form was set going, and the page has not finished with it.")
    if posts and through and not _has_searched(facts, through):
        return _unknown("The page looked something up or reported something, but was not seen to send the form.")
    if through:
        return done
    # The site's API may be on another site, and take the values in a shape that the page's scripts do not recognise.
    if any(each.writes and (each.status >= 400 or not each.ended) for each in effects.requests):
        return _unknown("A request that it sent to another site failed, or has no reply yet.")
    if facts.changed:
        return Finding("ok", "The page's own script took the form and changed the page, with no answer of its own.")
    return _unknown("The form was set going, but the page was not seen to do anything with it.")


def _has_searched(facts: Facts, through: list[Exchange]) -> bool:
    """A script may send a POST form's search by GET. Any other such read is as likely a check that has said no."""
    names = [facts.tool, *(part for each in through if not each.writes for part in _segments(each))]
    is_search = any(_SEARCHING.search(_words(name)) for name in names)
    return bool(is_search and facts.form and facts.form.submitted and facts.changed)


def _segments(request: Exchange) -> list[str]:
    return request.address.split("/")[3:]


def _is_tracking(request: Exchange) -> bool:
    return not request.carries and bool(_TRACKING.search(request.address))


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
