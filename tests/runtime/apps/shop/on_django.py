import json
import sys

from django.conf import settings
from django.core.exceptions import BadRequest
from django.core.management import execute_from_command_line
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_GET
from domain import OPTIONS, catalog, fail, get_invoice

from faultbook.runtime.django import install


def create(request):
    try:
        return JsonResponse(json.loads(request.body))
    except ValueError as error:
        raise BadRequest from error


urlpatterns = [
    path("invoices/<invoice_id>", lambda request, invoice_id: get_invoice(invoice_id)),
    path("fail/<how>", require_GET(lambda request, how: fail(how))),
    path("own", lambda request: HttpResponse("my own words", status=400)),
    path("private", lambda request: HttpResponse(status=401)),
    path("invoices", create),
]

MIDDLEWARE = []
install(MIDDLEWARE, catalog, **OPTIONS)
settings.configure(ALLOWED_HOSTS=["127.0.0.1"], ROOT_URLCONF=__name__, MIDDLEWARE=MIDDLEWARE)
execute_from_command_line(["", "runserver", "--noreload", f"127.0.0.1:{sys.argv[1]}"])
