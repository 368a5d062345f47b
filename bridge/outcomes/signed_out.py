"""Whether a page or a result shows that nobody is signed in, surely enough to call a person for."""

import re

from bridge.base.origins import is_sign_in_page
from bridge.outcomes.types import Away, PageView, Place
from bridge.outcomes.wording import SIGNED_OUT, sounds_signed_out

_OPENING = re.compile(
    r"""(^|["'](error|message|detail|reason)["']:)\W*((error|sorry|you|your|user|the|are|is|re)\W+)*$""", re.IGNORECASE
)
_STATUS = re.compile(r"(^|[(:]|\b(http|status|(status)?code|error|with|returned|failed))\W*$", re.IGNORECASE)


def says_signed_out(text: str, is_error: bool) -> bool:
    """In a site's data, as in "Room 401" or a ticket about an unauthorized charge, the words come further on."""
    for found in SIGNED_OUT.finditer(text[:2000]) if sounds_signed_out(text, is_error) else ():
        before = text[: found.start()][-60:]
        if _STATUS.search(before) if found[0] == "401" else is_error or _OPENING.search(before):
            return True
    return False


def at_sign_in(place: Place | None, *, has_tools: bool) -> bool:
    if isinstance(place, PageView):
        return place.status == 401 or is_sign_in_page(place.url) or (place.is_gate and not has_tools)
    return isinstance(place, Away) and place.signs_in
