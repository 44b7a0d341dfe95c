"""Bans and mutes. They are stored, and all are kept in memory too."""

import time
from ipaddress import ip_network

from server.access.doorman import Address
from server.storage.store import Sanction

BAN, BAN_ADDRESS, MUTE = "ban", "ban_address", "mute"


class Sanctions:
    def __init__(self, stored: list[Sanction]) -> None:
        self._all = {(each.sort, each.target): each for each in stored}

    def put(self, sanction: Sanction) -> None:
        self._all[sanction.sort, sanction.target] = sanction

    def against(self, sort: str, target: str) -> Sanction | None:
        found = self._all.get((sort, target))
        return found if found and (found.until is None or found.until > time.time()) else None

    def against_address(self, address: Address) -> Sanction | None:
        lengths = {target.rpartition("/")[2] for sort, target in self._all if sort == BAN_ADDRESS}
        fitting = (each for each in lengths if int(each) <= address.max_prefixlen)
        networks = (ip_network((address, int(each)), strict=False) for each in sorted(fitting))
        return next(filter(None, (self.against(BAN_ADDRESS, str(each)) for each in networks)), None)

    def in_force(self) -> list[Sanction]:
        return [each for each in self._all.values() if self.against(each.sort, each.target)]
