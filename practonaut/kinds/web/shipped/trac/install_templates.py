"""Compiles Trac's pages ahead of time, which each new server would otherwise do again."""

import compileall
import sys
from pathlib import Path

import trac
from jinja2 import FileSystemLoader
from trac.util import presentation
from trac.util.text import jinja2env

target = Path(sys.prefix, "templates")
folders = sorted(Path(trac.__file__).parent.glob("**/templates"))
templates = jinja2env(loader=FileSystemLoader(folders), autoescape=True)
presentation.jinja2_update(templates)
templates.compile_templates(target, extensions=["html"], zip=None, ignore_errors=False)
compileall.compile_dir(target, quiet=1)
