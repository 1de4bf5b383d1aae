"""The views of on_drf.py. REST framework reads the settings when it is imported."""

from django.db import models, transaction
from django.http import Http404, HttpResponse
from django.urls import path
from domain import fail, get_invoice
from rest_framework import exceptions, serializers
from rest_framework.decorators import api_view, permission_classes, throttle_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle


class Closed(BaseThrottle):
    def allow_request(self, request, view):
        return False

    def wait(self):
        return 6.5


class OutOfCredit(exceptions.APIException):
    status_code = 402
    default_detail = "Your credit is used up."


class Line(serializers.Serializer):
    name = serializers.CharField(max_length=5)


class Invoice(serializers.Serializer):
    customer = serializers.CharField()
    lines = Line(many=True)
    currency = serializers.ChoiceField(["JPY"], required=False)
    order = serializers.CharField(validators=[models.UUIDField().to_python], required=False)
    notes = serializers.DictField(child=serializers.ListField(child=Line()), required=False)
    email = serializers.EmailField(required=False)
    copies = serializers.ListField(max_length=1, required=False)
    memo = serializers.CharField(required=False, error_messages={"blank": "Write a memo."})
    plan = serializers.ChoiceField(["a"], required=False, error_messages={"invalid_choice": "Pick a plan."})
    count = serializers.IntegerField(required=False, error_messages={"invalid": "Count them."})

    def validate(self, invoice):
        if not invoice["lines"]:
            raise serializers.ValidationError("Add a line.", code="no_lines")
        return invoice


@api_view(["GET", "POST"])
def invoices(request):
    if request.method == "GET":
        Line(data=request.query_params).is_valid(raise_exception=True)
    Invoice(data=request.data).is_valid(raise_exception=True)
    return Response({})


committed = []


@api_view()
def refuse(request, how):
    transaction.on_commit(lambda: committed.append(how))
    errors = {
        "missing": Http404(),
        "moved": exceptions.NotFound("Not found. Ask Aiko."),
        "credit": OutOfCredit(),
        "denied": exceptions.PermissionDenied("Ask Aiko."),
    }
    if how in errors:
        raise errors[how]
    return Response(committed[:]) if how == "nothing" else fail(how)


urlpatterns = [
    path("invoices/<invoice_id>", api_view()(lambda request, invoice_id: get_invoice(invoice_id))),
    path("fail/<how>", refuse),
    path("own", api_view()(lambda request: HttpResponse("my own words", status=400))),
    path("private", api_view()(permission_classes([IsAuthenticated])(lambda request: Response({})))),
    path("throttled", api_view()(throttle_classes([Closed])(lambda request: Response({})))),
    path("invoices", invoices),
]
