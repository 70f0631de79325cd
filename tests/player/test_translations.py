"""A message is translated by its whole English text, so a rewording must reach the list too."""

import ast
import re
import tomllib
from pathlib import Path

import practonaut
from practonaut.services.player.kinds import PLAYERS
from practonaut.services.player.translations import GENERAL

PACKAGE = Path(practonaut.__file__).parent
VALUE = re.compile(r"\$?\{[^{}]*\}")


def python_texts(node):
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=pieces):
            yield "".join(one.value if isinstance(one, ast.Constant) else "{}" for one in pieces)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from python_texts(child)


def toml_texts(value):
    if isinstance(value, dict):
        for child in value.values():
            yield from toml_texts(child)
    elif isinstance(value, str):
        yield value


def typescript_texts(source):
    joined = re.sub(r'"\s*\+\s*"', "", source)
    return [text for _, text in re.findall(r"""(["'`])(.*?)\1""", joined)]


def source_texts():
    for path in {*PACKAGE.rglob("*"), *(PACKAGE / "services").rglob("*")}:
        if "dist" in path.relative_to(PACKAGE).parts:
            continue
        if path.suffix == ".py":
            yield from python_texts(ast.parse(path.read_text()))
        elif path.suffix == ".toml" and path.name != "failures.toml":
            yield from toml_texts(tomllib.loads(path.read_text()))
        elif path.suffix == ".ts":
            yield from typescript_texts(path.read_text())


def occurs(template, in_source):
    """A value at a template's very end may stand for the rest of a longer message."""
    template = VALUE.sub("{}", template)
    if template.endswith("{}"):
        return any(text.startswith(template.removesuffix("{}")) for text in in_source)
    return template in in_source


def test_every_translated_message_is_still_in_the_source():
    in_source = {VALUE.sub("{}", text) for text in source_texts()}
    missing = [
        template
        for translations in (GENERAL, *(player.translations for player in PLAYERS.values()))
        for message in translations.messages
        for template in message.get("built_from", [message["original"]])
        if not occurs(template, in_source)
    ]
    assert not missing, "Reword these in failures.toml too:\n" + "\n".join(missing)
