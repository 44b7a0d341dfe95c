"""What an operator decides about who may connect, and how they are served."""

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
    max_per_address: int = 20  # the other limits by address grow with it
    exempt: tuple[Network, ...] = ()  # from every limit that goes by address
    trusted_proxies: tuple[Network, ...] = ()
    origins: tuple[str, ...] = ()  # of the pages that may connect; with none, any may
    is_dev_mode: bool = False  # an inspector may then pause it, and spawn and move things
    is_shared: bool = False  # its page must then be free to connect to other processes
    admin_token: str | None = field(default=None, repr=False)  # that the operator chose
    # Works as that does. It is made for one run, and too long to guess, so it is never throttled.
    run_token: str | None = field(default=None, repr=False)
    sheds_load: bool = True  # under overload; see `server.loop.load_shedding`
