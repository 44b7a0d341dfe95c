"""Parsing and redacting PostgreSQL URLs.

The form is libpq's: postgresql://user:password@host:port,host:port/name?options

The user and the password are split off first. So a password may contain any character unescaped,
and no part of it can appear in an error message as if it were a host.
"""

import re
from urllib.parse import quote, unquote

from server.common.extras import require_extra

_URL = re.compile(
    r"""postgres(?:ql)?(?:\+\w+)?://
    (?: (?P<user>[^:/?]*?) (?: :(?P<password>(?:(?!\?[a-z_]+=).)*) )? @ )?
    (?P<rest>[^@?]*(?:\?.*)?)""",
    re.VERBOSE,
)


def parse_url(url: str) -> dict[str, str] | None:
    """Return a URL's connection parameters, or None if it is invalid. libpq's error is not passed
    on, since it quotes the URL.
    """
    if not (parts := _URL.fullmatch(url)):
        return None
    require_extra("postgres")
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        found = conninfo_to_dict(f"postgresql://{parts['rest'].replace('@', '%40')}")
    except (ProgrammingError, ValueError):
        return None
    # A port that is not a number is really a password with no host after it.
    if not re.fullmatch(r"[\d,]*", str(found.get("port", ""))):
        return None
    login = {name: unquote(parts[name]) for name in ("user", "password") if parts[name]}
    return login | {name: str(value) for name, value in found.items()}


def redact_url(where: str) -> str:
    """Return a file's path unchanged, or a URL without its password and options."""
    if "://" not in where:
        return where
    if (parameters := parse_url(where)) is None:
        return "the database's URL"
    names = parameters.get("host", "").split(",")
    hosts = [f"[{each}]" if ":" in each else quote(each, safe="") for each in names]
    ports = parameters.get("port", "").split(",") * len(hosts)
    servers = (f"{host}:{port}" if port else host for host, port in zip(hosts, ports, strict=False))
    login = parameters.get("user", "") + ":***" * ("password" in parameters)
    return f"postgresql://{login and f'{login}@'}{','.join(servers)}/{parameters.get('dbname', '')}"
