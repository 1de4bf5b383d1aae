"""Reading a `catalog.json` back into the model."""

import orjson

from faultbook.common.findings import UserError
from faultbook.registry import schemas
from faultbook.registry.fields import load_record
from faultbook.registry.model import Registry
from faultbook.runtime.core.contract import FORMAT

MAX_DOWNLOAD_BYTES = 256 * 1024**2  # This is enough for some 100,000 entries.


def read_catalog(content: bytes, source: str, *, internal: bool = False) -> Registry:
    """Return the model that a catalog was made from, or raise UserError.

    `source` names the file in errors. Internal entries are left out unless `internal` is given.
    """
    try:
        record = orjson.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{source} is not a Faultbook catalog: it is not JSON ({error})") from None
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{source} is a catalog of format {version}, and this Faultbook reads up to {FORMAT}",
            hint="upgrade Faultbook",
        )
    for fault in schemas.validator("catalog").iter_errors(record):
        place = "/".join(map(str, fault.instance_path))
        raise UserError(
            f"{source} is not a Faultbook catalog: `{place or 'the top level'}` is malformed",
            hint="write one with `faultbook export catalog`",
        )
    registry: Registry = load_record(Registry, record)
    if internal or not any(entry.internal for entry in registry.entries.values()):
        return registry
    from faultbook.registry.public import public_registry  # It imports the YAML reader, which loads slowly.

    return public_registry(registry)
