"""What a client catches without the export, and what a server is told when it raises."""

import json
import pickle
import warnings

import pytest

from faultbook.runtime import Catalog, ProblemError, http_errors
from faultbook.runtime.core.statuses import PHRASES
from support.cases import CASES

SHOP = CASES["catalogs"]["shop"]
shop = Catalog(SHOP)


def received(catalog, status, **body):
    return catalog.exception(catalog.parse(status, {}, json.dumps(body)))


def test_each_status_has_a_class_named_after_its_phrase():
    for status, phrase in PHRASES.items():
        error = received(shop, status, type="urn:new")
        assert type(error).__name__.lower() == phrase.replace(" ", "").lower()
        assert isinstance(error, http_errors.ClientError if status < 500 else http_errors.ServerError)
    assert [type(received(shop, status)) for status in (499, 599, 302)] == [
        http_errors.ClientError,
        http_errors.ServerError,
        ProblemError,
    ]


def test_a_class_of_your_own_is_caught_by_the_status_that_came_and_keeps_its_attributes():
    catalog = Catalog(SHOP)

    class Gone(ProblemError, catalog=catalog, slug="gone"):
        def __init__(self):
            super().__init__()
            self.code = "mine"

    assert Gone().code == "mine"
    for status, by_status in ((410, http_errors.Gone), (502, http_errors.BadGateway)):
        error = received(catalog, status, type=catalog.problems["gone"].type)
        assert isinstance(error, Gone) and isinstance(error, by_status)


def test_a_raised_error_has_the_common_attributes_and_its_message():
    error = pickle.loads(
        pickle.dumps(shop.error("billing/invoice-not-found", invoice_id="7", request_id="r"))
    )
    assert isinstance(error, http_errors.NotFound)
    assert (error.status_code, error.code, error.request_id) == (404, "E1001", "r")
    assert (error.idempotency_key, error.attempts) == (None, 1)
    assert error.problem.message() == error.problem.detail == "Invoice 7 was not found."
    assert error.problem.message("ja") == "請求書 7 が見つかりません。"


def test_mistakes_name_their_cause():
    with pytest.raises(TypeError, match="`billing/invoice-not-found` requires the param `invoice_id`"):
        shop.error("billing/invoice-not-found")
    with pytest.raises(TypeError, match="is sent with the `code` 'C429'"):
        shop.error("slow-down", limit=1, code="other")
    with pytest.raises(TypeError, match="did you mean `month`"):
        shop.async_error("billing/export_failed", mnth="May")
    with pytest.raises(LookupError, match="did you mean `mail/timed_out`"):
        shop.async_error("timed_out")


def test_raising_a_deprecated_type_warns_at_the_callers_line_and_receiving_one_does_not():
    catalog = Catalog(SHOP)

    class Old(ProblemError, catalog=catalog, slug="no-such-invoice"):
        def __init__(self):
            super().__init__(invoice_id="7")

    for build in (lambda: catalog.error("no-such-invoice", invoice_id="7"), lambda: Old()):
        with warnings.catch_warnings(record=True, action="always") as caught:
            sent = build().problem
            pickle.dumps(received(shop, 404, type=sent.type))
        [warning] = caught
        assert str(warning.message) == "`no-such-invoice` is deprecated: use `billing/invoice-not-found`"
        assert warning.category is DeprecationWarning
        assert (warning.filename, warning.lineno) == (__file__, build.__code__.co_firstlineno)


def test_a_field_errors_message_needs_its_values():
    assert shop.field_message("too_long", {"max_length": 8}, "ja") == "8 文字以内で入力してください。"
    assert shop.field_message("too_long", {"max_length": 8}, "fr") == "Use at most 8 characters."
    assert shop.field_message("too_long", {}) is shop.field_message("other", {}) is None
