"""Add recovery codes, security stamps, JWT subjects and name skeletons."""

from alembic import op
from sqlalchemy import Column, LargeBinary, Text

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("accounts", Column("recovery", LargeBinary))
    op.add_column("accounts", Column("stamp", Text, nullable=False, server_default=""))
    for name in ("subject", "skeleton", "skeleton_version"):
        op.add_column("accounts", Column(name, Text))
    op.add_column("residents", Column("skeleton", Text))
    op.create_index("ix_accounts_subject", "accounts", ["subject"], unique=True)
    op.create_index("ix_accounts_skeleton", "accounts", ["skeleton"])
    op.create_index("ix_residents_skeleton", "residents", ["skeleton"])
