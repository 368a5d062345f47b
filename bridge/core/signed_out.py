"""Whether a tab has ended up where a site puts those who are not signed in."""

from bridge.core.origins import is_sign_in_page
from bridge.core.outcomes import Away, PageView, Place


def at_sign_in(place: Place | None, *, has_tools: bool) -> bool:
    """Sure enough to call a person for. A page with tools and a password field may only have that in its header."""
    if isinstance(place, PageView):
        return place.status == 401 or is_sign_in_page(place.url) or (place.asks_password and not has_tools)
    return isinstance(place, Away) and place.signs_in
