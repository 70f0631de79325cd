"""The sentences that pages make about a web app."""

from pathlib import Path

from practonaut.base.catalogue import Catalogue

say = Catalogue("en", Path(__file__).with_name("sentences"))
