"""Retries for httpx: `httpx.Client(transport=RetryTransport(catalog))`, and `AsyncClient` alike."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any
# Pyright then takes this module for the library of the same name.
# pyright: reportMissingImports=false, reportMissingModuleSource=false, reportInvalidTypeForm=false
# pyright: reportAttributeAccessIssue=false, reportGeneralTypeIssues=false

from httpx import AsyncBaseTransport, BaseTransport, Request, Response

from .transport import Retrying


class RetryTransport(
    Retrying[Request, Response, BaseTransport | AsyncBaseTransport], BaseTransport, AsyncBaseTransport
):
    """Adds idempotency keys, and retries as the catalog says. `transport` sends each attempt."""
