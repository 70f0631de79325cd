"""Finds what a command needs to see: its programs with their runtimes, and the files it names."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from os.path import exists, isdir, isfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from practonaut.base.errors import BadInput
from practonaut.bench.seal.answers import is_answer
from practonaut.bench.seal.listing import PACKAGE_FOLDERS

# What a script may start by name alone.
INTERPRETERS = ("python", "python3", "node")

_PYTHON = re.compile(r"(python|pypy)[\d.]*t?")
_ASK_PYTHON = (
    "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix, *sys.path]))"
)
_PARTS_OF_A_RUNTIME = ("bin", "lib", "lib64", "libexec", "include", "etc", "ssl", "conda-meta")
# Of pyenv, asdf and their kin.
_PARTS_OF_A_VERSION_MANAGER = (
    *("shims", "bin", "lib", "libexec", "plugins", "pyenv.d", "rbenv.d"),
    *("version", "versions", "installs"),
)
_SCRIPTS_OF_NODE = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_LONGEST_SHEBANG = 512
_CERTIFICATES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    "NODE_EXTRA_CA_CERTS",
)


def is_too_wide(folder: Path) -> bool:
    """Whether it holds the files of many programs, as the home does, and is never shown whole."""
    home = Path.home().resolve()
    in_the_home = ("", ".cache", ".config", ".local", ".local/share")
    elsewhere = (
        *("/", "/home", "/media", "/mnt", "/root", "/run", "/tmp"),
        *("/usr", "/usr/local", "/var", "/var/tmp"),
    )
    return folder in {*map(home.joinpath, in_the_home), *map(Path, elsewhere)}


class Needs:
    """The files, folders and variables that a command needs in order to run in the sandbox."""

    def __init__(self, command: Sequence[str], also: Sequence[str] = ()) -> None:
        """`also` are programs that the command may start without naming them."""
        # The user's files and folders, which may hold answers.
        self.paths: set[Path] = set()
        # Installed software, which is shown whole.
        self.runtimes: set[Path] = set()
        # What makes the command work in an empty folder as it does in the current one.
        self.environment: dict[str, str] = {}
        self.node_modules: Path | None = None
        self._programs: set[Path] = set()
        words = [*_words_of(command)]
        for word in *words, *also:
            if found := shutil.which(word):
                self._add_program(Path(found).absolute())
            elif word.startswith("/") and exists(word):
                self._add_named(Path(word))
        self.paths |= {Path(os.environ[name]) for name in _CERTIFICATES if os.environ.get(name)}
        if module := local_module(command):
            self.paths |= {module.absolute(), Path.cwd()}
            search = filter(None, (str(Path.cwd()), os.environ.get("PYTHONPATH")))
            self.environment["PYTHONPATH"] = os.pathsep.join(search)
        for number, word in enumerate(words):
            match Path(word).name:
                case "uv" | "uvx":
                    self._add_uv(word, words[number + 1 :])
                case "npx" | "npm":
                    self._add_npm()

    def _add_named(self, path: Path) -> None:
        self.paths.add(path)
        real = path.resolve()
        if is_answer(real):
            return
        folder = real if isdir(real) else real.parent
        self._add_folder(folder)
        if not is_too_wide(folder):
            for settings in folder.glob("*/pyvenv.cfg"):
                self._add_program(settings.parent / "bin/python")
        if real.suffix in _SCRIPTS_OF_NODE or "node_modules" in real.parts:
            self._add_node_packages(folder)

    def _add_folder(self, folder: Path) -> None:
        is_installed = folder.name in PACKAGE_FOLDERS
        (self.runtimes if is_installed else self.paths).add(folder)

    def _add_program(self, program: Path) -> None:
        if program in self._programs or not isfile(program):
            return
        self._programs.add(program)
        real = program.resolve()
        self._add_named(program)
        if program.parent.name == "shims":
            self.runtimes |= {program.parents[1] / part for part in _PARTS_OF_A_VERSION_MANAGER}
        if _PYTHON.fullmatch(program.name):
            self._add_python([str(program)])
        elif real.name == "node":
            self._add_runtime(real.parents[1])
        elif real.parent.name == "bin" and not is_too_wide(real.parents[1]):
            self.paths |= {real.parents[1] / part for part in ("lib", "libexec", "share", "conf")}
            self._add_program(real.with_name("python"))
        for word in _shebang(real):
            if found := shutil.which(word):
                self._add_program(Path(found))

    def _add_runtime(self, prefix: Path) -> None:
        """Not the whole prefix: a virtual environment may be made in a project's own folder."""
        parts = {prefix / part for part in _PARTS_OF_A_RUNTIME}
        if prefix == Path.home() or exists(prefix / "pyvenv.cfg"):
            self.paths |= {*parts, prefix / "pyvenv.cfg"}
        else:
            self.runtimes |= parts

    def _add_python(self, python: list[str]) -> subprocess.CompletedProcess[str]:
        """Asks it, because only it knows its search path."""
        asked = _run(*python, "-c", _ASK_PYTHON)
        with suppress(ValueError, IndexError):
            program, prefix, base, *search = json.loads(asked.stdout.splitlines()[-1])
            self.paths.add(Path(program))
            self._add_runtime(Path(prefix))
            self._add_runtime(Path(base))
            if exists(project := Path(prefix).with_name("pyproject.toml")):
                self.paths.add(project)
            for folder in map(Path, filter(None, search)):
                self._add_folder(folder)
                self.paths |= {*_editable_projects(folder)}
        return asked

    def _add_node_packages(self, folder: Path) -> None:
        """Node looks for them in each folder above a script."""
        for above in folder, *folder.parents:
            self.paths.add(above / "package.json")
            if isdir(packages := above / "node_modules") and packages not in self.runtimes:
                self.runtimes.add(packages)
                members = (*packages.glob("[!.@]*"), *packages.glob("@*/*"))
                self.paths |= {member for member in members if member.is_symlink()}

    def _add_npm(self) -> None:
        self.paths.add(Path.home() / ".npmrc")
        if project := _nearest("node_modules", Path.cwd()):
            self._add_node_packages(project)
            self.node_modules = project / "node_modules"

    def _add_uv(self, uv: str, arguments: list[str]) -> None:
        self.paths.add(Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "uv"))
        if pythons := _run(uv, "python", "dir").stdout.strip():
            self.runtimes.add(Path(pythons))
            self.environment["UV_PYTHON_INSTALL_DIR"] = pythons
        chosen, passed_on = _options_of_uv(arguments)
        start = Path(chosen.directory, chosen.project).absolute()
        project = _nearest("pyproject.toml", start)
        if "run" not in arguments or arguments[0] == "tool" or chosen.no_project or not project:
            return
        # The project's environment is read-only under the seal, so uv brings it up to date now.
        asked = self._add_python([uv, "run", f"--project={project}", *passed_on, "python"])
        if asked.returncode:
            raise BadInput(f"uv cannot set up {project}: {asked.stderr.strip()}")
        self.paths |= {project, project / "pyproject.toml", project / "uv.lock"}
        self.environment |= {"UV_PROJECT": str(project), "UV_NO_SYNC": "1"}


def local_module(command: Sequence[str]) -> Path | None:
    """What `python -m` would find in the current folder."""
    for option, name in pairwise(command):
        if option == "-m" and (top := name.partition(".")[0]).isidentifier():
            return next(filter(exists, (Path(top), Path(f"{top}.py"))), None)
    return None


def _words_of(command: Sequence[str]) -> Iterator[str]:
    """Also those within a word, as in `sh -c "python /my/agent.py"` or `--config=/my/file`."""
    for word in command:
        parts = [word]
        with suppress(ValueError):
            parts += [part for part in shlex.split(word) if part != word]
        for part in parts:
            yield os.path.expanduser(part)
            if "=" in part:
                yield from part.partition("=")[2].split(os.pathsep)


def _shebang(program: Path) -> list[str]:
    with suppress(OSError), program.open("rb") as file:
        if (line := file.readline(_LONGEST_SHEBANG)).startswith(b"#!"):
            return os.fsdecode(line.removeprefix(b"#!")).split()
    return []


def _editable_projects(packages: Path) -> Iterator[Path]:
    for file in packages.glob("*.dist-info/direct_url.json"):
        origin = json.loads(file.read_bytes())
        if origin.get("dir_info", {}).get("editable"):
            yield Path(url2pathname(urlsplit(origin["url"]).path))


def _options_of_uv(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Those that choose the project, and those that decide what its environment holds."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", default=".", nargs="?")
    parser.add_argument("--project", default=os.environ.get("UV_PROJECT", "."), nargs="?")
    parser.add_argument("--no-project", action="store_true")
    own = [*takewhile(lambda word: word not in ("python", "-m") and not isfile(word), arguments)]
    switches = ("--all-extras", "--all-groups", "--frozen", "--locked", "--no-sync", "--offline")
    valued = ("--extra", "--group", "--package", "--python")
    passed_on = [word for word in own if word in switches]
    passed_on += [word for word in own if "=" in word and word.partition("=")[0] in valued]
    passed_on += [f"{option}={value}" for option, value in pairwise(own) if option in valued]
    return parser.parse_known_args(own)[0], passed_on


def _nearest(name: str, start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if exists(folder / name)), None)


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    """Away from the current folder, as the agent will be."""
    try:
        return subprocess.run(
            command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))
