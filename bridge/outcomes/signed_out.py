"""Whether a page or a result shows that nobody is signed in."""

import re
from functools import cache

from bridge.base.origins import is_sign_in_page
from bridge.base.words import WORDS
from bridge.outcomes.types import Away, PageView, Place

_LONGEST_READ = 2000
# A status stands by itself, unlike the number in "Room 401 is booked".
_STATUS = re.compile(r"\bHTTP 401\b|\b401\b(?! \w)")
# In a site's data, such as a ticket about an unauthorized charge, the words come further on.
_OPENING = re.compile(r"""(^|["'](error|message|detail|reason)["']:)[^\d{\[]{0,16}$""")


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, WORDS["caution"]["signed_out"])), re.IGNORECASE)


def sounds_signed_out(text: str, is_error: bool) -> bool:
    """Enough for a hint to the agent. In an ordinary result, a long text or a 401 is more likely the site's data."""
    if is_error:
        return bool(_phrases().search(text, 0, _LONGEST_READ) or _STATUS.search(text, 0, _LONGEST_READ))
    return len(text) < 200 and bool(_phrases().search(text))


def says_signed_out(text: str, is_error: bool) -> bool:
    """Surely enough to call a person for."""
    if not sounds_signed_out(text, is_error):
        return False
    return is_error or any(_OPENING.search(text[: found.start()]) for found in _phrases().finditer(text))


def at_sign_in(place: Place | None, *, has_tools: bool) -> bool:
    if isinstance(place, PageView):
        return place.status == 401 or is_sign_in_page(place.url) or (place.is_gate and not has_tools)
    return isinstance(place, Away) and place.signs_in
