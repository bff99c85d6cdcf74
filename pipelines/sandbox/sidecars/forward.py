"""Runs in a container: lead connections from one place to another, until a line or the end of the input arrives.

Each argument is FROM=TO. A place is a port of localhost, or the path of a Unix socket.
"""

import asyncio
import sys
from contextlib import suppress
from functools import partial


async def copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()
    with suppress(OSError):
        sink.write_eof()


async def relay(to: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        opening = asyncio.open_connection("127.0.0.1", int(to)) if to.isdigit() else asyncio.open_unix_connection(to)
        far_reader, far_writer = await opening
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))
        far_writer.close()
    writer.close()


async def listen(place: str, to: str) -> asyncio.Server:
    if place.isdigit():
        return await asyncio.start_server(partial(relay, to), port=int(place))
    return await asyncio.start_unix_server(partial(relay, to), place)


async def main() -> None:
    servers = [await listen(*pair.split("=")) for pair in sys.argv[1:]]
    print("listening", flush=True)
    await asyncio.to_thread(sys.stdin.readline)
    for server in servers:
        server.close()


if __name__ == "__main__":
    asyncio.run(main())
