import sys

from django.conf import settings
from django.core.management import execute_from_command_line
from domain import OPTIONS, catalog

from faultbook.runtime.django import install


class Bearer:
    def authenticate(self, request):
        return None

    def authenticate_header(self, request):
        return "Bearer"


MIDDLEWARE = []
install(MIDDLEWARE, catalog, **OPTIONS)
settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="drf_views",
    MIDDLEWARE=MIDDLEWARE,
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:", "ATOMIC_REQUESTS": True}
    },
    REST_FRAMEWORK={
        "EXCEPTION_HANDLER": "faultbook.runtime.drf.handler",
        "DEFAULT_AUTHENTICATION_CLASSES": [f"{__name__}.Bearer"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
        "UNAUTHENTICATED_USER": None,
    },
)
execute_from_command_line(["", "runserver", "--noreload", f"127.0.0.1:{sys.argv[1]}"])
