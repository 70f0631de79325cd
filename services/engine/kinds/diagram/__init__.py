"""Diagram editors in the browser. `page/` is the script that drives them."""
