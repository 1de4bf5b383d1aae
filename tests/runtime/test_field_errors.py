"""Rejected fields in a registry that sets nothing up, from the real validators to a Japanese message."""

import json
import pickle
import sys
from datetime import date
from typing import Annotated, Literal

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import AfterValidator, AwareDatetime, BaseModel, EmailStr, Field, HttpUrl, SecretStr
from pydantic_core import PydanticCustomError
from pydantic_core._pydantic_core import list_all_errors

from faultbook.runtime import FieldError, ProblemError
from faultbook.runtime.core.field_messages import FIELD_MESSAGES
from faultbook.runtime.fastapi import install, problems
from faultbook.runtime.server.pydantic_errors import field_errors
from support.exports import run
from support.runtime import catalog_of

TAKEN = "この名前は使用されています。"


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    entry = "status: 422\ntitle: {en: Not valid, ja: 入力エラー}\n"
    slugs = ("validation-error", "mail/validation-failed")
    return catalog_of(tmp_path_factory.mktemp("forms"), {f"registry/problems/{s}.yaml": entry for s in slugs})


def check_name(name):
    if name == "taken":
        raise PydanticCustomError("unique", TAKEN)
    if name == "odd":
        raise ValueError("Choose another name.")
    raise ValueError(f"{name} will not do")


class Card(BaseModel):
    kind: Literal["card"]


class Bank(BaseModel):
    kind: Literal["bank"]


class SignUp(BaseModel):
    email: EmailStr
    password: SecretStr = Field(min_length=8)
    tags: list[int] = Field(max_length=1)
    age: int
    names: list[Annotated[str, AfterValidator(check_name)]]
    pay: list[Annotated[Card | Bank, Field(discriminator="kind")]]
    terms: Literal[True]
    born: date = Field(le=date(2008, 1, 1))
    site: HttpUrl
    start: AwareDatetime


def test_a_client_words_what_fastapi_sent_in_english(catalog):
    app = FastAPI()
    install(app, catalog)

    @app.post("/")
    def sign_up(form: SignUp):
        pass

    form = {"email": "hunter2", "password": "hunter2", "tags": [1, 2], "names": ["taken", "odd", "hunter2"]}
    form |= {"pay": [{}, {"kind": "hunter2"}], "terms": False, "born": "2020-01-01"}
    form |= {"site": "ftp://hunter2", "start": "2020-01-01T00:00"}
    response = TestClient(app).post("/", json=form)
    assert "hunter2" not in response.text
    assert response.json()["errors"][1] == {
        "code": "string_too_short",
        "detail": "Use 8 or more characters.",
        "pointer": "#/password",
        "constraints": {"min_length": 8},
    }
    with pytest.raises(ProblemError) as caught:
        catalog.raise_for(response)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value)), ProblemError(*caught.value.args)):
        assert {field.path: field.message("ja") for field in error.problem.field_errors} == {
            "email": "正しいメールアドレスを入力してください。",
            "password": "8 文字以上で入力してください。",
            "tags": "1 件以内で指定してください。",
            "age": "この項目は必須です。",
            "names.0": TAKEN,
            "names.1": "入力内容が正しくありません。",
            "names.2": "入力内容が正しくありません。",
            "pay.0.kind": "この項目は必須です。",
            "pay.1.kind": "選択肢の中から選んでください。",
            "terms": "この項目にチェックを入れてください。",
            "born": "2008-01-01 以前の日付を入力してください。",
            "site": "正しい URL を入力してください。",
            "start": "タイムゾーンを含めて入力してください。",
        }


REST_FRAMEWORK = """
import django, django.conf, django.core.management
django.conf.settings.configure(
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
)
django.setup()
django.core.management.call_command("migrate", verbosity=0)
from django.contrib.auth.models import Group
from django.core.validators import MaxLengthValidator, MinLengthValidator
from rest_framework import serializers
from faultbook.runtime.drf import _field_errors

class Form(serializers.ModelSerializer):
    class Meta:
        model, exclude = Group, ["permissions"]
    tags = serializers.ListField(allow_empty=False)
    count = serializers.IntegerField()
    short = serializers.CharField(validators=[MinLengthValidator(10)])
    long = serializers.CharField(validators=[MaxLengthValidator(1)])
    own = serializers.CharField(validators=[MaxLengthValidator(1, "Shorter.")])

Group.objects.create(name="ab")
form = Form(data=dict.fromkeys(["name", "count", "short", "long", "own"], "ab") | {"tags": []})
form.is_valid()
print(ascii({field.path: field.message("ja") for field in _field_errors(form.errors, form, (), False)}))
"""


def test_the_validators_of_rest_framework_and_django_are_worded(tmp_path):
    expected = {
        "tags": "この項目は空にできません。",
        "count": "整数を入力してください。",
        "short": "10 文字以上で入力してください。",
        "long": "1 文字以内で入力してください。",
        "own": "Shorter.",
        "name": "この値はすでに使用されています。",
    }
    assert run([sys.executable, "-c", REST_FRAMEWORK], tmp_path).strip() == ascii(expected)


def test_a_detail_is_text():
    with pytest.raises(TypeError, match="is text, not dict"):
        FieldError("invalid", {"name": ["Missing."]})


@pytest.mark.parametrize(
    ("options", "slug"),
    [
        ({}, "validation-error"),
        ({"group": "mail"}, "mail/validation-failed"),
        ({"types": {"validation": None}}, None),
    ],
)
def test_a_hand_written_check_is_sent_as_the_type_that_install_chose(catalog, options, slug):
    app = FastAPI()
    install(app, catalog, **options)

    @app.get("/")
    def check():
        raise catalog.invalid_fields([FieldError("missing", path="lines.0.name")])

    problem = catalog.parse_response(TestClient(app).get("/"))
    assert (problem.slug, problem.status) == (slug, 422 if slug else 400)
    assert [(field.pointer, field.detail) for field in problem.field_errors] == [
        ("#/lines/0/name", "This field is required.")
    ]


def test_our_messages_use_only_constraints_that_pydantic_gives(catalog):
    for known in list_all_errors():
        [field] = field_errors([{"type": known["type"], "ctx": known["example_context"]}], None)
        if field.code in FIELD_MESSAGES:
            assert catalog.field_message(field.code, field.constraints), field.code
        assert "actual_length" not in json.dumps(field.as_item(catalog.field_wording))


def test_a_route_declares_a_type_by_its_class(catalog):
    class Invalid(ProblemError, catalog=catalog, slug="mail/validation-failed"): ...

    assert [row["x-problem-types"] for row in problems(catalog, Invalid).values()] == [
        ["mail/validation-failed"]
    ]
    with pytest.raises(TypeError, match="stands for no problem type"):
        problems(catalog, ValueError)
