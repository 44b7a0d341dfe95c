"""A PostgreSQL URL, as libpq reads it: postgresql://user:password@host:port,host:port/name?options

The user and the password are taken off first. So a password may have any character unescaped, and
no part of one can turn up in a message as if it were a host.
"""

import re
from urllib.parse import quote, unquote

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

_URL = re.compile(
    r"""postgres(?:ql)?(?:\+\w+)?://
    (?: (?P<user>[^:/?]*?) (?: :(?P<password>(?:(?!\?[a-z_]+=).)*) )? @ )?
    (?P<rest>[^@?]*(?:\?.*)?)""",
    re.VERBOSE,
)


def parse_url(url: str) -> dict[str, str] | None:
    """None if it cannot be read. libpq's reason is not passed on, since it quotes the URL."""
    if not (parts := _URL.fullmatch(url)):
        return None
    try:
        found = conninfo_to_dict(f"postgresql://{parts['rest'].replace('@', '%40')}")
    except (ProgrammingError, ValueError):
        return None
    if not re.fullmatch(r"[\d,]*", str(found.get("port", ""))):  # a password, with no host after it
        return None
    login = {name: unquote(parts[name]) for name in ("user", "password") if parts[name]}
    return login | {name: str(value) for name, value in found.items()}


def redact_url(where: str) -> str:
    """A file's path, or a URL without its password and its options."""
    if "://" not in where:
        return where
    if (given := parse_url(where)) is None:
        return "the database's URL"
    names = given.get("host", "").split(",")
    hosts = [f"[{each}]" if ":" in each else quote(each, safe="") for each in names]
    ports = given.get("port", "").split(",") * len(hosts)
    servers = (f"{host}:{port}" if port else host for host, port in zip(hosts, ports, strict=False))
    login = given.get("user", "") + ":***" * ("password" in given)
    return f"postgresql://{login and f'{login}@'}{','.join(servers)}/{given.get('dbname', '')}"
