"""Gives what the steps have published to each zone of this process that it concerns."""

from collections.abc import Iterable

from ai.data.channels import SIGNAL
from ai.data.runtime import Publication
from server.zones.host import ZoneHost


def route_publications(hosts: list[ZoneHost], publications: Iterable[Publication]) -> None:
    """A signal to everyone also goes to empty zones, for their triggers, unless they sleep."""
    occupied = [each for each in hosts if each.clients]
    for publication in publications:
        if publication.characters is not None:
            chosen = [
                e for e in occupied if not e.clients.keys().isdisjoint(publication.characters)
            ]
        elif publication.payload[0] == SIGNAL:
            chosen = [each for each in hosts if each.needs_step]
        else:
            chosen = occupied
        for host in chosen:
            host.add_publication(publication)
