"""Sessions, their histories and their call logs."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "origins",
        Column("id", String, primary_key=True),
        Column("world", LargeBinary, nullable=False),
        Column("start", LargeBinary, nullable=False),
        Column("board", LargeBinary, nullable=False),
    )
    op.create_table(
        "sessions",
        Column("id", String, primary_key=True),
        Column("origin", String, nullable=False, index=True),
        Column("purpose", Integer, nullable=False),
        Column("changed", BigInteger, nullable=False),
        Column("info", LargeBinary, nullable=False),
        Column("charged", String, nullable=False),
        Column("last_check", LargeBinary),
        Column("export", LargeBinary),
    )
    op.create_table(
        "entries",
        Column("session", String, primary_key=True),
        Column("revision", Integer, primary_key=True),
        Column("entry", LargeBinary, nullable=False),
        Column("inverse", LargeBinary, nullable=False),
    )
    op.create_table(
        "calls",
        Column("number", Integer, primary_key=True),
        Column("session", String, nullable=False, index=True),
        Column("call", LargeBinary, nullable=False),
    )
