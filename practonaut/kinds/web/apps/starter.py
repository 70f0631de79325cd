"""Writes a manifest to start from, going by the files in an app's folder."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from practonaut.base.errors import BadInput
from practonaut.base.files import read_file, write_file
from practonaut.kinds.web.apps.registry import MANIFEST_FILE

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "starters"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_NAME_CHARACTERS = 30
_PYTHON_ENTRY_POINTS = ("app.py", "main.py", "server.py", "app/main.py", "app/__init__.py")
# For each tool that builds static files: its name, and the folder that it writes.
_BUNDLERS = {
    "vite": ("Vite", "dist"),
    "parcel": ("Parcel", "dist"),
    "react-scripts": ("Create React App", "build"),
}
_NODE_SERVERS = frozenset({"express", "fastify", "koa", "next", "hono"})


@dataclass(frozen=True)
class Starter:
    """What the app seems to be built with, and the template for each file to write."""

    framework: str | None
    templates: dict[str, str]
    values: dict[str, object] = field(default_factory=dict)


def write_starter(folder: Path, taken_names: list[str]) -> Starter:
    """It never overwrites a file."""
    starter = _django(folder) or _python(folder) or _node(folder) or _static(folder)
    starter = starter or Starter(None, {MANIFEST_FILE: "base.toml.j2"})
    for file in starter.templates:
        if (folder / file).exists():
            raise BadInput(f"{folder / file} exists already. Edit it, or move it away first.")
    values = {"name": _name_for(folder, taken_names), "framework": starter.framework}
    for file, template in starter.templates.items():
        write_file(folder / file, _TEMPLATES.get_template(template).render(values | starter.values))
    return starter


def _name_for(folder: Path, taken_names: list[str]) -> str:
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower()))[:_NAME_CHARACTERS]
    if name[:1].isalpha() and name not in taken_names:
        return name
    return f"my-{name or 'app'}"


def _django(folder: Path) -> Starter | None:
    found = re.search(r"DJANGO_SETTINGS_MODULE\W+([\w.]+)", _text(folder / "manage.py"))
    if not found:
        return None
    templates = {MANIFEST_FILE: "django.toml.j2", "practonaut_settings.py": "django_settings.py.j2"}
    return Starter("Django", templates, {**_python_values(folder), "module": found[1]})


def _python(folder: Path) -> Starter | None:
    for file in _PYTHON_ENTRY_POINTS:
        if text := _text(folder / file):
            found = re.search(r"\b(Flask|FastAPI)\(", text)
            module = file.removesuffix(".py").removesuffix("/__init__")
            values = {
                **_python_values(folder),
                "module": module.replace("/", ".") if found else file.removesuffix(".py"),
                "has_seed_script": (folder / "seed.py").exists(),
            }
            framework = found[1] if found else "Python"
            return Starter(framework, {MANIFEST_FILE: "python.toml.j2"}, values)
    return None


def _python_values(folder: Path) -> dict[str, object]:
    for environment in ".venv", "venv":
        if (folder / environment / "bin/python").exists():
            return {"python": f"{environment}/bin/python", "python_install": None}
    if (folder / "requirements.txt").exists():
        return {"python": "{env}/bin/python", "python_install": "-r requirements.txt"}
    return {"python": "python3", "python_install": None}


def _node(folder: Path) -> Starter | None:
    if not (text := _text(folder / "package.json")):
        return None
    try:
        package = json.loads(text)
        packages = {*package.get("dependencies", ()), *package.get("devDependencies", ())}
        scripts = {*package.get("scripts", ())}
    except (ValueError, AttributeError, TypeError):
        raise BadInput(f"{folder / 'package.json'} is not a valid package file.") from None
    install = ["npm ci" if (folder / "package-lock.json").exists() else "npm install"]
    if "build" in scripts:
        install.append("npm run build")
    for bundler, (framework, built) in _BUNDLERS.items():
        if bundler in packages and packages.isdisjoint(_NODE_SERVERS):
            values = {"npm_install": install, "static_folder": built}
            return Starter(framework, {MANIFEST_FILE: "static.toml.j2"}, {**values})
    if "start" not in scripts and (folder / "index.html").exists():
        return _static(folder, install)
    return Starter("Node.js", {MANIFEST_FILE: "node.toml.j2"}, {"npm_install": install})


def _static(folder: Path, npm_install: list[str] | None = None) -> Starter | None:
    for built in "dist", "build", "public", ".":
        if (folder / built / "index.html").exists():
            values: dict[str, object] = {"npm_install": npm_install, "static_folder": built}
            return Starter("static files", {MANIFEST_FILE: "static.toml.j2"}, values)
    return None


def _text(file: Path) -> str:
    return read_file(file).decode(errors="replace") if file.is_file() else ""
