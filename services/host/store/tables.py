"""The tables. Each blob is a message of `proto/`; a change here needs a migration."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, MetaData, String, Table

metadata = MetaData()

# What all sessions on one instance share.
origins = Table(
    "origins",
    metadata,
    Column("id", String, primary_key=True),
    Column("world", LargeBinary, nullable=False),
    Column("start", LargeBinary, nullable=False),
    # The kind's snapshot of the start. For a diagram, that is its board.
    Column("board", LargeBinary, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", String, primary_key=True),
    Column("origin", String, nullable=False, index=True),
    Column("purpose", Integer, nullable=False),
    Column("changed", BigInteger, nullable=False),
    Column("info", LargeBinary, nullable=False),
    # The last request that used up budget without making an entry.
    Column("charged", String, nullable=False),
    Column("last_check", LargeBinary),
    Column("export", LargeBinary),
)

entries = Table(
    "entries",
    metadata,
    Column("session", String, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("entry", LargeBinary, nullable=False),
    # An entry whose diff and patch reverse this one.
    Column("inverse", LargeBinary, nullable=False),
)

calls = Table(
    "calls",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("session", String, nullable=False, index=True),
    Column("call", LargeBinary, nullable=False),
)
