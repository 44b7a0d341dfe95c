"""Let an account have further characters."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("accounts", Column("owner", BigInteger))
    op.add_column("accounts", Column("class_name", Text, nullable=False, server_default=""))
    op.create_index("ix_accounts_owner", "accounts", ["owner"])
