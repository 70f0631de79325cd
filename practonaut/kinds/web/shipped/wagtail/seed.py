"""Copies the database that the install migrated, and adds the sample site to it."""

import shutil
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

shutil.copy(Path(sys.prefix, "site.db"), settings.STATE)
django.setup()
# The install may be older than the museum's own migrations.
call_command("migrate", verbosity=0, skip_checks=True)
call_command("add_sample")
