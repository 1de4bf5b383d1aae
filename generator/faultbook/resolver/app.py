"""The resolver: a built site over HTTP, with content negotiation at each type URI."""

import hashlib
import mimetypes
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response

from faultbook.common.suggest import nearest
from faultbook.registry.addresses import FORWARDING_MARK, is_public
from faultbook.registry.loader.guides import HOST_FILES
from faultbook.resolver.accept import preferred_format
from faultbook.resolver.publication import EVENTS_PATH, Publication, Reloader
from faultbook.runtime.core.statuses import phrase
from faultbook.runtime.languages import preferred_locale

_METHODS = "GET, HEAD, OPTIONS"
_CORS = {"access-control-allow-origin": "*", "access-control-expose-headers": "ETag, Content-Language"}
_PREFLIGHT = {"access-control-allow-methods": _METHODS, "access-control-allow-headers": "*", **_CORS}
_MEDIA_TYPES = mimetypes.MimeTypes()  # This is Python's own table. The system's differs between machines.
_LARGE_FILE_BYTES = 32 * 1024**2
_HEAD = re.compile(rb"<head\b[^>]*>", re.IGNORECASE)


class Resolver:
    """Answers requests from a built site's folder. With `live`, each page reloads itself after a build."""

    def __init__(self, folder: str, publication: Publication, *, live: bool) -> None:
        self._folder = folder
        self._site = publication
        self._reloader = Reloader(publication) if live else None

    def publish(self, publication: Publication) -> None:
        """Take up the result of a new build."""
        self._site = publication
        if self._reloader:
            self._reloader.announce(publication)

    async def answer(self, request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(status_code=204, headers={"allow": _METHODS, **_PREFLIGHT})
        if request.method not in ("GET", "HEAD"):
            return _problem(405, {"allow": _METHODS})
        if self._reloader and request.scope["path"] == EVENTS_PATH:
            return self._reloader.events()
        response = self._route(request, request.scope["path"])
        response.headers.update({"cache-control": "no-cache", "x-content-type-options": "nosniff"})
        return response

    def _route(self, request: Request, whole_path: str) -> Response:
        """Answer with the first of these that exists: an entry, a file, a folder, or the 404 page."""
        addresses = self._site.addresses
        root = unquote(addresses.root_path)
        if not whole_path.startswith(root):
            is_above_site = whole_path in ("/", root[:-1])
            return _redirect(request, root) if is_above_site else self._not_found(request, whole_path, None)
        path = whole_path.removeprefix(root)
        first_step, _, rest = path.partition("/")
        url_locale = first_step if first_step in addresses.locales[1:] else None
        local = rest if url_locale else path
        return (
            self._at_entry(request, local, url_locale)
            or self._at_custom_type(request, path)
            or self._file(request, path, url_locale or addresses.locales[0])
            or self._into_folder(request, root, path)
            or self._not_found(request, local, url_locale)
        )

    def _at_entry(self, request: Request, path: str, url_locale: str | None) -> Response | None:
        """Answer at an entry's type URI or page.

        `url_locale` is the locale that the URL starts with, if any.
        """
        addresses = self._site.addresses
        key = path.removeprefix(addresses.disk_folder).removesuffix("/")
        if key not in self._site.keys or not path.startswith(addresses.disk_folder):
            return None
        if path.endswith("/"):  # This is a page's own address, which the language switch leads to.
            return self._entry(request, key, url_locale or addresses.locales[0], in_place=True)
        return self._entry(request, key, url_locale, in_place=False)

    def _at_custom_type(self, request: Request, path: str) -> Response | None:
        """Answer at a URI that an entry sets with `type`, unless a guide has that address."""
        bare = path.removesuffix("/")
        if (key := self._site.keys_by_type_path.get(bare)) is None:
            return None
        page = self._read(bare) or self._read(f"{bare}/index.html")
        if page and FORWARDING_MARK.encode() not in page:
            return None  # A guide has this address.
        return self._entry(request, key, None, in_place=False)

    def _entry(self, request: Request, key: str, locale: str | None, *, in_place: bool) -> Response | None:
        """Answer with an entry's page or JSON. `in_place` is false where the URL is not the page's own."""
        addresses = self._site.addresses
        headers = {"vary": "Accept" if locale else "Accept, Accept-Language"}
        wanted = preferred_format(_header(request, "accept"))
        if wanted is None:
            return _problem(406, headers)
        if wanted == "json":
            headers["content-language"] = ", ".join(addresses.locales)  # The JSON has every locale.
            headers["content-location"] = (
                f"{quote(unquote(addresses.root_path + addresses.folder))}{key}.json"
            )
            return self._download(request, f"{addresses.disk_folder}{key}.json", headers | _CORS)
        locale = locale or self._locale_for(request)
        path = unquote(addresses.page_path(key, locale))
        if (page := self._read(path + "index.html")) is None:
            return None
        if not in_place:
            headers["content-location"] = quote(unquote(addresses.root_path) + path)
            page = _with_own_address(page, headers["content-location"])
        return _cacheable(
            request, self._with_reloader(page), "text/html", headers | {"content-language": locale}
        )

    def _file(self, request: Request, path: str, locale: str) -> Response | None:
        if path == "" or path.endswith("/"):
            path += "index.html"
        if not path.endswith(".html"):
            return self._download(request, path, _CORS if path.endswith(".json") else {})
        if (page := self._read(path)) is None:
            return None
        return _cacheable(request, self._with_reloader(page), "text/html", {"content-language": locale})

    def _into_folder(self, request: Request, root: str, path: str) -> Response | None:
        return _redirect(request, f"{root}{path}/") if self._find(f"{path}/index.html") else None

    def _not_found(self, request: Request, path: str, url_locale: str | None) -> Response:
        """Answer 404 with the site's page or, for a client that wants JSON, with the nearest entries."""
        addresses = self._site.addresses
        locale = url_locale or self._locale_for(request)
        headers = {"vary": "Accept" if url_locale else "Accept, Accept-Language", "content-language": locale}
        if (
            preferred_format(_header(request, "accept"), "json" if path.endswith(".json") else "html")
            != "json"
        ):
            page = self._read(addresses.prefix(locale) + "404.html") or phrase(404).encode()
            return Response(self._with_reloader(page), 404, headers, "text/html")
        typed = path.removeprefix(addresses.disk_folder).removesuffix("/").removesuffix(".json")
        name = typed.rpartition("/")[2]  # The group may be missing, or wrong.
        namesakes = sorted(key for key in self._site.keys if key.rpartition("/")[2] == name)
        near = [
            addresses.site_url + addresses.folder + key
            for key in namesakes or nearest(typed, self._site.keys)
        ]
        return _problem(404, headers, detail=self._site.not_found[locale], suggestions=near)

    def _locale_for(self, request: Request) -> str:
        """Choose the locale by `Accept-Language`."""
        locales = self._site.addresses.locales
        return preferred_locale(_header(request, "accept-language"), locales) or locales[0]

    def _find(self, path: str) -> Path | None:
        """Return the site's file at a path, unless it is hidden, or is a host's configuration."""
        # A disk may ignore letter case, and Windows ignores a closing dot or space.
        is_served = is_public(path) and path.casefold().rstrip(". ") not in HOST_FILES
        return Path(self._folder, path) if is_served and os.path.isfile(f"{self._folder}/{path}") else None

    def _read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError):  # A build may have just removed it.
            return file.read_bytes() if (file := self._find(path)) else None
        return None

    def _download(self, request: Request, path: str, headers: Mapping[str, str]) -> Response | None:
        """Answer with a file that is no page.

        A small one is read at once, so that a build which replaces it cannot mix two versions in one answer.
        """
        media_type, encoding = _MEDIA_TYPES.guess_type(path)
        media_type = "application/gzip" if encoding == "gzip" else media_type or "application/octet-stream"
        if (file := self._find(path)) and (
            "range" in request.headers or file.stat().st_size > _LARGE_FILE_BYTES
        ):
            return FileResponse(file, headers=headers, media_type=media_type)
        return (
            None
            if (content := self._read(path)) is None
            else _cacheable(request, content, media_type, headers)
        )

    def _with_reloader(self, page: bytes) -> bytes:
        return self._reloader.add_to(page) if self._reloader else page


def _with_own_address(page: bytes, address: str) -> bytes:
    """Prepare a page to be served at another URL than `address`, which is its own and percent-encoded.

    `<base>` makes its relative links work. The theme's scripts read `location` instead, so that is changed
    too.
    """
    fix = (
        f'<base href="{address}">'
        f'<script>history.replaceState(null,"","{address}"+location.search+location.hash);'
        'document.querySelector("base").remove()</script>'
    )
    return _HEAD.sub(lambda head: head[0] + fix.encode(), page, count=1)


def _cacheable(request: Request, content: bytes, media_type: str, headers: Mapping[str, str]) -> Response:
    """Answer with `content`, or with 304 if the client has it.

    The ETag comes from the content, so a rebuild that changes nothing leaves caches valid.
    """
    etag = f'"{hashlib.sha1(content, usedforsecurity=False).hexdigest()}"'
    held = {tag.strip().removeprefix("W/") for tag in _header(request, "if-none-match").split(",")}
    if etag in held or "*" in held:
        return Response(status_code=304, headers={**headers, "etag": etag})
    return Response(content, 200, {**headers, "etag": etag}, media_type)


def _header(request: Request, name: str) -> str:
    """Return a header whose value is a list, which may come on several lines."""
    return ",".join(request.headers.getlist(name))


def _redirect(request: Request, path: str) -> Response:
    query = request.scope["query_string"].decode("latin-1")
    # It is not permanent, or a browser would remember it for the next project on this port.
    return RedirectResponse(quote(path) + (f"?{query}" if query else ""), 302)


def _problem(status: int, headers: Mapping[str, str], **members: object) -> Response:
    body = {"type": "about:blank", "title": phrase(status), "status": status, **members}
    return JSONResponse(body, status, {**headers, **_CORS}, "application/problem+json")
