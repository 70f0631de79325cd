"""Serves the museum's site with Django's own web server: serve.py PORT."""

import gc
import sys

from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.servers.basehttp import WSGIRequestHandler, run
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import patch_cache_control

ONE_DAY = 24 * 60 * 60


class CacheableStaticFiles(StaticFilesHandler):
    def serve(self, request: HttpRequest) -> HttpResponse:
        response = super().serve(request)
        patch_cache_control(response, max_age=ONE_DAY)
        return response


# Loading makes many objects and little garbage, so collecting meanwhile only costs time.
gc.disable()
application = CacheableStaticFiles(get_wsgi_application())
# This loads the views, which the first request would otherwise wait for.
reverse("wagtailadmin_home")
gc.freeze()
gc.enable()
WSGIRequestHandler.disable_nagle_algorithm = True
run("127.0.0.1", int(sys.argv[1]), application, threading=True)
