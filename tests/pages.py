"""Looks at pages in the real browser."""

from tests.commands import ROOT


def violations(page):
    """What axe-core objects to, outside the apps' own editors."""
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run({exclude: ['.editor']})")["violations"]
    return [(one["id"], [node["html"][:120] for node in one["nodes"][:3]]) for one in found]
