"""The HTTP answers of a standby server, while the active server still holds the profiles."""

from starlette.responses import PlainTextResponse

from bridge.web.guard import refusal
from bridge.web.routing import AppRoute, router

APP = router(
    *(AppRoute(f"/healthz{end}", PlainTextResponse("ok")) for end in ("", "/")),
    *(AppRoute(f"/readyz{end}", PlainTextResponse("not ready", 503)) for end in ("", "/")),
    otherwise=refusal(503, "This bridge is a standby. It serves once the active one has ended.", {"Retry-After": "1"}),
)
