"""Players' travel between zones: what a step asks for, and what a character carries for it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ai.expressions.interpreter import check_requirements
from ai.scripting.value_codec import ValueCodec
from server.sim.data.character import Character
from server.sim.data.instances import zone_in_key
from server.sim.data.report import ReportedEvent, ResetRequest, StepReport, TransferRequest
from server.sim.template.zone_template import ZoneTemplate
from world.core.constants import NONE
from world.core.values import string_id
from world.entities.role_lists import PLAYERS
from world.events.outbox import OutboundType
from world.gameplay.lockouts import lockout_seconds, set_lockout


class ZoneTravel:
    def __init__(self, template: ZoneTemplate, values: ValueCodec) -> None:
        self._template, self._values, self._zone = template, values, values.zone

    def report_portals(self, report: StepReport) -> None:
        """Add a request for each player who has stepped into a portal."""
        zone, portals = self._zone, self._template.zone_def.portals
        rows = np.asarray(zone.lists)[PLAYERS, : zone.list_lengths[PLAYERS]]
        entered = np.asarray(zone.sweeps)["portal"][0]
        for row in rows[entered[rows] != NONE].tolist():
            spec, portal = portals[entered[row]].value, zone.catalog.portals[entered[row]]
            outcome = check_requirements(
                zone, row, portal.first_requirement, portal.requirement_count
            )
            refusal = self._values.refusal(outcome) if outcome else None
            request = self._request(row, spec.to, spec.arrive, "portal")
            report.transfers[int(zone.entities[row].id)] = request._replace(refusal=refusal)

    def report_actions(self, requests: NDArray[np.void], report: StepReport) -> None:
        """Add the requests that actions have put in the outbox."""
        for each in map(ReportedEvent._make, requests.tolist()):
            name = self._values.text(each.choice) if each.choice else None
            if each.what == OutboundType.RESET:
                report.resets.append(ResetRequest(str(name), each.subject))
            elif self._zone.entities[each.row].id != each.subject:
                continue  # it has left meanwhile
            elif name is None:
                report.transfers[each.subject] = self.way_out(each.row)
            else:
                arrive = (each.x, each.y) if each.flag else None
                report.transfers[each.subject] = self._request(
                    each.row, name, arrive, "send_to_zone"
                )

    def way_out(self, row: int) -> TransferRequest:
        """Return a request to go where the player came in, or else to the first zone."""
        entrance = self._zone.entrances[0, row] if len(self._zone.entrances) else None
        if entrance is None or not entrance.zone:
            return TransferRequest(self._template.zone_names[0], cause="leave_instance")
        at = float(entrance.x), float(entrance.y)
        return TransferRequest(self._values.text(entrance.zone), at, "leave_instance")

    def restore(self, row: int, saved: Character) -> None:
        """Give a new player its entrance and its lockouts."""
        zone = self._zone
        if not len(zone.entrances):
            return
        np.asarray(zone.entrances)[:, row], np.asarray(zone.lockouts)[:, row] = 0, 0
        if saved.entrance:
            name, x, y = saved.entrance
            np.asarray(zone.entrances)[0, row] = self._values.number_for(name), x, y
        for name in filter(saved.lockouts.__contains__, self._template.spec.private_zones):
            set_lockout(zone, row, string_id(name), float(saved.lockouts[name]))

    def _request(
        self, row: int, to: str, arrive: tuple[float, float] | None, cause: str
    ) -> TransferRequest:
        return TransferRequest(
            to, arrive, cause, lockout_seconds(self._zone, row, string_id(to)) > 0
        )


def on_the_way(
    saved: Character, origin: ZoneTemplate, key: str, arrive: tuple[float, float] | None
) -> Character:
    """Return a character that has just left `origin`, bound for the zone with that key."""
    zones, entrance = origin.spec.zones, None
    destination = zones.get(zone_in_key(key, zones))
    if destination and destination.is_private:
        is_outside = saved.at and not origin.is_private
        entrance = [origin.name, *(saved.at or ())] if is_outside else saved.entrance
    return replace(saved, zone=key, at=arrive, entrance=entrance)
