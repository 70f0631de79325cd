"""Opens the database, and brings it up to this version's tables."""

from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, inspect

from practonaut.base.errors import Unavailable

_MIGRATIONS = Path(__file__).parent / "migrations"
# On a Mac, only `fullfsync` makes the drive empty its own cache. Elsewhere it changes nothing.
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", f"journal_size_limit={2**24}")


def connect(file: Path) -> Connection:
    connection = create_engine(URL.create("sqlite", database=str(file))).connect()
    for pragma in _PRAGMAS:
        connection.exec_driver_sql(f"PRAGMA {pragma}")
    known = sorted(script.name[:4] for script in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    found = None
    if inspect(connection).has_table("alembic_version"):
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in known:
        raise Unavailable(f"{file} was written by a newer Practonaut. Upgrade to open it.")
    if found != known[-1]:
        _migrate(connection)
    connection.commit()
    return connection


def _migrate(connection: Connection) -> None:
    # Alembic takes longer to import than the host takes to start, and is rarely needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    # sqlite3 opens no transaction for DDL by itself, and a kill must not leave half a schema.
    connection.exec_driver_sql("BEGIN")
    command.upgrade(config, "head")
