"""Bans and mutes, kept in memory as well as in the database."""

import time
from ipaddress import ip_network

from server.net.admission import Address
from server.persistence.store import Sanction

BAN, MUTE = "ban", "mute"
BY_ADDRESS = {BAN: "ban_address", MUTE: "mute_address"}


class SanctionList:
    def __init__(self, stored: list[Sanction]) -> None:
        self._all: dict[tuple[str, str], Sanction] = {}
        self._prefixes = set[int]()  # the prefix lengths of the banned or muted networks
        for each in stored:
            self.put(each)

    def put(self, sanction: Sanction) -> None:
        self._all[sanction.sort, sanction.target] = sanction
        if sanction.sort in BY_ADDRESS.values():
            self._prefixes.add(ip_network(sanction.target).prefixlen)

    def find(self, sort: str, target: str) -> Sanction | None:
        found = self._all.get((sort, target))
        return found if found and (found.until is None or found.until > time.time()) else None

    def find_for_player(self, sort: str, key: str, address: Address | None) -> Sanction | None:
        """Return the ban or mute in force on a player's folded name or address, if any."""
        found = [self.find(sort, key)]
        for length in sorted(self._prefixes):
            if address and length <= address.max_prefixlen:
                network = ip_network((address, length), strict=False)
                found.append(self.find(BY_ADDRESS[sort], str(network)))
        return next(filter(None, found), None)

    def active(self) -> list[Sanction]:
        return [each for each in self._all.values() if self.find(each.sort, each.target)]
