"""`export catalog`: `catalog.json`, byte for byte as the site publishes it."""

from faultbook.exports import Job
from faultbook.exports.output import FileExport
from faultbook.registry.catalog import catalog_bytes

# A catalog has no room for a note on where it came from, so it is recognised by its fields.
_SIGNATURE = (rb'\A\s*\{\s*"async_errors":', rb'"base_uri":', rb'"format":\s*[0-9]', rb'"problems":')


def render(job: Job) -> FileExport:
    return FileExport(catalog_bytes(job.load_project().registry), _SIGNATURE)
