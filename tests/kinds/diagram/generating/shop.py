"""A drawing and a model of our own, with something for each kind of edit."""

from pathlib import Path

from practonaut.kinds.diagram.apps import usable_document
from tests.boards import arrow, drawing, frame, step, text

_WEB = step("Web shop", 0, 300)
_BILLING = step("Billing", 400, 300)
_MAIL = step("Mail Service", 800, 0, shape="ellipse", width=200, height=90)
_TAX = step("Tax Service", 800, 600, shape="ellipse", width=200, height=90)
_LEDGER = step("Ledger", 1250, 610, frame="Finance")
_UNNAMED = step("unnamed", 1250, 10, label="")

SHOP = drawing(
    *(frame("Finance", 1150, 500, 500, 400), text("Overview", 0, -200)),
    *(_WEB, _BILLING, _MAIL, _TAX, _LEDGER, _UNNAMED, step("Stock", 0, 700)),
    *(arrow(_WEB, _BILLING, label="orders"), arrow(_BILLING, _MAIL), arrow(_BILLING, _TAX)),
    *(arrow(_TAX, _LEDGER), arrow(_MAIL, _UNNAMED)),
)
LANES = usable_document("bpmn", Path(__file__).with_name("lanes.bpmn").read_bytes())
