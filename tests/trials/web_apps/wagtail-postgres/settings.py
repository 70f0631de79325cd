"""The shipped project's settings, with another database."""

from museum.settings import *  # noqa: F403
from museum.settings import INSTALLED_APPS, STATE

INSTALLED_APPS = [*INSTALLED_APPS, "django.contrib.postgres"]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": str(STATE),
        "NAME": "postgres",
        "USER": "app",
    }
}
