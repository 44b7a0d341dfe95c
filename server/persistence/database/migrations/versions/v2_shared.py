"""Add the cluster's tables: processes, leases, residents and tickets."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "processes",
        Column("id", BigInteger, primary_key=True, autoincrement=False),
        Column("url", Text, nullable=False),
        *(Column(name, JSON, nullable=False) for name in ("zones", "terms")),
    )
    op.create_table(
        "leases",
        Column("zone", Text, primary_key=True),
        *(Column(name, BigInteger, nullable=False) for name in ("epoch", "holder", "serial")),
        Column("until", Double, nullable=False),
        Column("room", Integer, nullable=False),
    )
    op.create_table(
        "residents",
        Column("character", BigInteger, primary_key=True, autoincrement=False),
        *(Column(name, Text, nullable=False, index=True) for name in ("key", "zone")),
        Column("name", Text, nullable=False),
        Column("party", BigInteger, nullable=False, index=True),
        Column("rank", Integer, nullable=False),
        Column("digest", LargeBinary, nullable=False),
        Column("applied", BigInteger),
        Column("until", Double, index=True),
        *(Column(name, Text) for name in ("saved", "aside")),
    )
    op.create_table(
        "tickets",
        Column("digest", LargeBinary, primary_key=True),
        Column("character", BigInteger, nullable=False),
        Column("name", Text, nullable=False),
        Column("is_onward", Boolean, nullable=False),
        Column("until", Double, nullable=False),
    )
    if op.get_context().dialect.name == "postgresql":
        op.execute("CREATE SEQUENCE guest_numbers")
