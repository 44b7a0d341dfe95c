"""The operator's settings for who may connect and how clients are served."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network

Network = IPv4Network | IPv6Network

LOOPBACK = ip_network("127.0.0.0/8"), ip_network("::1")


@dataclass(frozen=True)
class ServerSettings:
    guests: bool = True
    registration: bool = True
    reserved_names: tuple[str, ...] = ()  # besides those of `server.common.player_names`
    jwt_key: bytes | None = field(default=None, repr=False)  # see `server.auth.jwts`
    jwt_audience: str | None = None
    jwt_issuer: str | None = None
    max_connections: int = 10_000
    max_per_address: int = 20  # the other per-address limits scale with this
    exempt: tuple[Network, ...] = ()  # from every per-address limit
    trusted_proxies: tuple[Network, ...] = ()
    origins: tuple[str, ...] = ()  # web origins that may connect; empty allows all
    is_dev_mode: bool = False  # lets an inspector pause the world, and spawn and move entities
    is_shared: bool = False  # in a cluster; the web client may then connect to other processes
    admin_token: str | None = field(default=None, repr=False)  # chosen by the operator
    # A second admin token, generated for one run. It is too long to guess, so attempts with it are
    # never rate-limited.
    run_token: str | None = field(default=None, repr=False)
    sheds_load: bool = True  # under overload; see `server.loop.load_shedding`
