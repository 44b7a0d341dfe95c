"""Admission control: a connection's address, whether it is the operator's, and connection limits.

No address is trusted by default, because behind a proxy on the same machine every client has the
loopback address. Only the admin token lifts the limits.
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

HARD_LIMIT_FACTOR = 2  # up to this multiple of a limit, a refused client is told why
OPERATOR_SECONDS = 60  # how long an operator's address stays free of the hard limit after it leaves

log = logging.getLogger("teem")


@dataclass
class Peer:
    address: Address
    group: str | None  # the key of its per-address limits; None if it is exempt
    is_operator: bool = False  # its request had the admin token
    has_wrong_token: bool = False
    may_be_proxy: bool = False  # the address may be a proxy that is not in `trusted_proxies`


class Admission:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self.connections = 0
        self._counts = Counter[str | None]()
        self._admin_connections = Counter[Address]()  # open connections with the admin token
        self._operator_left_at: dict[Address, float] = {}  # when the last of them closed
        self._connection_limiter = self.new_limiter(rate_limits.CONNECTIONS)
        self._token_limiter = self.new_limiter(rate_limits.FAILED_LOGINS)
        self._warnings = rate_limits.RateLimiter(rate_limits.WARNINGS)
        self._log_lines = rate_limits.TokenBucket(rate_limits.LOG_LINES)

    def new_limiter(self, rate: rate_limits.Rate) -> rate_limits.RateLimiter:
        """Create a per-address rate limiter, scaled up if `max_per_address` is above its
        default.
        """
        factor = self._settings.max_per_address / ServerSettings.max_per_address
        return rate_limits.RateLimiter(rate.times(max(factor, 1)))

    def on_connect(self, peer_name: str) -> Peer:
        """Count a socket as soon as it is accepted, so that a silent one is counted too."""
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
        """Return whether to drop the socket without reading its request.

        Below the hard limit the request is read, since it may have the admin token or be a health
        check.
        """
        settings = self._settings
        since = time.monotonic() - self._operator_left_at.get(peer.address, -math.inf)
        if peer.address in self._admin_connections or since < OPERATOR_SECONDS:
            return False  # a load test opens many at once, and a standby redirects them at once
        if peer.group and self._counts[peer.group] > HARD_LIMIT_FACTOR * settings.max_per_address:
            return True
        is_flooded = self.connections > HARD_LIMIT_FACTOR * settings.max_connections
        return is_flooded and not peer.address.is_loopback

    def identify(self, peer: Peer, headers: Headers) -> None:
        """Work out the peer's real address and its operator status from the request's headers.

        Behind trusted proxies, the client is the last address in `X-Forwarded-For` that is not a
        trusted proxy. Earlier entries come from the client and could be forged.
        """
        hops = [hop for each in headers.get_all("X-Forwarded-For") for hop in each.split(",")]
        is_vouched_for = bool(hops) and self._is_proxy(peer.address)
        while hops and self._is_proxy(peer.address):
            peer.address = parse_address(hops.pop())
        # If a proxy is already configured, advising the operator to trust this address is unsafe.
        if peer.address.is_global:
            peer.may_be_proxy = bool(hops) and not self._settings.trusted_proxies
        else:
            peer.may_be_proxy = bool(hops) or not is_vouched_for
        self._uncount(peer)
        peer.group = self._limit_group(peer.address)
        scheme, _, supplied = next(iter(headers.get_all("Authorization")), "").partition(" ")
        if scheme.lower() == "bearer":
            peer.is_operator = self.check_admin_token(peer, supplied)
            peer.has_wrong_token = not peer.is_operator
        if peer.is_operator:
            peer.group = None
            self._admin_connections[peer.address] += 1
        self._counts[peer.group] += 1

    def refusal_reason(self, peer: Peer) -> str | None:
        """Return why a game connection must be refused, or None to accept it."""
        if self.connections > self._settings.max_connections:
            return "full"
        if peer.group and self._counts[peer.group] > self._settings.max_per_address:
            return "too_many"
        return (
            "too_fast" if peer.group and not self._connection_limiter[peer.group].take() else None
        )

    def check_admin_token(self, peer: Peer, supplied: str) -> bool:
        if _token_matches(supplied, self._settings.run_token):
            return True
        guesses = [self._token_limiter[peer.group]] if peer.group else []
        if rate_limits.take_from_all(guesses) and _token_matches(
            supplied, self._settings.admin_token
        ):
            for each in guesses:
                each.refund()
            return True
        self.warn("bad_token", peer, f"a wrong admin token came from {peer.address}")
        return False

    def report_limit(self, peer: Peer, what: str) -> str:
        """Log that the peer's address has hit a limit, and return the message for the client.

        Both say what the operator should configure if many players share the address.
        """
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
        """Log a warning, at most once a minute for each event and address."""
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
    """Return the network of one subscriber: a single IPv4 address, or an IPv6 /64."""
    return ip_network((address, 32 if address.version == 4 else 64), strict=False)


def parse_address(text: str) -> Address:
    """Parse an address, dropping any port that a proxy added. Invalid text gives 0.0.0.0."""
    text = text.strip()
    text = text.partition(":")[0] if text.count(":") == 1 else text.lstrip("[").partition("]")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return IPv4Address(0)
    return getattr(address, "ipv4_mapped", None) or address


def _token_matches(supplied: str, token: str | None) -> bool:
    encoded = supplied.strip().encode(errors="replace")
    return token is not None and hmac.compare_digest(encoded, token.encode())


def _in_networks(address: Address, networks: tuple[Network, ...]) -> bool:
    return any(address in each for each in networks)
