"""What a network or a clock can do to the operator's page."""

from contextlib import suppress
from urllib.parse import urlsplit

import anyio


class Proxy:
    """Between the operator's browser and the console."""

    def __init__(self, console, listener):
        self.target, self._to = console.url, urlsplit(console.url)
        self._listener, self._connections = listener, set()
        self.is_cut, self.is_silent, self.passes_sockets = False, False, True
        self.cuts_after = b""
        """The start of a request that is passed on, and whose reply is lost with everything else."""
        console.url = f"http://127.0.0.1:{listener.extra(anyio.abc.SocketAttribute.local_port)}/"

    def cut(self):
        self.is_cut, self.cuts_after = True, b""
        for scope in self._connections:
            scope.cancel()

    def mend(self):
        self.is_cut = False

    async def serve(self):
        await self._listener.serve(self._relay)

    async def _relay(self, browser):
        async with browser, await anyio.connect_tcp(self._to.hostname, self._to.port) as bridge:
            request = bytearray()

            async def pump(source, sink):
                with suppress(anyio.EndOfStream, anyio.BrokenResourceError):
                    while not self.is_cut:
                        data = await source.receive()
                        if source is bridge and self.cuts_after and self.cuts_after in request:
                            return self.cut()
                        if self.is_silent:
                            continue
                        if source is browser:
                            request.extend(data)
                        await sink.send(data if self.passes_sockets else data.replace(b"Upgrade: ", b"Dropped: "))
                return both.cancel_scope.cancel()

            async with anyio.create_task_group() as both:
                self._connections.add(both.cancel_scope)
                both.start_soon(pump, browser, bridge)
                both.start_soon(pump, bridge, browser)


async def stop_the_clock(page):
    await page.clock.install(time=0)
    await page.clock.pause_at(3600)
