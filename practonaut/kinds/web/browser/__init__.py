"""One session's page in a real browser: how it is read, acted on and kept apart from the rest.

Start at `app_page.py`.
"""
