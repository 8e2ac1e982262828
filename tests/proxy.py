"""A loopback proxy for an S3 server that adds latency and faults, and counts what it serves."""

import asyncio
import re
import threading
from itertools import cycle

FAULT_REPLIES = {"throttle": (503, "SlowDown"), "error": (500, "InternalError")}


class Proxy:
    """With `faults`, the first request for each byte range of a recording meets the next one of them."""

    def __init__(self, upstream, *, delay=0.0, faults=()):
        self._port, self._delay, self._faults = int(upstream.rpartition(":")[2]), delay, cycle(faults)
        self._seen, self.injected, self.bytes_served = set(), [], 0

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(ready)], daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=512)
        self.endpoint = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        ready.set()
        await self._stop.wait()
        server.close()

    async def _connection(self, client_in, client):
        server_in, server = await asyncio.open_connection("127.0.0.1", self._port, limit=2**20)
        cut = asyncio.Event()
        replies = asyncio.create_task(self._replies(server_in, client, cut))
        try:
            while data := await client_in.read(2**20):
                fault = None
                if re.match(rb"(GET|HEAD|PUT|POST|DELETE) /", data):
                    await asyncio.sleep(self._delay)
                    fault = self._fault_for(data)
                if fault == "reset":
                    break
                if fault == "cut":
                    cut.set()
                if fault in FAULT_REPLIES:
                    body = f"<Error><Code>{FAULT_REPLIES[fault][1]}</Code></Error>"
                    client.write(
                        f"HTTP/1.1 {FAULT_REPLIES[fault][0]} X\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
                    )
                else:
                    server.write(data)
        except (ConnectionError, asyncio.CancelledError):
            pass
        finally:
            replies.cancel()
            client.transport.abort()
            server.transport.abort()

    def _fault_for(self, request):
        wanted = re.match(rb"GET (\S+\.edf) .*?\nRange: (\S+)", request, re.S | re.I)
        if wanted and wanted.groups() not in self._seen and (fault := next(self._faults, None)):
            self._seen.add(wanted.groups())
            self.injected.append(fault)
            return fault
        return None

    async def _replies(self, server_in, client, cut):
        try:
            while data := await server_in.read(2**20):
                self.bytes_served += len(data)
                client.write(data[:1000] if cut.is_set() else data)
                await client.drain()
                if cut.is_set():
                    break
        except ConnectionError:
            pass
        client.close()
