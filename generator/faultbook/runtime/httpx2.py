"""Retries for httpx2: `httpx2.Client(transport=RetryTransport(catalog))`, and `AsyncClient` alike."""

from httpx2 import AsyncBaseTransport, BaseTransport, Request, Response

from .client.httpx_transport import Retrying


class RetryTransport(
    Retrying[Request, Response, BaseTransport | AsyncBaseTransport], BaseTransport, AsyncBaseTransport
):
    """Adds idempotency keys, and retries as the catalog says. `transport` sends each attempt."""
