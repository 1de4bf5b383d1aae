"""A Django project that has error handlers of its own, except for status 400."""

import os
import sys

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.management import execute_from_command_line
from django.http import HttpResponse
from django.urls import path
from shared import catalog, fail

from faultbook.runtime.django import install


def mine(request, exception=None, reason=None):
    return HttpResponse("mine", status=418)


def denied(request):
    raise PermissionDenied


handler403 = handler404 = handler500 = mine
urlpatterns = [path("fail/<how>", lambda request, how: fail(how)), path("denied", denied)]

MIDDLEWARE = ["django.middleware.common.CommonMiddleware", "django.middleware.csrf.CsrfViewMiddleware"]
install(MIDDLEWARE, catalog)
settings.configure(
    DEBUG=bool(os.environ["DEBUG"]),
    ALLOWED_HOSTS=["127.0.0.1"],
    SECRET_KEY="x",
    ROOT_URLCONF=__name__,
    MIDDLEWARE=MIDDLEWARE,
    CSRF_FAILURE_VIEW=f"{__name__}.mine",
)
execute_from_command_line(["", "runserver", "--noreload", f"127.0.0.1:{sys.argv[1]}"])
