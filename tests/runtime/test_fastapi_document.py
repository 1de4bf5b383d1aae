"""FastAPI's generated OpenAPI document, after `install`."""

import json
from copy import deepcopy

import pytest
from fastapi import APIRouter, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from fastapi.responses import PlainTextResponse
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate
from pydantic import BaseModel

from faultbook.runtime import Catalog
from faultbook.runtime.fastapi import install, problems
from support import ROOT, succeed
from support.exports import awkward_project
from support.runtime import reference

catalog = reference()
PROBLEM = "application/problem+json"


class Problem(BaseModel):
    name: str


def create(problem: Problem):
    pass


def make_app(catalog=catalog, responses=None, **options):
    app = FastAPI()
    install(app, catalog, **options)
    app.post("/", responses=responses)(create)
    app.get("/")(lambda: None)
    return app


def errors_of(app, method="post", path="/"):
    """Each error status of an operation, with the names of its problems' schemas."""
    validate(document := app.openapi())
    found = {}
    for status, response in document["paths"][path][method]["responses"].items():
        if status != "200":
            schema = response["content"].get(PROBLEM, {}).get("schema", {"oneOf": []})
            found[status] = [choice["$ref"].rpartition("/")[2] for choice in schema["oneOf"][:-1]]
    return found


def test_validation_is_described_as_it_is_sent():
    app = make_app()
    assert errors_of(app) == {"400": ["Problem.validation-error", "Problem.bad-request"]}
    assert errors_of(app, "get") == {}
    schemas = app.openapi()["components"]["schemas"]
    assert sorted(schemas) == ["Any.Problem", "Problem", "Problem.bad-request", "Problem.validation-error"]
    assert schemas["Problem"]["required"] == ["name"]


def test_a_status_accepts_a_type_that_is_added_later_and_checks_a_listed_one():
    document = make_app(responses=problems(catalog, "conflict")).openapi()
    for status, slug in (("409", "conflict"), ("400", "bad-request")):
        schema = document["paths"]["/"]["post"]["responses"][status]["content"][PROBLEM]["schema"]
        is_valid = Draft202012Validator(document | schema).is_valid
        body = catalog.error(slug).problem.as_dict()
        assert is_valid(body) and is_valid(body | {"type": "urn:added:later"})
        assert not is_valid(body | {"status": 418})


def test_validation_follows_the_options():
    assert errors_of(make_app(types={"validation": None, 400: None})) == {
        "400": ["about.blank"],
        "422": ["about.blank"],
    }


def test_the_applications_own_validation_handler_keeps_its_422():
    app = make_app()
    app.add_exception_handler(RequestValidationError, lambda request, error: PlainTextResponse("", 422))
    assert errors_of(app) == {"422": []}
    assert {"HTTPValidationError", "ValidationError"} < app.openapi()["components"]["schemas"].keys()


def test_a_routes_problems():
    slugs = ["conflict", "idempotency-in-flight", "unprocessable-entity", "rate-limit-exceeded"]
    app = make_app(responses=problems(catalog, *slugs))
    assert errors_of(app) == {
        "400": ["Problem.validation-error", "Problem.bad-request"],
        "409": ["Problem.conflict", "Problem.idempotency-in-flight"],
        "422": ["Problem.unprocessable-entity"],
        "429": ["Problem.rate-limit-exceeded"],
    }
    operation = app.openapi()["paths"]["/"]["post"]
    assert operation["x-problem-types"] == [*slugs, "validation-error", "bad-request"]
    limited = operation["responses"]["429"]
    assert limited.keys() == {"description", "headers", "content"} and "Retry-After" in limited["headers"]
    assert limited["content"][PROBLEM]["examples"]["rate-limit-exceeded"]["value"]["status"] == 429


def test_the_problems_of_a_router_and_its_route_add_up():
    app, router = make_app(), APIRouter(responses=problems(catalog, "conflict"))
    own = {409: {"description": "Mine.", "model": Problem}}
    router.get("/", responses=problems(catalog, "idempotency-in-flight") | own)(lambda: None)
    app.include_router(router, prefix="/v2")
    assert errors_of(app, "get", "/v2/") == {"409": ["Problem.conflict", "Problem.idempotency-in-flight"]}
    response = app.openapi()["paths"]["/v2/"]["get"]["responses"]["409"]
    assert (response["description"], sorted(response["content"])) == ("Mine.", ["application/json", PROBLEM])


@pytest.mark.parametrize("wraps", [False, True])
def test_a_document_function_of_the_applications_is_corrected_too(wraps):
    app = make_app(responses=problems(catalog, "conflict"))
    expected, ours = deepcopy(app.openapi()), app.openapi
    app.openapi = lambda: (
        ours() if wraps else get_openapi(title="FastAPI", version="0.1.0", routes=app.routes)
    )
    app.build_middleware_stack()  # as when it starts
    assert app.openapi() == expected


def test_a_type_has_the_same_schema_as_in_the_export():
    shop = ROOT / "examples/shop"
    own = Catalog(json.loads(succeed(shop, "export", "catalog").stdout))
    exported = json.loads(succeed(shop, "export", "openapi").stdout)["components"]["schemas"]
    served = make_app(own, problems(own, "billing/card-declined")).openapi()["components"]["schemas"]
    in_app, in_export = served["Problem.billing.card-declined"], exported["BillingCardDeclined"]
    assert (in_app["required"], list(in_app["properties"])) == (
        in_export["required"],
        list(in_export["properties"]),
    )
    for name in ("type", "title", "status", "detail", "instance", "code"):
        assert in_app["properties"][name] == in_export["properties"][name]


def test_editing_one_schema_of_a_document_changes_no_other():
    expected = deepcopy(make_app().openapi())
    schemas = make_app().openapi()["components"]["schemas"]
    schemas["Problem.bad-request"]["properties"]["detail"]["description"] = "Mine."
    assert json.dumps(schemas).count("Mine.") == 1
    assert make_app().openapi() == expected


def test_a_misspelt_slug_fails_at_once():
    with pytest.raises(LookupError, match="did you mean `conflict`"):
        problems(catalog, "conflcit")


def test_a_members_references_to_its_own_parts_hold(tmp_path):
    own = Catalog(json.loads(succeed(awkward_project(tmp_path), "export", "catalog").stdout))
    document = make_app(own, problems(own, *own.problems)).openapi()
    assert sum(name.startswith("Problem.") for name in document["components"]["schemas"]) == len(own.problems)
    # A validator finds ids and anchors only among a schema's own keywords.
    schema = {"$ref": "#/components/schemas/Problem.everything", "$defs": document["components"]["schemas"]}
    validator = Draft202012Validator(document | schema)
    body = own.error("everything", limit=1, request_id="r").problem.as_dict()
    assert validator.is_valid(body | {"tree": {"name": "a", "children": [{"name": "b"}]}, "scoped": [1]})
    for wrong in {"tree": {"name": "a", "children": [{"name": ""}]}}, {"scoped": ["x"]}:
        assert not validator.is_valid(body | wrong)
