"""Where spans go, by the standard `OTEL_*` variables. The SDK is imported only if those ask for it."""

import logging
import os
import sys
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING

from bridge import __version__
from bridge.base.log import log

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SpanExporter

_INSTALL = "uv tool install --compile-bytecode '.[traces]'"
_OTLP = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
_LAST_EXPORT = 3.0


def wanted(environment: Mapping[str, str]) -> list[str]:
    """The exporters, by the names that their packages register. No address is assumed unless one is named."""

    def given(*names: str) -> str:
        return next(filter(None, (environment.get(f"OTEL_{name}", "").strip().lower() for name in names)), "")

    if given("SDK_DISABLED") == "true":
        return []
    implied = "otlp" if given("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT") else ""
    protocol = given("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL") or "http/protobuf"
    names = dict.fromkeys(name.strip() for name in (given("TRACES_EXPORTER") or implied).split(","))
    return [_OTLP.get(protocol, protocol) if name == "otlp" else name for name in names if name not in ("", "none")]


def start(names: list[str]) -> "TracerProvider | None":
    """Starts exporting. A failure is only logged, since a host may pass on variables meant for itself."""
    try:
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        log.warning("traces are off", reason=f"OTEL_* asks for them. In tabbridge's folder, run: {_INSTALL}")
        return None
    logging.getLogger("opentelemetry.util.re").addFilter(_without_the_header)
    ours = Resource.create({"service.name": "tabbridge", "service.version": __version__})
    try:
        # The provider is not made global, or the MCP SDK would add its own spans, which quote errors.
        provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()), shutdown_on_exit=False)
        for exporter in [_exporter(name) for name in names]:
            provider.add_span_processor(BatchSpanProcessor(exporter))
    except (ValueError, OSError, RuntimeError) as error:
        log.warning("traces are off", reason=str(error))
        return None
    return provider


def stop(provider: "TracerProvider") -> None:
    """Sends what is left. The SDK would keep trying a dead collector for longer than a host waits for our exit."""
    last = threading.Thread(target=provider.shutdown, name="traces", daemon=True)
    last.start()
    last.join(_LAST_EXPORT)
    if last.is_alive():
        log.warning("the last spans were not exported")


def keep_to_trace_context() -> None:
    """Unsets OTEL_PROPAGATORS, which we do not use: the MCP SDK fails to import if it names a missing one."""
    os.environ.pop("OTEL_PROPAGATORS", None)


def _exporter(name: str) -> "SpanExporter":
    from importlib.metadata import entry_points

    found = next(iter(entry_points(group="opentelemetry_traces_exporter", name=name)), None)
    if found is None:
        raise ValueError(
            f"the exporter {name} is not installed. Install its package, or use OTEL_TRACES_EXPORTER=otlp with "
            "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, which the extra [traces] has"
        )
    # Standard output may be the host's.
    exporter: SpanExporter = found.load()(**({"out": sys.stderr} if name == "console" else {}))
    return exporter


def _without_the_header(record: logging.LogRecord) -> bool:
    record.msg, record.args = "a header in OTEL_EXPORTER_OTLP_HEADERS is not NAME=VALUE, and is left out", ()
    return True
