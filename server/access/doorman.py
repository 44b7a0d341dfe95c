"""Where a connection comes from, and how many there may be."""

import hmac
from collections import Counter
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from server import limits
from server.settings import Network, Settings

Address = IPv4Address | IPv6Address

SPARE = 2  # times a limit: up to that, a connection is told why it is refused
_OF_A_PROXY = (
    "forwarded",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-real-ip",
    "via",
)


@dataclass
class Visitor:
    address: Address
    group: str | None  # what its limits go by; None if it is exempt
    is_local: bool = False  # on loopback, and through no proxy


class Doorman:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.connections = 0
        self._counts = Counter[str | None]()
        self._connecting = limits.Throttle(limits.CONNECTING)
        self._guessing = limits.Throttle(limits.GUESSING)

    def arrive(self, peer: str) -> Visitor:
        """As the socket is accepted, so that one which never speaks is counted too."""
        address = read_address(peer)
        is_proxy = _is_in(address, self._settings.trusted_proxies)
        visitor = Visitor(address, None if is_proxy else self._group_of(address))
        self.connections += 1
        self._counts[visitor.group] += 1
        return visitor

    def depart(self, visitor: Visitor) -> None:
        self.connections -= 1
        self._uncount(visitor)

    def is_overrun(self, visitor: Visitor) -> bool:
        """Loopback always gets an answer, for the sake of health checks and `teem admin`."""
        settings = self._settings
        if visitor.group and self._counts[visitor.group] > SPARE * settings.max_per_address:
            return True
        return (
            self.connections > SPARE * settings.max_connections and not visitor.address.is_loopback
        )

    def identify(self, visitor: Visitor, headers: Headers) -> None:
        """Behind trusted proxies, the client is the last in `X-Forwarded-For` that is not one.
        Whatever stands before that is the client's own word."""
        hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
        visitor.is_local = (
            visitor.address.is_loopback
            and not any(name in headers for name in _OF_A_PROXY)
            and all(map(_names_loopback, headers.get_all("Host")))
        )
        while (
            "X-Forwarded-For" in headers
            and hops
            and _is_in(visitor.address, self._settings.trusted_proxies)
        ):
            visitor.address = read_address(hops.pop())
        self._uncount(visitor)
        visitor.group = self._group_of(visitor.address)
        self._counts[visitor.group] += 1

    def objection_to(self, visitor: Visitor) -> str | None:
        """To a connection for play."""
        if self.connections > self._settings.max_connections:
            return "full"
        if visitor.group and self._counts[visitor.group] > self._settings.max_per_address:
            return "too_many"
        return "too_fast" if visitor.group and not self._connecting[visitor.group].take() else None

    def guesses_of(self, visitor: Visitor) -> list[limits.Allowance]:
        return [self._guessing[visitor.group]] if visitor.group else []

    def is_operator(self, visitor: Visitor, headers: Headers) -> bool:
        if len(given := headers.get_all("Authorization")) != 1:
            return False
        scheme, _, word = given[0].partition(" ")
        return self.knows_token(visitor, word) and scheme.lower() == "bearer"

    def knows_token(self, visitor: Visitor, word: str) -> bool:
        token = self._settings.admin_token
        if not token or not all(each.take() for each in self.guesses_of(visitor)):
            return False
        is_right = hmac.compare_digest(word.strip().encode(errors="replace"), token.encode())
        for each in self.guesses_of(visitor) if is_right else ():
            each.give_back()
        return is_right

    def _group_of(self, address: Address) -> str | None:
        return None if _is_in(address, self._settings.exempt) else str(home_of(address))

    def _uncount(self, visitor: Visitor) -> None:
        self._counts[visitor.group] -= 1
        if not self._counts[visitor.group]:
            del self._counts[visitor.group]


def home_of(address: Address) -> Network:
    """One subscriber has a whole /64 of IPv6."""
    return ip_network((address, 32 if address.version == 4 else 64), strict=False)


def read_address(text: str) -> Address:
    """A proxy may add a port. All that cannot be read count as one address."""
    text = text.strip()
    text = text.partition(":")[0] if text.count(":") == 1 else text.lstrip("[").partition("]")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return IPv4Address(0)
    return getattr(address, "ipv4_mapped", None) or address


def _names_loopback(host: str) -> bool:
    return host.partition(":")[0].lower() == "localhost" or read_address(host).is_loopback


def _is_in(address: Address, networks: tuple[Network, ...]) -> bool:
    return any(address in each for each in networks)
