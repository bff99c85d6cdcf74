"""Runs in a container: lead ports of localhost to other ports. Each argument is OUTER:INNER."""

import asyncio
import sys
from contextlib import suppress
from functools import partial


async def copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()
        sink.write_eof()


async def relay(port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))
        inner_writer.close()
    writer.close()


async def main() -> None:
    pairs = [pair.split(":") for pair in sys.argv[1:]]
    servers = [await asyncio.start_server(partial(relay, int(inner)), port=int(outer)) for outer, inner in pairs]
    await asyncio.gather(*(server.serve_forever() for server in servers))


if __name__ == "__main__":
    asyncio.run(main())
