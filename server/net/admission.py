"""Where a connection comes from, whether it is the operator's, and how many there may be.

No address is trusted by default, since behind a proxy on the same machine every client has
loopback's. What lifts the limits is the admin token.
"""

import hmac
import logging
import math
import time
from collections import Counter
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from websockets.datastructures import Headers

from server.common.settings import Network, ServerSettings
from server.net import rate_limits

Address = IPv4Address | IPv6Address

HARD_LIMIT_FACTOR = 2  # times a limit: up to that, a connection is told why it is refused
OPERATOR_SECONDS = 60  # for which an address that has shown the token may open many sockets at once

log = logging.getLogger("teem")


@dataclass
class Peer:
    address: Address
    group: str | None  # what its limits go by; None if it is exempt
    is_operator: bool = False  # its request had the admin token
    has_wrong_token: bool = False
    may_be_proxy: bool = False  # one that the operator has not named


class Admission:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self.connections = 0
        self._counts = Counter[str | None]()
        self._admin_connections = Counter[Address]()  # connections that have shown the token
        self._operator_left_at: dict[Address, float] = {}  # when the last of those ended
        self._connecting = self.new_limiter(rate_limits.CONNECTIONS)
        self._guessing = self.new_limiter(rate_limits.FAILED_LOGINS)
        self._warnings = rate_limits.RateLimiter(rate_limits.WARNINGS)
        self._log_lines = rate_limits.TokenBucket(rate_limits.LOG_LINES)

    def new_limiter(self, rate: rate_limits.Rate) -> rate_limits.RateLimiter:
        """For a limit by address. An address that may have more players gets more of everything."""
        factor = self._settings.max_per_address / ServerSettings.max_per_address
        return rate_limits.RateLimiter(rate.times(max(factor, 1)))

    def on_connect(self, peer_name: str) -> Peer:
        """As the socket is accepted, so that one which never speaks is counted too."""
        address = parse_address(peer_name)
        peer = Peer(address, None if self._is_proxy(address) else self._limit_group(address))
        self.connections += 1
        self._counts[peer.group] += 1
        return peer

    def on_disconnect(self, peer: Peer) -> None:
        self.connections -= 1
        self._uncount(peer)
        if peer.is_operator:
            self._admin_connections -= Counter([peer.address])
            self._operator_left_at[peer.address] = time.monotonic()

    def is_over_hard_limit(self, peer: Peer) -> bool:
        """If not, its request is read, since that may have the token or be a health check."""
        settings = self._settings
        since = time.monotonic() - self._operator_left_at.get(peer.address, -math.inf)
        if peer.address in self._admin_connections or since < OPERATOR_SECONDS:
            return False  # a load test opens many at once, which a standby sends on at once
        if peer.group and self._counts[peer.group] > HARD_LIMIT_FACTOR * settings.max_per_address:
            return True
        is_flooded = self.connections > HARD_LIMIT_FACTOR * settings.max_connections
        return is_flooded and not peer.address.is_loopback

    def identify(self, peer: Peer, headers: Headers) -> None:
        """Behind trusted proxies, the client is the last in `X-Forwarded-For` that is not one.
        Whatever stands before that is the client's own word."""
        hops = [hop for each in headers.get_all("X-Forwarded-For") for hop in each.split(",")]
        is_vouched_for = bool(hops) and self._is_proxy(peer.address)
        while hops and self._is_proxy(peer.address):
            peer.address = parse_address(hops.pop())
        if peer.address.is_global:  # with a proxy named, advice to trust this would be a trap
            peer.may_be_proxy = bool(hops) and not self._settings.trusted_proxies
        else:
            peer.may_be_proxy = bool(hops) or not is_vouched_for
        self._uncount(peer)
        peer.group = self._limit_group(peer.address)
        scheme, _, word = next(iter(headers.get_all("Authorization")), "").partition(" ")
        if scheme.lower() == "bearer":
            peer.is_operator = self.check_admin_token(peer, word)
            peer.has_wrong_token = not peer.is_operator
        if peer.is_operator:
            peer.group = None
            self._admin_connections[peer.address] += 1
        self._counts[peer.group] += 1

    def refusal_reason(self, peer: Peer) -> str | None:
        """To a connection for play."""
        if self.connections > self._settings.max_connections:
            return "full"
        if peer.group and self._counts[peer.group] > self._settings.max_per_address:
            return "too_many"
        return "too_fast" if peer.group and not self._connecting[peer.group].take() else None

    def check_admin_token(self, peer: Peer, word: str) -> bool:
        if _token_matches(word, self._settings.run_token):
            return True
        guesses = [self._guessing[peer.group]] if peer.group else []
        if rate_limits.take_from_all(guesses) and _token_matches(word, self._settings.admin_token):
            for each in guesses:
                each.refund()
            return True
        self.warn("bad_token", peer, f"a wrong admin token came from {peer.address}")
        return False

    def report_limit(self, peer: Peer, what: str) -> str:
        """That its address has met a limit. Logs what to set if many share it, and returns that."""
        address, advice = peer.address, []
        if self._is_proxy(address):
            advice.append("That is a trusted proxy, so it must send X-Forwarded-For.")
        elif peer.may_be_proxy:
            advice.append(
                "If that is your proxy or Docker's gateway, have the proxy send X-Forwarded-For, "
                f"and start the server with --trusted-proxies {address} (TEEM_TRUSTED_PROXIES)."
            )
        advice.append(
            "If many players share the address, raise --max-per-address (TEEM_MAX_PER_ADDRESS) "
            f"from {self._settings.max_per_address}."
        )
        advice.append(
            "The admin token that came with this is wrong."
            if peer.has_wrong_token
            else "For `teem load`, set TEEM_ADMIN_TOKEN to the server's token."
        )
        fact, for_operator = f"{what} from the address {address}", " ".join(advice)
        self.warn("address_limited", peer, f"{fact}. {for_operator}")
        return f"{fact}; try again in a minute.\nFor the operator: {for_operator}"

    def warn(self, event: str, peer: Peer, text: str) -> None:
        """At most once a minute for each event and address."""
        if self._warnings[event, peer.group].take() and self._log_lines.take():
            log.warning("%s", text, extra={"event": event, "address": str(peer.address)})

    def _is_proxy(self, address: Address) -> bool:
        return _in_networks(address, self._settings.trusted_proxies)

    def _limit_group(self, address: Address) -> str | None:
        return (
            None
            if _in_networks(address, self._settings.exempt)
            else str(subscriber_network(address))
        )

    def _uncount(self, peer: Peer) -> None:
        self._counts[peer.group] -= 1
        if not self._counts[peer.group]:
            del self._counts[peer.group]


def subscriber_network(address: Address) -> Network:
    """One subscriber has a whole /64 of IPv6."""
    return ip_network((address, 32 if address.version == 4 else 64), strict=False)


def parse_address(text: str) -> Address:
    """A proxy may add a port. All that cannot be read count as one address."""
    text = text.strip()
    text = text.partition(":")[0] if text.count(":") == 1 else text.lstrip("[").partition("]")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return IPv4Address(0)
    return getattr(address, "ipv4_mapped", None) or address


def _token_matches(word: str, token: str | None) -> bool:
    given = word.strip().encode(errors="replace")
    return token is not None and hmac.compare_digest(given, token.encode())


def _in_networks(address: Address, networks: tuple[Network, ...]) -> bool:
    return any(address in each for each in networks)
