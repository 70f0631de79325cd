"""Adds a user and three invented tickets."""

import django
from django.apps import apps

django.setup()
apps.get_model("auth.User").objects.create_superuser("robin", "robin@example.org", "helpdesk")
queue = apps.get_model("helpdesk.Queue").objects.create(title="Office", slug="office")
for title in "Printer jams", "Wi-Fi is slow", "New laptop":
    queue.ticket_set.create(title=title, description=f"{title}, on the second floor.")
