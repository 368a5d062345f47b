"""Prometheus metrics. No label comes from a page or a client, so their number is fixed by the config."""

from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from starlette.responses import Response

from bridge.core.outcomes import Status
from bridge.service.events import CallChanged, Event, Restarted
from bridge.service.hub import Hub

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self, hub: Hub) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter("tabbridge_calls", "Calls that have ended", ["outcome"], registry=registry)
        self._seconds = Histogram("tabbridge_call_seconds", "How long calls took", buckets=_BUCKETS, registry=registry)
        self._restarts = Counter("tabbridge_restarts", "Tabs and browsers reopened", ["what"], registry=registry)
        Gauge("tabbridge_contexts", "Open browser contexts", registry=registry).set_function(lambda: hub.contexts.count)
        if hub.stands_by:
            Gauge("tabbridge_browsers", "Browsers that answer", registry=registry).set_function(
                lambda: len(hub.browsers.answering)
            )
        Gauge("tabbridge_calls_in_flight", "Calls under way", registry=registry).set_function(
            lambda: sum(not call.result for bridge in hub.bridges.values() for call in bridge.calls.values())
        )
        for outcome in get_args(Status):
            self._calls.labels(outcome)
        for what in ("tab", "browser"):
            self._restarts.labels(what)
        hub.observers.append(self._observe)

    def response(self) -> Response:
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)

    def _observe(self, event: Event) -> None:
        if isinstance(event, CallChanged) and event.call.result:
            self._calls.labels(event.call.result.status).inc()
            self._seconds.observe(event.call.duration)
        elif isinstance(event, Restarted):
            self._restarts.labels(event.what).inc()
