"""What the three test applications do, whatever the framework."""

import os

from faultbook.runtime import Catalog

catalog = Catalog.load(os.environ["CATALOG"])
OPTIONS = {"negotiate_language": True}


def fail(how):
    if how == "refused":
        raise catalog.error(
            "unprocessable-entity", "No 4K.", admission_constant="SIZE", admitted_values=[720]
        )
    if how == "limited":
        raise catalog.error("rate-limit-exceeded", headers={"Retry-After": 7})
    if how == "anonymous":
        raise catalog.error("unauthorized") from KeyError("token")
    if how == "unavailable":
        raise catalog.error("service-unavailable")
    if how == "caused":
        raise catalog.error("service-unavailable") from ConnectionError("hunter2")
    if how == "while-handling":
        try:
            raise ConnectionError("hunter2")
        except ConnectionError:
            raise catalog.error("service-unavailable")  # noqa: B904
    if how == "upstream":
        body = f'{{"type": "{catalog.problems["unauthorized"].type}", "detail": "hunter2"}}'
        raise catalog.exception(catalog.parse(401, {"Set-Cookie": "hunter2"}, body))
    if how == "misspelt":
        raise catalog.error("hunter2")
    raise RuntimeError("the password is hunter2")
