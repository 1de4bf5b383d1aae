"""Fetching a published catalog, within limits of time and size."""

import asyncio

import httpx

from faultbook.common.findings import UserError
from faultbook.recordings.response import harmless_url

_HINT = "a site serves its catalog at `base_uri` + `catalog.json`"


def download(url: str, max_bytes: int, silence_seconds: float, total_seconds: float) -> tuple[str, bytes]:
    """Fetch a catalog. Return its URL without the credentials and the query, and its content."""
    url += "catalog.json" if url.endswith("/") and "?" not in url else ""
    shown = harmless_url(url) or "the URL"

    async def fetch() -> bytes:
        content = bytearray()
        async with (
            asyncio.timeout(total_seconds),  # httpx limits only the silence between two reads.
            httpx.AsyncClient(timeout=silence_seconds, follow_redirects=True) as client,
            client.stream("GET", url, headers={"Accept": "application/json"}) as response,
        ):
            if not response.is_success:
                raise UserError(f"{shown} answered with status {response.status_code}", _HINT)
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > max_bytes:
                    raise UserError(f"{shown} is larger than the limit of {max_bytes // 1024**2} MiB", _HINT)
        return bytes(content)

    try:
        return shown, asyncio.run(fetch())
    except (TimeoutError, httpx.TimeoutException):
        raise UserError(f"{shown} did not answer in time", "try again, or compare with a git ref") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError, ExceptionGroup):
        raise UserError(f"{shown} is not a valid URL", _HINT) from None
    except (httpx.HTTPError, ImportError) as error:  # A SOCKS proxy needs another package.
        raise UserError(
            f"{shown} could not be fetched: {str(error) or type(error).__name__}", _HINT
        ) from None
