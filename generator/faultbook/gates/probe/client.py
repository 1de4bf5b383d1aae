"""Fetching from the probed origin, and only from it, within limits of time and size."""

import asyncio
import html
import re
from dataclasses import dataclass

import httpx

from faultbook.runtime.retry_after import retry_after
from faultbook.runtime.statuses import PHRASES

MAX_REDIRECTS = 10
MAX_PAGE_BYTES = 16 * 2**20

_REFRESH = re.compile(
    rb"""<meta\s+http-equiv=["']?refresh["']?\s+content=["']?0;\s*url=([^"'>\s]{1,2000})""", re.IGNORECASE
)


class Unanswered(Exception):
    """No page came. `what` completes a sentence that starts with the URL."""

    def __init__(self, rule: str, what: str, hint: str) -> None:
        self.rule, self.what, self.hint = rule, what, hint


@dataclass(frozen=True)
class Fetcher:
    client: httpx.AsyncClient
    timeout: float

    async def get(self, address: str, accept: str, locale: str, limit: int = MAX_PAGE_BYTES) -> bytes:
        """The body that `address` leads to with status 200."""
        headers = {"accept": accept, "accept-language": locale}
        try:
            async with asyncio.timeout(self.timeout):
                return await self._follow(httpx.URL(address), headers, limit)
        except TimeoutError:
            what = f"gave no answer within {self.timeout:g} s"
            raise Unanswered("unreachable", what, "check the host, or raise --timeout") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            what = f"could not be fetched ({str(error) or type(error).__name__})"
            raise Unanswered("unreachable", what, "check the URL, and that its host is up") from None

    async def _follow(self, start: httpx.URL, headers: dict[str, str], limit: int) -> bytes:
        url = start
        for _ in range(MAX_REDIRECTS + 1):
            response, body = await self._twice(url, headers, limit)
            if response.has_redirect_location:
                url = url.join(response.headers["location"])
            elif response.status_code != 200:
                status = f"{response.status_code} {PHRASES.get(response.status_code, '')}".strip()
                raise Unanswered("dead-page", f"answers {status}", "deploy the whole of a current build")
            elif refresh := _REFRESH.search(body, 0, 2048):
                url = url.join(html.unescape(refresh[1].decode(errors="replace")))
            else:
                return body
            if (url.scheme, url.netloc) != (start.scheme, start.netloc):
                # Only the origin: the address of a login page may hold a token.
                other = f"{url.scheme}://{url.netloc.decode()}"
                hint = f"if the site has moved there, run `faultbook probe {other}`"
                raise Unanswered("redirect-elsewhere", f"redirects to {other}, which was not followed", hint)
        hint = "look for two rules that undo each other, such as adding and removing a closing slash"
        raise Unanswered("redirect-loop", f"still redirects after {MAX_REDIRECTS} steps, to {url.path}", hint)

    async def _twice(
        self, url: httpx.URL, headers: dict[str, str], limit: int
    ) -> tuple[httpx.Response, bytes]:
        """A host may drop an idle connection, or ask us to slow down. Neither is a dead page."""
        try:
            response, body = await self._once(url, headers, limit)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            return await self._once(url, headers, limit)
        if response.status_code in (429, 503):
            wait = retry_after({"retry-after": response.headers.get("retry-after", "")})
            if wait is not None and wait < self.timeout / 2:
                await asyncio.sleep(wait)
                return await self._once(url, headers, limit)
        return response, body

    async def _once(
        self, url: httpx.URL, headers: dict[str, str], limit: int
    ) -> tuple[httpx.Response, bytes]:
        body = bytearray()
        async with self.client.stream("GET", url, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limit:
                    what = f"answers with more than {limit // 2**20} MiB"
                    raise Unanswered("too-large", what, "something other than the site is served there")
        return response, bytes(body)
