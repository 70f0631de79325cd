"""Django's settings. MUSEUM_STATE names the folder for the database and the uploads."""

import os
from pathlib import Path

STATE = Path(os.environ["MUSEUM_STATE"])

# The site holds only sample data, and nothing but its session's browser reaches it.
SECRET_KEY = "sample"
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "museum.urls"
INSTALLED_APPS = [
    "museum",
    "wagtail.contrib.redirects",
    "wagtail.users",
    "wagtail.snippets",
    "wagtail.documents",
    "wagtail.images",
    "wagtail.search",
    "wagtail.admin",
    "wagtail",
    "taggit",
    "django_filters",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "wagtail.contrib.redirects.middleware.RedirectMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": STATE / "site.db",
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
# A cache would outlive a swap of the database.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
}
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = STATE / "media"

# The login is frozen with the seed, and must last as long.
SESSION_COOKIE_AGE = 50 * 365 * 24 * 60 * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True

WAGTAIL_SITE_NAME = "Tidewater Museum"
WAGTAILADMIN_BASE_URL = "http://app.localhost"
WAGTAIL_WORKFLOW_ENABLED = False
# With autosave, whether text that was typed and abandoned is kept depends on the agent's speed.
WAGTAIL_AUTOSAVE_INTERVAL = 0
# Both would call other hosts.
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
