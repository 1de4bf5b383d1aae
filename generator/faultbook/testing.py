"""`faultbook verify` as one call, for a team's own tests."""

import os
from functools import cache
from pathlib import Path

from faultbook.common.findings import Finding, FindingsError, UserError, fails
from faultbook.common.report import as_text, printable
from faultbook.gates.verify.conformance import Conformance
from faultbook.gates.verify.verification import Verification
from faultbook.recordings.response import (
    RecordedResponse,
    harmless_headers,
    harmless_url,
    method_name,
    parsed_body,
)
from faultbook.registry.catalog import read_catalog
from faultbook.registry.check import with_sound_registry
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.model import Registry
from faultbook.runtime.client.responses import read_response, request_of

__all__ = ["verify_response"]


def verify_response(
    response: object,
    registry: str | os.PathLike[str] | None = None,
    *,
    group: str | None = None,
    strict: bool = False,
) -> list[Finding]:
    """Raise AssertionError if a response of httpx, requests, Starlette, Flask or Django has drifted.

    `registry` is a project's folder or a catalog's file; by default, the project that holds the working
    directory. `group` names the API. Returns the warnings, which fail too when `strict`. A success without
    an error in it passes.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    source = Path(registry).resolve() if registry else _nearest_project()
    verification = Verification(_conformance(source, group))
    verification.add([_recorded(response)])
    findings = sorted(verification.findings())
    if fails(findings, strict=strict):
        lines = (f"{each.severity}[{each.rule}]: {each.message}\n  help: {each.hint}" for each in findings)
        raise AssertionError(printable("the response does not match the registry\n" + "\n".join(lines)))
    return findings


def _recorded(response: object) -> RecordedResponse:
    status, headers, body, url = read_response(response)
    method = method_name(getattr(request_of(response), "method", None))
    return RecordedResponse(
        "<response>",
        1,
        parsed_body(body),
        status=status,
        headers=harmless_headers(headers.items()),
        url=harmless_url(url),
        method=method,
        has_body=method != "HEAD",
    )


def _nearest_project() -> Path:
    here = Path.cwd()
    return next(
        (folder for folder in (here, *here.parents) if any(folder.glob(f"{FOLDER}/registry.y*ml"))), here
    )


@cache
def _conformance(source: Path, group: str | None) -> Conformance:
    return Conformance(_load(source), group)


@cache
def _load(source: Path) -> Registry:
    if not source.is_dir():
        return read_catalog(source.read_bytes(), str(source))
    try:
        return with_sound_registry(source).registry
    except FindingsError as stopped:
        raise UserError(f"the registry in {source} has errors\n{as_text(stopped.findings)}") from None
