"""A base class for each HTTP status: `except http_errors.Conflict` catches every 409, of any type."""

from .core.errors import ProblemError


class ClientError(ProblemError, base_of=range(400, 500)):
    """Any status from 400 to 499."""


class ServerError(ProblemError, base_of=range(500, 600)):
    """Any status from 500 to 599."""


# fmt: off
# ruff: noqa: E701
class BadRequest(ClientError, base_of=[400]): """Any problem with status 400."""
class Unauthorized(ClientError, base_of=[401]): """Any problem with status 401."""
class PaymentRequired(ClientError, base_of=[402]): """Any problem with status 402."""
class Forbidden(ClientError, base_of=[403]): """Any problem with status 403."""
class NotFound(ClientError, base_of=[404]): """Any problem with status 404."""
class MethodNotAllowed(ClientError, base_of=[405]): """Any problem with status 405."""
class NotAcceptable(ClientError, base_of=[406]): """Any problem with status 406."""
class ProxyAuthenticationRequired(ClientError, base_of=[407]): """Any problem with status 407."""
class RequestTimeout(ClientError, base_of=[408]): """Any problem with status 408."""
class Conflict(ClientError, base_of=[409]): """Any problem with status 409."""
class Gone(ClientError, base_of=[410]): """Any problem with status 410."""
class LengthRequired(ClientError, base_of=[411]): """Any problem with status 411."""
class PreconditionFailed(ClientError, base_of=[412]): """Any problem with status 412."""
class ContentTooLarge(ClientError, base_of=[413]): """Any problem with status 413."""
class UriTooLong(ClientError, base_of=[414]): """Any problem with status 414."""
class UnsupportedMediaType(ClientError, base_of=[415]): """Any problem with status 415."""
class RangeNotSatisfiable(ClientError, base_of=[416]): """Any problem with status 416."""
class ExpectationFailed(ClientError, base_of=[417]): """Any problem with status 417."""
class MisdirectedRequest(ClientError, base_of=[421]): """Any problem with status 421."""
class UnprocessableContent(ClientError, base_of=[422]): """Any problem with status 422."""
class Locked(ClientError, base_of=[423]): """Any problem with status 423."""
class FailedDependency(ClientError, base_of=[424]): """Any problem with status 424."""
class TooEarly(ClientError, base_of=[425]): """Any problem with status 425."""
class UpgradeRequired(ClientError, base_of=[426]): """Any problem with status 426."""
class PreconditionRequired(ClientError, base_of=[428]): """Any problem with status 428."""
class TooManyRequests(ClientError, base_of=[429]): """Any problem with status 429."""
class RequestHeaderFieldsTooLarge(ClientError, base_of=[431]): """Any problem with status 431."""
class UnavailableForLegalReasons(ClientError, base_of=[451]): """Any problem with status 451."""
class InternalServerError(ServerError, base_of=[500]): """Any problem with status 500."""
class NotImplemented(ServerError, base_of=[501]): """Any problem with status 501."""
class BadGateway(ServerError, base_of=[502]): """Any problem with status 502."""
class ServiceUnavailable(ServerError, base_of=[503]): """Any problem with status 503."""
class GatewayTimeout(ServerError, base_of=[504]): """Any problem with status 504."""
class HttpVersionNotSupported(ServerError, base_of=[505]): """Any problem with status 505."""
class VariantAlsoNegotiates(ServerError, base_of=[506]): """Any problem with status 506."""
class InsufficientStorage(ServerError, base_of=[507]): """Any problem with status 507."""
class LoopDetected(ServerError, base_of=[508]): """Any problem with status 508."""
class NotExtended(ServerError, base_of=[510]): """Any problem with status 510."""
class NetworkAuthenticationRequired(ServerError, base_of=[511]): """Any problem with status 511."""
