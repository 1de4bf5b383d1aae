"""The resolver: a built site over HTTP, with content negotiation at each type URI."""

import os
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from faultbook.common.suggest import nearest
from faultbook.registry.addresses import FORWARDING_MARK, is_public
from faultbook.resolver.accept import preferred_format
from faultbook.resolver.publication import EVENTS_PATH, Publication, Reloader
from faultbook.resolver.static import content_response, field, file_response, open_file, read_file
from faultbook.runtime.languages import preferred_locale
from faultbook.runtime.statuses import phrase

_METHODS = "GET, HEAD, OPTIONS"
_CORS = {"access-control-allow-origin": "*", "access-control-expose-headers": "ETag, Content-Language"}
_PREFLIGHT = {"access-control-allow-methods": _METHODS, "access-control-allow-headers": "*", **_CORS}
_HEAD = re.compile(rb"<head\b[^>]*>", re.IGNORECASE)


class Resolver:
    def __init__(self, folder: str, publication: Publication, *, live: bool) -> None:
        self._folder = folder
        self._site = publication
        self._reloader = Reloader(publication) if live else None

    def publish(self, publication: Publication) -> None:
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
        addresses = self._site.addresses
        root = unquote(addresses.root_path)
        if not whole_path.startswith(root):
            at_the_door = whole_path in ("/", root[:-1])
            return _redirect(request, root) if at_the_door else self._not_found(request, whole_path, None)
        path = whole_path.removeprefix(root)
        first_step, _, rest = path.partition("/")
        named = first_step if first_step in addresses.locales[1:] else None
        local = rest if named else path
        return (
            self._at_entry(request, local, named)
            or self._at_kept_uri(request, path)
            or self._file(request, path, named or addresses.locales[0])
            or self._into_folder(request, root, path)
            or self._not_found(request, local, named)
        )

    def _at_entry(self, request: Request, path: str, named: str | None) -> Response | None:
        addresses = self._site.addresses
        key = path.removeprefix(addresses.disk_folder).removesuffix("/")
        if key not in self._site.keys or not path.startswith(addresses.disk_folder):
            return None
        if path.endswith("/"):  # a page's own address, which the language switch leads to
            return self._entry(request, key, named or addresses.locales[0], in_place=True)
        return self._entry(request, key, named, in_place=False)

    def _at_kept_uri(self, request: Request, path: str) -> Response | None:
        bare = path.removesuffix("/")
        if (key := self._site.kept.get(bare)) is None:
            return None
        standing = read_file(self._folder, bare) or read_file(self._folder, f"{bare}/index.html")
        if standing and FORWARDING_MARK.encode() not in standing:
            return None  # the URI is a guide's
        return self._entry(request, key, None, in_place=False)

    def _entry(self, request: Request, key: str, locale: str | None, *, in_place: bool) -> Response | None:
        addresses = self._site.addresses
        headers = {"vary": "Accept" if locale else "Accept, Accept-Language"}
        wanted = preferred_format(field(request, "accept"))
        if wanted is None:
            return _problem(406, headers)
        if wanted == "json":
            headers["content-language"] = ", ".join(addresses.locales)  # the record holds them all
            headers["content-location"] = (
                f"{quote(unquote(addresses.root_path + addresses.folder))}{key}.json"
            )
            file = open_file(self._folder, f"{addresses.disk_folder}{key}.json")
            return file_response(request, file, headers | _CORS) if file else None
        locale = locale or self._locale_for(request)
        path = unquote(addresses.page_path(key, locale))
        if (page := read_file(self._folder, path + "index.html")) is None:
            return None
        if not in_place:
            headers["content-location"] = quote(unquote(addresses.root_path) + path)
            page = _moved_home(page, headers["content-location"])
        return content_response(
            request, self._live(page), "text/html", headers | {"content-language": locale}
        )

    def _file(self, request: Request, path: str, locale: str) -> Response | None:
        if path == "" or path.endswith("/"):
            path += "index.html"
        if not path.endswith(".html"):
            file = open_file(self._folder, path)
            return file_response(request, file, _CORS if path.endswith(".json") else {}) if file else None
        if (page := read_file(self._folder, path)) is None:
            return None
        return content_response(request, self._live(page), "text/html", {"content-language": locale})

    def _into_folder(self, request: Request, root: str, path: str) -> Response | None:
        index = f"{path}/index.html"
        if is_public(index) and os.path.isfile(f"{self._folder}/{index}"):
            return _redirect(request, f"{root}{path}/")
        return None

    def _not_found(self, request: Request, path: str, named: str | None) -> Response:
        addresses = self._site.addresses
        locale = named or self._locale_for(request)
        headers = {"vary": "Accept" if named else "Accept, Accept-Language", "content-language": locale}
        if preferred_format(field(request, "accept"), "json" if path.endswith(".json") else "html") != "json":
            page = read_file(self._folder, addresses.prefix(locale) + "404.html") or phrase(404).encode()
            return Response(self._live(page), 404, headers, "text/html")
        typed = path.removeprefix(addresses.disk_folder).removesuffix("/").removesuffix(".json")
        name = typed.rpartition("/")[2]  # it may have been given with no group, or the wrong one
        namesakes = sorted(key for key in self._site.keys if key.rpartition("/")[2] == name)
        near = [
            addresses.site_url + addresses.folder + key
            for key in namesakes or nearest(typed, self._site.keys)
        ]
        return _problem(404, headers, detail=self._site.not_found[locale], suggestions=near)

    def _locale_for(self, request: Request) -> str:
        locales = self._site.addresses.locales
        return preferred_locale(field(request, "accept-language"), locales) or locales[0]

    def _live(self, page: bytes) -> bytes:
        return self._reloader.add_to(page) if self._reloader else page


def _moved_home(page: bytes, address: str) -> bytes:
    """The page, fit to be served away from its own (percent-encoded) address.

    `<base>` mends its relative links. The theme's scripts read `location` instead, so that is changed too.
    """
    mend = (
        f'<base href="{address}">'
        f'<script>history.replaceState(null,"","{address}"+location.search+location.hash);'
        'document.querySelector("base").remove()</script>'
    )
    return _HEAD.sub(lambda head: head[0] + mend.encode(), page, count=1)


def _redirect(request: Request, path: str) -> Response:
    query = request.scope["query_string"].decode("latin-1")
    # Not permanent: a browser would remember it for the next project on this port.
    return RedirectResponse(quote(path) + (f"?{query}" if query else ""), 302)


def _problem(status: int, headers: Mapping[str, str], **members: object) -> Response:
    body = {"type": "about:blank", "title": phrase(status), "status": status, **members}
    return JSONResponse(body, status, {**headers, **_CORS}, "application/problem+json")
