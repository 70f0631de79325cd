"""`tasks add-variants`."""

from collections.abc import Sequence
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from practonaut.base.errors import BadInput
from practonaut.cli.fairness import ungiven_json, warn_of_ungiven
from practonaut.cli.options import AsJson
from practonaut.cli.output import say, say_json

if TYPE_CHECKING:
    from practonaut.worlds.formats import Language, Oracle, WorldFile
    from practonaut.worlds.variant_tables import Table

_MOST_PROBLEMS_SHOWN = 3


def add_variants(
    folder: Annotated[Path, typer.Argument(help="The task's folder.")],
    table: Annotated[
        Path, typer.Argument(help="A CSV file: the task's own values, then a row for each variant.")
    ],
    table_de: Annotated[
        Path | None, typer.Option(help="The same for German. Default: the first table.")
    ] = None,
    rewrite: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TABLE.COLUMN",
            help="On a web app: a variant also rewrites this in the start. Can be repeated.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give a task variants from a table of values. It is changed only if all of them are valid."""
    from practonaut.base.jsonfiles import load
    from practonaut.client.owner import Owner
    from practonaut.kinds import kind_of
    from practonaut.validation.self_checks import check_instances
    from practonaut.worlds.formats import WorldFile
    from practonaut.worlds.instances import TaskFolder
    from practonaut.worlds.variant_tables import with_labels

    file = load(folder / "world/world.json", WorldFile)
    if file.labels:
        raise BadInput(f'{folder} has variants already. Edit "labels" in its world.json.')
    file = with_labels(file, _tables(file, table, table_de))
    task = TaskFolder(folder / "world").instance()
    file, oracle = kind_of(file.app).authoring.marked(file, task, rewrite or ())
    with TemporaryDirectory() as scratch, Owner() as owner:
        draft = Path(scratch) / folder.resolve().name
        copytree(folder / "world", draft / "world")
        _write(file, oracle, draft)
        instances = TaskFolder(draft / "world").instances()
        _, problems, ungiven = check_instances(str(folder), instances, owner)
    _require_valid(problems, folder)
    _write(file, oracle, folder)
    prompts = [
        {"language": one.world.language, "seed": one.seed, "prompt": one.world.prompt}
        for one in instances
    ]
    if as_json:
        say_json({"folder": str(folder), "variants": prompts, **ungiven_json(ungiven)})
        return
    say(*(f"{one['language']} seed {one['seed']}: {one['prompt']}" for one in prompts))
    warn_of_ungiven(ungiven)
    say(f"Saved to {folder}.")


def _tables(file: "WorldFile", own: Path, german: Path | None) -> dict["Language", "Table"]:
    from practonaut.worlds.variant_tables import read_table

    tables = dict.fromkeys([file.language, *file.translations], read_table(own))
    if german and "de" not in file.translations:
        raise BadInput("--table-de is for a task that has a German translation.")
    if german:
        tables["de"] = read_table(german)
    return tables


def _require_valid(problems: Sequence[str], folder: Path) -> None:
    if problems:
        reasons = " ".join(problems[:_MOST_PROBLEMS_SHOWN])
        raise BadInput(f"Not every variant is valid, so {folder} is as it was. {reasons}")


def _write(file: "WorldFile", oracle: "Oracle", folder: Path) -> None:
    from practonaut.base.files import write_file
    from practonaut.base.jsonfiles import readable
    from practonaut.worlds.instances import write_oracle

    write_oracle(oracle, folder)
    write_file(folder / "world/world.json", readable(file.model_dump(exclude_unset=True)) + "\n")
