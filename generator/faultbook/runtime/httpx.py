"""This adapter gives httpx idempotency keys and retries."""

from httpx import AsyncBaseTransport, BaseTransport, Request, Response

from .client.httpx_transport import BaseRetryTransport


class RetryTransport(
    BaseRetryTransport[Request, Response, BaseTransport | AsyncBaseTransport],
    BaseTransport,
    AsyncBaseTransport,
):
    """This transport adds idempotency keys, and retries as the catalog says. It serves `AsyncClient` too.

    >>> with httpx.Client(transport=RetryTransport(catalog)) as client:
    ...     client.post(api_url, json={"video": "clip.mp4"}).status_code
    200
    """
