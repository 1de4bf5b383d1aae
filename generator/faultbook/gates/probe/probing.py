"""Fetching every type URI from the deployed site, and then the links on its page."""

import asyncio
import html
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import unquote

import httpx

from faultbook.common.findings import Finding, Place, UserError, error, note
from faultbook.gates.probe.checks import (
    PageFailure,
    Target,
    catalog_findings,
    fingerprint,
    own_links,
    skipped,
)
from faultbook.registry.addresses import lies_under
from faultbook.registry.catalog_reader import MAX_DOWNLOAD_BYTES
from faultbook.registry.loader.project import Project
from faultbook.runtime.core.retry_after import retry_after
from faultbook.runtime.core.statuses import PHRASES

Item = TypeVar("Item")

MAX_REDIRECTS = 10
MAX_PAGE_BYTES = 16 * 2**20

_REFRESH = re.compile(
    rb"""<meta\s+http-equiv=["']?refresh["']?\s+content=["']?0;\s*url=([^"'>\s]{1,2000})""", re.IGNORECASE
)
MAX_SILENT_IN_A_ROW = 20

_LOOPBACK = re.compile(r"localhost|127(\.[0-9]+){3}|::1")


@dataclass(frozen=True)
class Fetcher:
    """Fetches one page at a time, and never follows a redirect to another host."""

    client: httpx.AsyncClient
    timeout: float

    async def get(
        self, address: str, accept: str, locale: str, limit: int = MAX_PAGE_BYTES
    ) -> tuple[str, bytes]:
        """Return the final URL and the body. Raises PageFailure unless `address` leads to status 200."""
        headers = {"accept": accept, "accept-language": locale}
        try:
            async with asyncio.timeout(self.timeout):
                return await self._follow(httpx.URL(address), headers, limit)
        except TimeoutError:
            what = f"gave no answer within {self.timeout:g} s"
            raise PageFailure("unreachable", what, "check the host, or raise --timeout") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            what = f"could not be fetched ({str(error) or type(error).__name__})"
            raise PageFailure("unreachable", what, "check the URL, and that its host is up") from None

    async def _follow(self, start: httpx.URL, headers: dict[str, str], limit: int) -> tuple[str, bytes]:
        url = start
        for _ in range(MAX_REDIRECTS + 1):
            response, body = await self._get_with_one_retry(url, headers, limit)
            if response.has_redirect_location:
                url = url.join(response.headers["location"])
            elif response.status_code != 200:
                status = f"{response.status_code} {PHRASES.get(response.status_code, '')}".strip()
                raise PageFailure("dead-page", f"answers {status}", "deploy the whole of a current build")
            elif refresh := _REFRESH.search(body, 0, 2048):
                url = url.join(html.unescape(refresh[1].decode(errors="replace")))
            else:
                return str(url), body
            if (url.scheme, url.netloc) != (start.scheme, start.netloc):
                # Only the origin is shown, because the address of a login page may hold a token.
                other = f"{url.scheme}://{url.netloc.decode()}"
                hint = f"if the site has moved there, run `faultbook probe {other}`"
                raise PageFailure("redirect-elsewhere", f"redirects to {other}, which was not followed", hint)
        hint = "look for two rules that undo each other, such as adding and removing a closing slash"
        raise PageFailure(
            "redirect-loop", f"still redirects after {MAX_REDIRECTS} steps, to {url.path}", hint
        )

    async def _get_with_one_retry(
        self, url: httpx.URL, headers: dict[str, str], limit: int
    ) -> tuple[httpx.Response, bytes]:
        """Fetch once more if the host dropped an idle connection or asked us to wait.

        Neither means a dead page.
        """
        try:
            response, body = await self._get_once(url, headers, limit)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            return await self._get_once(url, headers, limit)
        if response.status_code in (429, 503):
            wait = retry_after({"retry-after": response.headers.get("retry-after", "")})
            if wait is not None and wait < self.timeout / 2:
                await asyncio.sleep(wait)
                return await self._get_once(url, headers, limit)
        return response, body

    async def _get_once(
        self, url: httpx.URL, headers: dict[str, str], limit: int
    ) -> tuple[httpx.Response, bytes]:
        body = bytearray()
        async with self.client.stream("GET", url, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limit:
                    what = f"answers with more than {limit // 2**20} MiB"
                    raise PageFailure("too-large", what, "something other than the site is served there")
        return response, bytes(body)


class Probe:
    """One run against one deployed site."""

    def __init__(self, project: Project, url: str | None, *, timeout: float) -> None:
        """`url` replaces the site's origin or, if it has a path, the site's whole URL."""
        self._project, self._timeout = project, timeout
        addresses = project.addresses
        given = _parsed(addresses.site_url if url is None else url)
        self._login = (given.username, given.password) if given.userinfo else None
        self._origin = f"{given.scheme}://{given.netloc.decode()}"
        # A proxy cannot reach this machine's loopback.
        self._direct = _LOOPBACK.fullmatch(given.host) is not None
        self._tls = httpx.create_ssl_context()
        path = given.raw_path.decode().rstrip("/") + "/"
        self.root = self._origin + (addresses.root_path if path == "/" else path)
        self._may_be_at_top = path == "/" and not lies_under(addresses.site_url, self._origin + "/")
        self._place = Place(project.settings.file)
        self._findings: list[Finding] = []
        self._homes: set[bytes] = set()
        self._silent_in_a_row = 0
        self._tried: set[str] = set()  # These are decoded, because one address has several spellings.
        self._links: dict[str, Target] = {}  # Each link is stored with one page that has it.

    def run(self, targets: Sequence[Target], *, jobs: int, on_each: Callable[[], object]) -> list[Finding]:
        """Fetch the targets, `jobs` at a time, and return the findings.

        `on_each` is called after each target.
        """
        self._on_each = on_each
        asyncio.run(self._run(targets, jobs))
        return self._findings

    async def _run(self, targets: Sequence[Target], jobs: int) -> None:
        async with self._fetcher() as fetcher:
            if not await self._check_catalog_and_homes(fetcher):
                return
        self._findings += skipped(self._project)
        await self._work_through(targets, self._check_target, jobs)
        if self._silent_in_a_row < MAX_SILENT_IN_A_ROW:
            links = sorted(link for link in self._links if unquote(link) not in self._tried)
            await self._work_through(links, self._check_link, jobs)

    async def _check_catalog_and_homes(self, fetcher: Fetcher) -> bool:
        """Check the catalog, and remember the home pages.

        Return False if the site cannot be reached at all.
        """
        addresses = self._project.addresses
        catalog = await self._catalog(fetcher, self.root)
        if isinstance(catalog, PageFailure) and self._may_be_at_top and self.root != self._origin + "/":
            # A preview, or a plain file server, has the site at the top.
            at_top = await self._catalog(fetcher, self._origin + "/") if catalog.rule == "dead-page" else None
            if isinstance(at_top, bytes) and at_top.lstrip().startswith(b"{"):
                message = (
                    f"the site is at {self._origin}/, not under {addresses.root_path}, so it was probed there"
                )
                self._findings.append(note("site-root", self._place, message, "type URIs need that path"))
                catalog, self.root = at_top, self._origin + "/"
        url = f"{self.root}{addresses.folder}catalog.json"
        if isinstance(catalog, bytes):
            self._findings += catalog_findings(self._project, url, catalog)
        else:
            self._findings.append(error(catalog.rule, self._place, f"{url} {catalog.what}", catalog.hint))
        for locale in addresses.locales:
            try:
                _, home = await fetcher.get(self.root + addresses.prefix(locale), "text/html", locale)
                self._homes.add(fingerprint(home))
            except PageFailure as failure:
                is_down = isinstance(catalog, PageFailure) and catalog.rule == failure.rule == "unreachable"
                if is_down and not self._homes:
                    message = f"{self.root} {failure.what}, so no type URI was tried"
                    self._findings[:] = [error(failure.rule, self._place, message, failure.hint)]
                    return False
        return True

    async def _catalog(self, fetcher: Fetcher, root: str) -> bytes | PageFailure:
        addresses = self._project.addresses
        url = f"{root}{addresses.folder}catalog.json"
        try:
            return (await fetcher.get(url, "application/json", addresses.locales[0], MAX_DOWNLOAD_BYTES))[1]
        except PageFailure as failure:
            return failure

    async def _work_through(
        self,
        items: Iterable[Item],
        check: Callable[[Item, Fetcher], Awaitable[PageFailure | None]],
        jobs: int,
    ) -> None:
        """Check the items with `jobs` workers, and give up once the host has stopped answering."""
        pending = iter(items)

        async def work() -> None:
            async with self._fetcher() as fetcher:
                while self._silent_in_a_row < MAX_SILENT_IN_A_ROW and (item := next(pending, None)):
                    failure = await check(item, fetcher)
                    is_silent = failure and failure.rule == "unreachable"
                    self._silent_in_a_row = self._silent_in_a_row + 1 if is_silent else 0

        await asyncio.gather(*(work() for _ in range(jobs)))
        if left := len(list(pending)):
            message = (
                f"stopped after {MAX_SILENT_IN_A_ROW} pages in a row gave no answer; {left:,} are untried"
            )
            self._findings.append(error("unreachable", self._place, message, "try again with fewer --jobs"))

    async def _check_target(self, target: Target, fetcher: Fetcher) -> PageFailure | None:
        url, own = self.root + target.path, self._project.addresses.site_url + target.path
        self._tried.add(unquote(url))
        try:
            served_at, page = await fetcher.get(url, "text/html", target.locale)
            target.require_own_page(page, self._homes)
        except PageFailure as failure:
            if failure.rule == "dead-page" and target.locale != self._project.addresses.locales[0]:
                failure.rule = "missing-language"
                failure.what += f": the `{target.locale}` page is missing"
            subject = url if url == own else f"{own} (at {url})"
            self._findings.append(
                error(failure.rule, target.place, f"{subject} {failure.what}", failure.hint)
            )
            self._tried.add(unquote(url) + "/")  # Other pages link to this spelling of it.
            return failure
        finally:
            self._on_each()
        self._tried.add(unquote(served_at))
        for link in own_links(served_at, page):
            if link.startswith(self._origin + "/"):
                self._links[link] = min(self._links.get(link, target), target, key=lambda other: other.path)
        return None

    async def _check_link(self, link: str, fetcher: Fetcher) -> PageFailure | None:
        target = self._links[link]
        try:
            await fetcher.get(link, "*/*", target.locale)
        except PageFailure as failure:
            if failure.rule in ("too-large", "redirect-elsewhere"):  # It is a download, or it has moved.
                return None
            message = f"{self.root}{target.path} links to {link}, which {failure.what}"
            hint = "deploy the whole of a current build, and have the host serve `x/index.html` for `x/`"
            self._findings.append(error("dead-link", target.place, message, hint))
            return failure
        return None

    @asynccontextmanager
    async def _fetcher(self) -> AsyncIterator[Fetcher]:
        # A client per worker: one shared pool costs more with each connection that it holds.
        async with httpx.AsyncClient(
            auth=self._login,
            verify=self._tls,
            trust_env=not self._direct,
            timeout=None,  # The fetcher has its own, which covers a whole page.
            headers={"user-agent": "faultbook-probe"},
        ) as client:
            yield Fetcher(client, self._timeout)


def _parsed(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url.strip())
        is_plain = parsed.host and not parsed.query and not parsed.fragment and (parsed.port or 0) < 2**16
        if parsed.scheme in ("http", "https") and is_plain:
            return parsed
    # The message does not quote the URL, which may hold a password.
    raise UserError(
        "URL must be an http or https URL, without a query or fragment",
        hint="for example, http://127.0.0.1:8000",
    )
