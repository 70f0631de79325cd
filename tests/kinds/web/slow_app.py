"""An app that saves what is typed well after its page has gone still."""

from tests.kinds.web.notes_app import add_app

PAGE = """<!doctype html><title>Letter</title><input aria-label="Letter"
oninput="setTimeout(() => localStorage.letter = this.value, 1500)">"""
MANIFEST = """
name = "slow-to-save"
static = "."
save_wait = 3

[[stores]]
browser = true
"""


def add_slow_app(folder):
    (folder / "index.html").write_text(PAGE)
    (folder / "app.toml").write_text(MANIFEST)
    return add_app(folder)
