"""A small Wagtail project: the website of an invented museum."""
