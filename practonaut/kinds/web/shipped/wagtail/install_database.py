"""Runs Wagtail's migrations once for each install, since they take longer than all of a seed."""

import os
import sys

import django
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "museum.settings"
os.environ["MUSEUM_STATE"] = sys.prefix
django.setup()
call_command("migrate", verbosity=0, skip_checks=True)
