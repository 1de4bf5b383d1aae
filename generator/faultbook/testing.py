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
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.check import load_sound_registry
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.model import Registry
from faultbook.runtime.client.responses import read_response, request_of

__all__ = ["verify_response"]


def verify_response(
    response: object,
    registry: str | os.PathLike[str] | None = None,
    *,
    group: str | None = None,
    internal: bool = False,
    strict: bool = False,
) -> list[Finding]:
    """Raise AssertionError if a response of httpx, requests, Starlette, Flask or Django has drifted.

    `registry` is a project's folder or a catalog's file; by default, the project that holds the working
    directory. `group` names the API, and `internal` includes internal entries. The warnings are
    returned or, with `strict`, fail too. A success without an error in it passes.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    source = Path(registry).resolve() if registry else _nearest_project()
    verification = Verification(_conformance(source, group, internal))
    verification.add([_recorded(response)])
    findings = sorted(verification.findings())
    if fails(findings, strict=strict):
        lines = ["the response does not match the registry"]
        for finding in findings:
            lines += [f"{finding.severity}[{finding.rule}]: {finding.message}", f"  help: {finding.hint}"]
        raise AssertionError(printable("\n".join(lines)))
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
    """Return the nearest folder at or above the working directory that has a registry."""
    here = Path.cwd()
    return next(
        (folder for folder in (here, *here.parents) if any(folder.glob(f"{FOLDER}/registry.y*ml"))), here
    )


@cache
def _conformance(source: Path, group: str | None, internal: bool) -> Conformance:
    return Conformance(_load(source, internal), group)


@cache
def _load(source: Path, internal: bool) -> Registry:
    """Read the registry of a project's folder, or of a catalog's file."""
    if not source.is_dir():
        return read_catalog(source.read_bytes(), str(source), internal=internal)
    try:
        return load_sound_registry(source, internal=internal).registry
    except FindingsError as stopped:
        raise UserError(f"the registry in {source} has errors\n{as_text(stopped.findings)}") from None
