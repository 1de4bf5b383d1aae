"""Answering with a file of the site. Each answer is one version of it, even while a build replaces it."""

import errno
import hashlib
import mimetypes
import os
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse

from faultbook.registry.addresses import is_public
from faultbook.registry.loader.guides import HOST_FILES

_CHUNK_BYTES = 256 * 1024
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL)
_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's varies


def open_file(folder: str, path: str) -> BinaryIO | None:
    # A disk may ignore letter case, and Windows a closing dot or space.
    if not is_public(path) or path.casefold().rstrip(". ") in HOST_FILES:
        return None
    try:
        return open(f"{folder}/{path}", "rb", buffering=0)
    except OSError as error:
        # Windows says "permission denied" of a folder.
        if error.errno not in _ABSENT and not os.path.isdir(f"{folder}/{path}"):
            raise
    return None


def read_file(folder: str, path: str) -> bytes | None:
    if (file := open_file(folder, path)) is None:
        return None
    with file:
        return file.read()


def file_response(request: Request, file: BinaryIO, headers: Mapping[str, str]) -> Response:
    """Closes `file`."""
    media_type, encoding = _TYPES.guess_type(file.name)
    media_type = "application/gzip" if encoding == "gzip" else media_type or "application/octet-stream"
    status = os.fstat(file.fileno())
    if status.st_size <= _CHUNK_BYTES and "range" not in request.headers:
        with file:
            return content_response(request, file.read(), media_type, headers)
    headers = {**headers, "etag": f'"{status.st_mtime_ns:x}-{status.st_size:x}"'}
    if _is_current(request, headers["etag"]):
        file.close()
        return Response(status_code=304, headers=headers)
    if "range" in request.headers or request.method == "HEAD":
        file.close()
        return FileResponse(file.name, headers=headers, media_type=media_type, stat_result=status)
    # Not FileResponse, which opens the path again and may then find another build's file.
    return StreamingResponse(
        _chunks(file), 200, {**headers, "content-length": str(status.st_size)}, media_type
    )


def content_response(
    request: Request, content: bytes, media_type: str, headers: Mapping[str, str]
) -> Response:
    # From the content, so that a rebuild which changes nothing leaves caches valid.
    headers = {**headers, "etag": f'"{hashlib.sha1(content, usedforsecurity=False).hexdigest()}"'}
    if _is_current(request, headers["etag"]):
        return Response(status_code=304, headers=headers)
    return Response(content, 200, headers, media_type)


def field(request: Request, name: str) -> str:
    """A list-valued header, which may come on several lines."""
    return ",".join(request.headers.getlist(name))


def _is_current(request: Request, etag: str) -> bool:
    held = {tag.strip().removeprefix("W/") for tag in field(request, "if-none-match").split(",")}
    return etag in held or "*" in held


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
