"""Starlette's routing, made to tell a caller without a token nothing about which routes there are."""

from collections.abc import Collection

from starlette.routing import Match, Route, Router
from starlette.types import ASGIApp, Scope


class AppRoute(Route):
    """A route to an ASGI application, for exactly the `methods` named, or for all."""

    def __init__(self, path: str, app: ASGIApp, methods: Collection[str] = ()) -> None:
        super().__init__(path, app)
        # `Route` would treat a plain function as a request handler, not an ASGI app, and would add HEAD to GET.
        self.app, self.methods = app, set(methods)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """A wrong method counts as no match. Otherwise the router would answer 405 before the token is checked."""
        match, child_scope = super().matches(scope)
        return (match, child_scope) if match is Match.FULL else (Match.NONE, {})


def router(*routes: AppRoute, otherwise: ASGIApp) -> ASGIApp:
    return Router(routes, redirect_slashes=False, default=otherwise)
