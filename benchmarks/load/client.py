"""A bare HTTP client. It shares the machine with the server, so it has to cost little."""

import asyncio
import json
import time
from collections.abc import Sequence
from urllib.parse import urlsplit


def write_request(path: str, headers: str, body: object = None) -> bytes:
    content = b"" if body is None else json.dumps(body).encode()
    head = (
        f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content


def play(url: str, scripts: Sequence[Sequence[bytes]]) -> tuple[float, list[bytes]]:
    """Send each script on a connection of its own. Return the seconds, and each one's last body."""

    async def play_all() -> tuple[float, list[bytes]]:
        address = urlsplit(url)
        lines = [await asyncio.open_connection(address.hostname, address.port) for _ in scripts]
        began = time.perf_counter()
        bodies = await asyncio.gather(
            *(_play_one(*line, script) for line, script in zip(lines, scripts, strict=True))
        )
        return time.perf_counter() - began, bodies

    return asyncio.run(play_all())


async def _play_one(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, script: Sequence[bytes]
) -> bytes:
    body = b""
    for request in script:
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        if b"content-length:" in head:
            body = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        else:
            body = await _read_chunks(reader)
        if not head.startswith((b"http/1.1 2", b"http/1.1 422")):
            raise RuntimeError(f"{request[:500]!r} got {head[:12]!r} {body[:500]!r}")
    writer.close()
    return body


async def _read_chunks(reader: asyncio.StreamReader) -> bytes:
    chunks = []
    while size := int(await reader.readline(), 16):
        chunks.append((await reader.readexactly(size + 2))[:-2])
    await reader.readline()
    return b"".join(chunks)
