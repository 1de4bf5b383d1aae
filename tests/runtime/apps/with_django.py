from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.exceptions import PermissionDenied
from django.core.management import execute_from_command_line
from django.http import HttpResponse
from django.urls import path
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET
from shared import OPTIONS, catalog, fail

from faultbook.runtime.django import install


class Stamp(MiddlewareMixin):
    def process_request(self, request):
        if "x-fail" in request.headers:
            fail(request.headers["x-fail"])

    def process_response(self, request, response):
        response.set_cookie("stamp", "1")
        return response


class Cors(MiddlewareMixin):
    def process_response(self, request, response):
        response["Access-Control-Allow-Origin"] = "*"
        return response


def denied(request):
    raise PermissionDenied("hunter2")


MIDDLEWARE = [
    f"{__name__}.Cors",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    f"{__name__}.Stamp",
]
install(MIDDLEWARE, catalog, **OPTIONS)
settings.configure(
    DEBUG=True, ALLOWED_HOSTS=["127.0.0.1"], SECRET_KEY="x", ROOT_URLCONF=__name__, MIDDLEWARE=MIDDLEWARE
)
urlpatterns = [
    path("fail/<how>", csrf_exempt(require_GET(lambda request, how: fail(how)))),
    path("denied", denied),
    path("own", lambda request: HttpResponse("my own words", status=400)),
    path("moved", lambda request: HttpResponse(status=307, headers={"Location": "/own"})),
]

if __name__ == "__main__":
    import sys

    execute_from_command_line(["", "runserver", "--noreload", f"127.0.0.1:{sys.argv[1]}"])
else:
    app = get_asgi_application()
