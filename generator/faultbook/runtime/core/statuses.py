"""This module holds what is known of an error status where the registry says nothing."""

from typing import Literal

# A retry policy says when a client may send a failed request again.
RetryPolicy = Literal["never", "after-change", "after-delay", "backoff", "if-safe"]

ERROR_STATUSES = range(400, 600)  # A problem may have any of these statuses.
# A gateway sends these when it has passed a request on and got no usable response.
GATEWAY_STATUSES = (502, 504)

_DEFAULT_POLICIES: dict[int, RetryPolicy] = {
    429: "after-delay",
    500: "if-safe",
    502: "if-safe",
    503: "backoff",
    504: "if-safe",
}

# These come from the IANA registry. `http.HTTPStatus` words some differently in each Python version.
PHRASES = {
    400: "Bad Request",
    401: "Unauthorized",
    402: "Payment Required",
    403: "Forbidden",
    404: "Not Found",
    405: "Method Not Allowed",
    406: "Not Acceptable",
    407: "Proxy Authentication Required",
    408: "Request Timeout",
    409: "Conflict",
    410: "Gone",
    411: "Length Required",
    412: "Precondition Failed",
    413: "Content Too Large",
    414: "URI Too Long",
    415: "Unsupported Media Type",
    416: "Range Not Satisfiable",
    417: "Expectation Failed",
    421: "Misdirected Request",
    422: "Unprocessable Content",
    423: "Locked",
    424: "Failed Dependency",
    425: "Too Early",
    426: "Upgrade Required",
    428: "Precondition Required",
    429: "Too Many Requests",
    431: "Request Header Fields Too Large",
    451: "Unavailable For Legal Reasons",
    500: "Internal Server Error",
    501: "Not Implemented",
    502: "Bad Gateway",
    503: "Service Unavailable",
    504: "Gateway Timeout",
    505: "HTTP Version Not Supported",
    506: "Variant Also Negotiates",
    507: "Insufficient Storage",
    508: "Loop Detected",
    510: "Not Extended",
    511: "Network Authentication Required",
}


def default_policy(status: int) -> RetryPolicy:
    """Return the retry policy that a status has unless the registry gives it another."""
    return _DEFAULT_POLICIES.get(status, "never")


def lost_response_policy(status: int, policy: str) -> RetryPolicy | None:
    """Return `backoff` if a response that is no problem of this API counts as a lost one, and else None.

    A gateway's 502 or 504 is the same event as a dropped connection, so a keyed request may be sent again.
    A registry that gives the status another `policy` than `if-safe` keeps that.
    """
    return "backoff" if status in GATEWAY_STATUSES and policy == "if-safe" else None


def phrase(status: int) -> str:
    """Return a status's phrase, such as `Not Found`, or `HTTP 499` for a status that has none."""
    return PHRASES.get(status) or f"HTTP {status}"
