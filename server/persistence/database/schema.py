"""The current tables. A change to them needs a new file in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

VERSION = "6"  # the last revision in `migrations`
VERSION_TABLE = "teem_version"

metadata = MetaData()

AccountId = BigInteger().with_variant(Integer, "sqlite")  # 64 bits in both; see `ids`
Key = Text().with_variant(Text(collation="C"), "postgresql")  # in the same order in both

# One row. Each server that starts raises the epoch, and each save checks that the epoch is still
# its own.
tenure = Table(
    "tenure",
    metadata,
    Column("epoch", BigInteger, nullable=False),
    Column("serial", BigInteger, nullable=False, server_default="0"),  # of that server's last save
)

# One row for each account, which also names its first character. Each further character has a row
# too, with an `owner` and no credentials, so that one index keeps all names unique.
accounts = Table(
    "accounts",
    metadata,
    Column("id", AccountId, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False, unique=True),  # the name, folded
    Column("name", Text, nullable=False),
    Column("password", Text, nullable=False),  # an Argon2 hash, or empty for none
    Column("home", Text, nullable=False),  # the network that it last logged in from
    Column("made_at", Double, nullable=False),  # seconds since 1970
    Column("recovery", LargeBinary),  # the digest of its recovery code
    Column("stamp", Text, nullable=False, server_default=""),  # see `server.auth.tokens`
    Column("subject", Text, index=True, unique=True),  # the JWT's `sub` claim
    Column("skeleton", Text, index=True),  # see `server.common.player_names`
    Column("skeleton_version", Text),
    Column("owner", BigInteger, index=True),  # the id of a further character's account
    Column("class_name", Text, nullable=False, server_default=""),  # which that one starts with
)

# Each character as it last left. While it plays, its zone's checkpoint is newer.
characters = Table(
    "characters",
    metadata,
    Column("account", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("saved", Text, nullable=False),  # JSON
    Column("aside", Text, nullable=False),  # JSON: data that does not fit the current content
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
    Column("checkpoint", LargeBinary, nullable=False),  # see `queries.checkpoint_deltas`
    Column("is_whole", Boolean, nullable=False),  # its snapshot is of the same tick
    Column("content", ForeignKey("contents.digest")),  # null for a checkpoint of format 1
    Column("refused", LargeBinary),  # msgpack: the characters whose own rows could not be written
)

# Separate from `zones`, since SQLite rewrites all of a row that changes. A checkpoint of format 1
# has no base.
bases = Table(
    "checkpoint_bases",
    metadata,
    Column("zone", Text, primary_key=True),
    Column("state", LargeBinary, nullable=False),
)

# Separate from `zones`, so that a checkpoint never rewrites a snapshot.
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
    Column("made_at", Double, nullable=False, server_default="0"),
)

records = Table(
    "records",
    metadata,
    Column("type", Key, primary_key=True),
    Column("key", Key, primary_key=True),
    Column("fields", Text, nullable=False),  # JSON
)

# Whoever writes a record keeps up all the rankings that are listed here, whatever its own world
# has.
rankings = Table(
    "rankings",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("definition", Text, nullable=False),  # JSON; see `server.sim.data.rankings`
    Column("built_to", Key),  # while it is being built, the last key that has been ranked
    Column("is_dropped", Boolean, nullable=False),  # its ranks are being deleted
)

ranks = Table(
    "ranks",
    metadata,
    Column("type", Key, primary_key=True),
    Column("key", Key, primary_key=True),
    Column("ranking", BigInteger, primary_key=True),
    Column("per", Key, nullable=False),
    Column("score", Double, nullable=False),  # the lowest is first
    ForeignKeyConstraint(["type", "key"], ["records.type", "records.key"], ondelete="CASCADE"),
    Index("ix_ranks_order", "ranking", "per", "score", "key"),
)

# The remaining tables are for a cluster, and are empty otherwise. Their times are seconds since
# 1970 on the database's own clock, so the machines' clocks need not agree.

processes = Table(
    "processes",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("zones", JSON, nullable=False),  # that it holds, or stands by for
    Column("terms", JSON, nullable=False),  # see `server.cluster.compatibility`
)

leases = Table(
    "leases",
    metadata,
    Column("zone", Text, primary_key=True),
    Column("epoch", BigInteger, nullable=False),  # raised by each claim
    Column("holder", BigInteger, nullable=False),  # a process
    Column("until", Double, nullable=False),
    Column("serial", BigInteger, nullable=False),  # of its holder's last save; 0 before the first
    Column("room", Integer, nullable=False),  # free player slots
)

# The players who are in play or expected. Only the holder of a row's zone writes the row.
residents = Table(
    "residents",
    metadata,
    Column("character", BigInteger, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("zone", Text, nullable=False, index=True),
    Column("party", BigInteger, nullable=False, index=True),
    Column("rank", Integer, nullable=False),
    Column("digest", LargeBinary, nullable=False),  # of the resume token
    Column("applied", BigInteger),  # the last command sequence, only during a zone transfer
    Column("until", Double, index=True),  # when the row expires; null while it has a session
    Column("saved", Text),  # these two are as in `characters`, for a guest
    Column("aside", Text),
    Column("skeleton", Text, index=True),
    Column("ignored", Text),  # as JSON, while the character's row may be out of date
)

tickets = Table(
    "tickets",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("character", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Column("is_onward", Boolean, nullable=False),  # for a transfer, not for a login
    Column("until", Double, nullable=False),
)

# A process has a row for each record that it has locked, or is waiting to lock.
record_locks = Table(
    "record_locks",
    metadata,
    Column("type", Key, primary_key=True),
    Column("key", Key, primary_key=True),
    Column("process", BigInteger, primary_key=True),
    Column("is_held", Boolean, nullable=False),
    Column("since", Double, nullable=False),  # when it began to wait, on its own clock
    Column("until", Double, nullable=False),  # when it stops counting as waiting
)
