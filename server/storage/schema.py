"""The tables as they are now. A change to them needs a new file in `migrations/versions`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

VERSION_TABLE = "teem_version"

metadata = MetaData()

# One row. Each server that starts raises the epoch, and each save checks that it is still its own.
tenure = Table("tenure", metadata, Column("epoch", BigInteger, nullable=False))

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # the name, folded
    Column("name", Text, nullable=False),
    Column("password", Text, nullable=False),  # Argon2's own form, with its salt and settings
    Column("home", Text, nullable=False),  # the network that it last logged in from
    Column("made_at", Double, nullable=False),  # seconds since 1970
    sqlite_autoincrement=True,
)

# Each is as it last left. While it plays, its zone's checkpoint is newer.
characters = Table(
    "characters",
    metadata,
    Column("account", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("saved", Text, nullable=False),  # JSON
    Column("aside", Text, nullable=False),  # likewise: what the world has no place for now
)

contents = Table(
    "contents",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("files", LargeBinary, nullable=False),
)

zones = Table(
    "zones",
    metadata,
    Column("name", Text, primary_key=True),
    Column("checkpoint", LargeBinary, nullable=False),
    Column("is_whole", Boolean, nullable=False),  # its snapshot is of the same tick
)

# Apart from `zones`, so that a checkpoint never rewrites a snapshot.
snapshots = Table(
    "snapshots",
    metadata,
    Column("zone", Text, primary_key=True),
    Column("content", ForeignKey("contents.digest"), nullable=False),
    Column("state", LargeBinary, nullable=False),
)

sanctions = Table(
    "sanctions",
    metadata,
    Column("sort", Text, primary_key=True),
    Column("target", Text, primary_key=True),  # a folded name, or a network
    Column("until", Double),
    Column("reason", Text, nullable=False),
)
