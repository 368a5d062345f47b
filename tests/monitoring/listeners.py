"""Who hears from a bridge, on the test site: a webhook for Apprise, and an OTLP/HTTP collector."""

import json

import anyio
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Inbox:
    def __init__(self, site):
        self.site, self.items, self.raw = site, [], b""
        self.address = site.page(self._receive).replace(site.url, site.other)

    async def until(self, holds):
        """The items for which it holds, once there is one."""

        def found():
            return [item for item in self.items if holds(item)]

        assert await anyio.to_thread.run_sync(self.site.wait, found, 60), f"not among {self.items}"
        return found()

    def _receive(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        self.raw += body
        self.items += self.decode(body)
        self.site.record("received")
        request.reply()


class Webhook(Inbox):
    @property
    def url(self):
        return self.address.replace("http", "json", 1)

    def decode(self, body):
        return [json.loads(body)]

    async def told(self, title, words=""):
        return await self.until(lambda item: title in item["title"] and words in item["message"])


class Collector(Inbox):
    def decode(self, body):
        batches = ExportTraceServiceRequest.FromString(body).resource_spans
        self.resource = attributes(batches[0].resource)
        return [span for batch in batches for scope in batch.scope_spans for span in scope.spans]

    async def spans_of(self, result):
        """The call's own span, and those inside it in order."""

        def belongs(span):
            return attributes(span)["tabbridge.call.id"] == result.meta["tabbridge/callId"]

        [whole] = await self.until(lambda span: belongs(span) and span.name.startswith("tools/call"))
        parts = [span for span in self.items if belongs(span) and span is not whole]
        return whole, sorted(parts, key=lambda span: span.start_time_unix_nano)


def attributes(holder):
    return {each.key: each.value.string_value for each in holder.attributes}


def stuck_url(site, secret):
    """A receiver that takes the request and does not answer, and that Apprise is told to wait for."""
    return f"json://user:{secret}@127.0.0.1:{site.port}/gate/{secret}?rto=100"
