"""Each HTTP status has a base class here: `except http_errors.Conflict` catches every 409, of any type."""

from .core.errors import ProblemError


class ClientError(ProblemError, base_of=range(400, 500)):
    """This class catches every status from 400 to 499."""


class ServerError(ProblemError, base_of=range(500, 600)):
    """This class catches every status from 500 to 599."""


# fmt: off
# ruff: noqa: E701
class BadRequest(ClientError, base_of=[400]): """This class catches every 400."""
class Unauthorized(ClientError, base_of=[401]): """This class catches every 401."""
class PaymentRequired(ClientError, base_of=[402]): """This class catches every 402."""
class Forbidden(ClientError, base_of=[403]): """This class catches every 403."""
class NotFound(ClientError, base_of=[404]): """This class catches every 404."""
class MethodNotAllowed(ClientError, base_of=[405]): """This class catches every 405."""
class NotAcceptable(ClientError, base_of=[406]): """This class catches every 406."""
class ProxyAuthenticationRequired(ClientError, base_of=[407]): """This class catches every 407."""
class RequestTimeout(ClientError, base_of=[408]): """This class catches every 408."""
class Conflict(ClientError, base_of=[409]): """This class catches every 409."""
class Gone(ClientError, base_of=[410]): """This class catches every 410."""
class LengthRequired(ClientError, base_of=[411]): """This class catches every 411."""
class PreconditionFailed(ClientError, base_of=[412]): """This class catches every 412."""
class ContentTooLarge(ClientError, base_of=[413]): """This class catches every 413."""
class UriTooLong(ClientError, base_of=[414]): """This class catches every 414."""
class UnsupportedMediaType(ClientError, base_of=[415]): """This class catches every 415."""
class RangeNotSatisfiable(ClientError, base_of=[416]): """This class catches every 416."""
class ExpectationFailed(ClientError, base_of=[417]): """This class catches every 417."""
class MisdirectedRequest(ClientError, base_of=[421]): """This class catches every 421."""
class UnprocessableContent(ClientError, base_of=[422]): """This class catches every 422."""
class Locked(ClientError, base_of=[423]): """This class catches every 423."""
class FailedDependency(ClientError, base_of=[424]): """This class catches every 424."""
class TooEarly(ClientError, base_of=[425]): """This class catches every 425."""
class UpgradeRequired(ClientError, base_of=[426]): """This class catches every 426."""
class PreconditionRequired(ClientError, base_of=[428]): """This class catches every 428."""
class TooManyRequests(ClientError, base_of=[429]): """This class catches every 429."""
class RequestHeaderFieldsTooLarge(ClientError, base_of=[431]): """This class catches every 431."""
class UnavailableForLegalReasons(ClientError, base_of=[451]): """This class catches every 451."""
class InternalServerError(ServerError, base_of=[500]): """This class catches every 500."""
class NotImplemented(ServerError, base_of=[501]): """This class catches every 501."""
class BadGateway(ServerError, base_of=[502]): """This class catches every 502."""
class ServiceUnavailable(ServerError, base_of=[503]): """This class catches every 503."""
class GatewayTimeout(ServerError, base_of=[504]): """This class catches every 504."""
class HttpVersionNotSupported(ServerError, base_of=[505]): """This class catches every 505."""
class VariantAlsoNegotiates(ServerError, base_of=[506]): """This class catches every 506."""
class InsufficientStorage(ServerError, base_of=[507]): """This class catches every 507."""
class LoopDetected(ServerError, base_of=[508]): """This class catches every 508."""
class NotExtended(ServerError, base_of=[510]): """This class catches every 510."""
class NetworkAuthenticationRequired(ServerError, base_of=[511]): """This class catches every 511."""
