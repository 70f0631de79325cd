"""Fills a page's template. A page loads nothing, and runs no script but its own."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from practonaut.base.canvas import xml_safe
from practonaut.report.cost_wording import PER_PASS, per_pass, per_run
from practonaut.report.pages.gallery import Area
from practonaut.report.wording import counted, dollars, percent, score_text

_PACKAGE = "practonaut.report"


def _view_box(area: Area) -> str:
    return f"{area.left:.0f} {area.top:.0f} {area.width:.0f} {area.height:.0f}"


def _points(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points)


_templates = Environment(
    loader=PackageLoader(_PACKAGE),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    counted=counted,
    dollars=dollars,
    percent=percent,
    score_text=score_text,
    per_run=per_run,
    per_pass=per_pass,
    view_box=_view_box,
    points=_points,
)
_templates.globals["PER_PASS"] = PER_PASS


def render(template: str, **values: Any) -> str:
    script = files(_PACKAGE).joinpath("templates/page.js").read_text(encoding="utf-8")
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    page = _templates.get_template(template)
    return xml_safe(page.render(script=Markup(script), script_hash=script_hash, **values))
