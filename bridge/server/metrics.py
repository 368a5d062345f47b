"""Prometheus metrics. No label comes from a page or a client, so their number is fixed by the config."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from prometheus_client.registry import Collector
from starlette.responses import Response

from bridge.calls.call import CallChanged
from bridge.outcomes.types import Status
from bridge.runtime.hub import Hub
from bridge.runtime.refused_tokens import Reason
from bridge.workspace.alerts import Kind
from bridge.workspace.events import Event, Restarted

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_NOBODYS = ("missing", "invalid", "subject", "console")


class Metrics:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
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
        Gauge("tabbridge_reload_failed", "1 while the settings' files are not taken", registry=registry).set_function(
            lambda: hub.reload_failed
        )
        for outcome in get_args(Status):
            self._calls.labels(outcome)
        for what in ("tab", "browser"):
            self._restarts.labels(what)
        hub.observers.append(self._observe)

    def response(self, principal: str | None) -> Response:
        """A principal learns nothing of another. None is an operator."""
        names = [name for name in self._hub.bridges if principal in (None, name)]
        text = generate_latest(self._registry) + generate_latest(_ByPrincipal(self._hub, names))
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    def _observe(self, event: Event) -> None:
        if isinstance(event, CallChanged) and event.call.result:
            self._calls.labels(event.call.result.status).inc()
            self._seconds.observe(event.call.record.duration)
        elif isinstance(event, Restarted):
            self._restarts.labels(event.what).inc()


@dataclass
class _ByPrincipal(Collector):
    """Read at each scrape, since principals come and go. A series is there from 0, or its first rise would not show."""

    hub: Hub
    names: list[str]

    def collect(self) -> Iterator[Metric]:
        alerts, refusals = self.hub.alerts, self.hub.refusals
        standing = collections.Counter((alert.principal, alert.kind) for alert in alerts.active)
        begun = CounterMetricFamily("tabbridge_alerts", "Times that a person was needed", labels=["principal", "kind"])
        active = GaugeMetricFamily("tabbridge_alerts_active", "What needs a person now", labels=["principal", "kind"])
        refused = CounterMetricFamily("tabbridge_tokens_refused", "Refused tokens", labels=["principal", "reason"])
        sent = CounterMetricFamily("tabbridge_notifications", "Messages, once for each receiver", labels=["outcome"])
        for key in ((name, kind) for name in self.names for kind in get_args(Kind)):
            begun.add_metric(key, alerts.counts[key])
            active.add_metric(key, standing[key])
        for key in ((name, reason) for name in ("", *self.names) for reason in get_args(Reason)):
            if not key[0] or key[1] not in _NOBODYS or refusals.counts[key]:
                refused.add_metric(key, refusals.counts[key])
        for outcome, count in alerts.notifications.items():
            sent.add_metric([outcome], count)
        yield from (begun, active, refused, sent)
