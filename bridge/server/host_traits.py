"""Which client a request comes from, and what that client is known to need."""

import re
from collections.abc import Hashable
from typing import Any

from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from bridge.base import values
from bridge.calls.request import Caller
from bridge.config.settings import Settings
from bridge.server import eliciting

Context = ServerRequestContext[Any]

SUBJECT = "tabbridge.subject"
"""The key of the ASGI scope that says whom the token was issued to."""
SESSION_HEADER = "mcp-session-id"
CONVERSATION_HEADER = "tabbridge-conversation"
"""What a 2026-07-28 client, which has no session, can name its conversation with."""

# In its Code tab, it goes by "local-agent-mode-" and the name of the server.
_CLAUDE_DESKTOP = re.compile(r"claude[- ](ai|desktop)|^local-agent-mode-", re.IGNORECASE)
_CLAUDE_DESKTOP_BYTES = 1_000_000
_TRACE_CHARACTERS = 512
_LINKS_SINCE = "2025-06-18"
_LISTS_ONCE = re.compile(rf"{_CLAUDE_DESKTOP.pattern}|codex|cursor", re.IGNORECASE)


def caller_of(ctx: Context, settings: Settings) -> Caller:
    hello, request = ctx.session.client_params, ctx.request
    client = values.shorten(hello.client_info.name, 100) if hello else "unknown"
    subject = request.scope.get(SUBJECT, "") if request else ""
    session = (request.headers.get(SESSION_HEADER) or request.query_params.get("session_id")) if request else "stdio"
    # Without a session, another client may look just the same.
    known = bool(session) and not (request and is_modern(ctx) and "session_id" not in request.query_params)
    key: Hashable = session if known else (subject, client, request and request.client and request.client.host)
    if request and not known and (named := request.headers.get(CONVERSATION_HEADER)):
        key, known = (subject, values.shorten(named, 200)), True
    limits = [
        settings.max_result_bytes or (_CLAUDE_DESKTOP_BYTES if _CLAUDE_DESKTOP.search(client) else None),
        settings.max_http_result_bytes if request else None,
    ]
    limit = min(filter(None, limits), default=None)
    # openai-agents goes by the Python SDK's default name.
    return Caller(
        client,
        key,
        eliciting.can_elicit(ctx),
        subject,
        limit,
        has_own_tab=settings.tab_per_session and request is not None,
        is_known=known,
        may_give_up=client == "mcp",
        reads_resources=True,
        knows_links=ctx.protocol_version >= _LINKS_SINCE,
        escapes=bool(request) and is_modern(ctx),
        traces=tuple(filter(None, map(_trace_context, (ctx.meta, request and request.headers)))),
    )


def _trace_context(carrier: Any) -> dict[str, str]:
    given = {name: carrier.get(name) for name in ("traceparent", "tracestate")} if carrier else {}
    return {name: text for name, text in given.items() if isinstance(text, str) and len(text) <= _TRACE_CHARACTERS}


def is_modern(ctx: Context) -> bool:
    return ctx.protocol_version in MODERN_PROTOCOL_VERSIONS


def invents_structure(caller: Caller) -> bool:
    """Gemini CLI 0.72 fills a missing `structuredContent` from JSON text, then fails the call if that is no object."""
    return caller.client == "gemini-cli-mcp-client"


def lists_once(caller: Caller) -> bool:
    """It ignores list_changed."""
    return bool(_LISTS_ONCE.search(caller.client))
