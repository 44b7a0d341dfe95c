"""Store a checkpoint as a base and a delta, with the copy of the content that it was taken of.

Also take ids from the clock, and give saves serials and sanctions timestamps.
"""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, LargeBinary, Text

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.execute("ALTER TABLE zones ADD COLUMN content TEXT REFERENCES contents (digest)")
    op.add_column("zones", Column("refused", LargeBinary))
    op.add_column("tenure", Column("serial", BigInteger, nullable=False, server_default="0"))
    op.add_column("sanctions", Column("made_at", Double, nullable=False, server_default="0"))
    op.create_table(
        "checkpoint_bases",
        Column("zone", Text, primary_key=True),
        Column("state", LargeBinary, nullable=False),
    )
    if op.get_context().dialect.name == "postgresql":
        op.alter_column("accounts", "id", type_=BigInteger, server_default=None)
        op.alter_column("characters", "account", type_=BigInteger)
        op.execute("DROP SEQUENCE accounts_id_seq, guest_numbers")
