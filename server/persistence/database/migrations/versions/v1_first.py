"""Create the tables for accounts, characters, zones and sanctions."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.bulk_insert(
        op.create_table("tenure", Column("epoch", BigInteger, nullable=False)), [{"epoch": 0}]
    )
    op.create_table(
        "accounts",
        Column("id", Integer, primary_key=True),
        Column("key", Text, nullable=False, unique=True),
        *(Column(name, Text, nullable=False) for name in ("name", "password", "home")),
        Column("made_at", Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "characters",
        Column(
            "account", Integer, ForeignKey("accounts.id"), primary_key=True, autoincrement=False
        ),
        *(Column(name, Text, nullable=False) for name in ("saved", "aside")),
    )
    op.create_table(
        "contents",
        Column("digest", Text, primary_key=True),
        Column("files", LargeBinary, nullable=False),
    )
    op.create_table(
        "zones",
        Column("name", Text, primary_key=True),
        Column("checkpoint", LargeBinary, nullable=False),
        Column("is_whole", Boolean, nullable=False),
    )
    op.create_table(
        "snapshots",
        Column("zone", Text, primary_key=True),
        Column("content", Text, ForeignKey("contents.digest"), nullable=False),
        Column("state", LargeBinary, nullable=False),
    )
    op.create_table(
        "sanctions",
        *(Column(name, Text, primary_key=True) for name in ("sort", "target")),
        Column("until", Double),
        Column("reason", Text, nullable=False),
    )
