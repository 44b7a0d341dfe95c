"""Add the world's records, their rankings, a cluster's locks on them, and its ignore lists."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKeyConstraint, Text

revision = "6"
down_revision = "5"

_Key = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "records",
        *(Column(name, _Key, primary_key=True) for name in ("type", "key")),
        Column("fields", Text, nullable=False),
    )
    op.create_table(
        "rankings",
        Column("id", BigInteger, primary_key=True, autoincrement=False),
        Column("definition", Text, nullable=False),
        Column("built_to", _Key),
        Column("is_dropped", Boolean, nullable=False),
    )
    op.create_table(
        "ranks",
        *(Column(name, _Key, primary_key=True) for name in ("type", "key")),
        Column("ranking", BigInteger, primary_key=True),
        Column("per", _Key, nullable=False),
        Column("score", Double, nullable=False),
        ForeignKeyConstraint(["type", "key"], ["records.type", "records.key"], ondelete="CASCADE"),
    )
    op.create_index("ix_ranks_order", "ranks", ["ranking", "per", "score", "key"])
    op.add_column("residents", Column("ignored", Text))
    op.create_table(
        "record_locks",
        *(Column(name, _Key, primary_key=True) for name in ("type", "key")),
        Column("process", BigInteger, primary_key=True),
        Column("is_held", Boolean, nullable=False),
        *(Column(name, Double, nullable=False) for name in ("since", "until")),
    )
