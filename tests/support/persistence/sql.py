"""Changing a server's database from outside."""

from sqlalchemy import NullPool, create_engine


def outside(db):
    """Begin a transaction on a connection that belongs to no server."""
    url = db.replace("postgresql:", "postgresql+psycopg:") if "://" in db else f"sqlite:///{db}"
    return create_engine(url, poolclass=NullPool).begin()


def execute(db, *statements):
    with outside(db) as connection:
        for each in statements:
            connection.exec_driver_sql(each)


def refuse_row_of(db, account):
    """Make the database reject an account's character. Return the statement that undoes it."""
    if "://" in db:
        execute(db, f"ALTER TABLE characters ADD CONSTRAINT no_bob CHECK (account <> {account})")
        return "ALTER TABLE characters DROP CONSTRAINT no_bob"
    trigger = f"BEFORE INSERT ON characters WHEN new.account = {account}"
    execute(db, f"CREATE TRIGGER no_bob {trigger} BEGIN SELECT RAISE(FAIL, 'no_bob'); END")
    return "DROP TRIGGER no_bob"
