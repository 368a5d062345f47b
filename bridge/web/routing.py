"""Starlette's routing, made to tell a caller without a token nothing about which routes there are."""

from collections.abc import Collection

from starlette.routing import Match, Route, Router
from starlette.types import ASGIApp, Scope


class AppRoute(Route):
    """A route to an ASGI application, for exactly the `methods` named, or for all."""

    def __init__(self, path: str, app: ASGIApp, methods: Collection[str] = ()) -> None:
        super().__init__(path, app)
        # `Route` takes any function for one from request to response, and lets HEAD in wherever GET is.
        self.app, self.methods = app, set(methods)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """Another method is no match, since the router's 405 for a partial one would come before authentication."""
        match, child_scope = super().matches(scope)
        return (match, child_scope) if match is Match.FULL else (Match.NONE, {})


def router(*routes: AppRoute, otherwise: ASGIApp) -> ASGIApp:
    return Router(routes, redirect_slashes=False, default=otherwise)
