"""The invariant checker, with the checks of fights, walls, bodies and timers."""

import json
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import shapely

from ai.actions.dispatch import ACTION_NUMBERS
from tests.support.arena import outbound_events
from tests.support.invariants import items, variables
from tests.support.invariants.interactions import check_interactions
from tests.support.invariants.replication import check_replicas
from tests.support.invariants.state_copy import EPSILON, Content, StateCopy
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.role_lists import CONTROLLERS, PILES, PLAYERS, SUMMONS
from world.events.event_queue import MAX_SENT_EVENTS
from world.events.outbox import OutboundType

STALE_THREAT_SECONDS = 3  # how long a removed entity may stay on a threat list
EVADING_SECONDS = 30
STALL_SECONDS = 5  # how long a mob may wait for a route
PEACE_SECONDS = 20  # from when the last player leaves until every fight is over
BEAT_SECONDS = 2
BEAT_SLACK_TICKS = 3  # a timer's event takes its turn with others


@dataclass
class Beat:
    """The expected state of a repeating timer. All fields are ticks."""

    due_at: int
    stunned_at: int = 0
    queue_full_at: int = 0  # when its owner's event queue was last full


class InvariantChecker:
    """Call `check` after each tick of the host, and `reloaded` after it replaces its zone."""

    def __init__(self, host, clients):
        self.host, self.clients = host, clients
        self.checked = Counter()  # so that a test can tell that a check had something to look at
        self._since = {}  # the tick at which each state that must not last began
        self._centres = {}  # of the areas being cast, by caster
        self._beats = {}  # by id
        self._last_player_at = host.zone.tick
        self.transient_players = 0  # those who both joined and left since the last tick
        self._adopt_zone()

    def reloaded(self):
        before = self.now
        self._adopt_zone()
        items.check_items_carried_over(before, self.now)
        variables.check_variables_carried_over(before, self.now)

    def crashed(self):
        self._adopt_zone()

    def _adopt_zone(self):
        self._content = Content(self.host.zone.template)
        self.ground = self.host.zone.template.map.ground
        self._loose_ground = self.ground.buffer(EPSILON)
        shapely.prepare(self._loose_ground)
        self.before = self.now = StateCopy(self.host.zone, self._content)
        self.rate = self.now.spec.tick_rate
        self._check_bodies()
        items.check_ledgers(self.now)
        variables.check_variables(self.now, self.checked)
        self._check_footing()

    def check(self, report):
        self.before, self.now = self.now, StateCopy(self.host.zone, self._content)
        self.events = outbound_events(report)
        self.cues = [
            (self.now.text(each.choice), each.subject)
            for each in self.events
            if each.what == OutboundType.CUE
        ]
        self.messages = [
            json.loads(self.now.text(each.choice))
            for each in self.events
            if each.what == OutboundType.MESSAGE
        ]
        before, now, checked = self.before, self.now, self.checked
        self._check_bodies()
        self._check_fights()
        self._check_footing()
        jumped = self._check_walking(report)
        self._check_steering(jumped)
        self._check_sight(jumped)
        self._check_hits(jumped)
        items.check_ledgers(now)
        items.check_identities(before, now, self.messages, checked)
        unseen = items.unseen_summon_items(now, self.host.last_inputs)
        items.check_causes(
            before, now, self.events, self.messages, self.transient_players, unseen, checked
        )
        self.transient_players = 0
        variables.check_variables(now, checked)
        check_interactions(before, now, checked)
        self._check_timers()
        check_replicas(now, self.clients, checked)

    def _require(self, invariant, holds, text):
        if not holds:
            self.now.fail(invariant, text)

    # Every fight ends.

    def _check_fights(self):
        now, limits = self.now, {}
        if self.host.zone.players:
            self._last_player_at = now.tick
        is_peace = now.tick - self._last_player_at > PEACE_SECONDS * self.rate
        for row in now.mobs:
            for text, seconds in self._transient_states(row):
                limits[now.ids[row], f"{now.label(row)} {text}"] = seconds
            if is_peace:
                self._check_at_peace(row)
        self._since = {key: self._since.get(key, now.tick) for key in limits}
        for key, since in self._since.items():
            is_brief = now.tick - since <= limits[key] * self.rate
            self._require("fights", is_brief, f"{key[1]}, and has since tick {since}")

    def _transient_states(self, row):
        """Yield each state of a mob that must not last, with the seconds for which it may."""
        now = self.now
        if now.entities["stunned"][row]:
            return
        for handle in now.threat_list(row)["handle"].tolist():
            if handle not in now.living:
                yield f"holds threat for {handle}, who has gone", STALE_THREAT_SECONDS
        if now.entities["evading"][row]:
            yield "evades", EVADING_SECONDS
        if now.routes["wanted"][row]:
            yield f"awaits the route of tick {now.routes['asked_at'][row]}", STALL_SECONDS
        elif now.task_queues["task_count"][row] and now.act_at[row] >= NEVER:
            yield "has a task that is never due", 1
        if now.entries[row].stats.brain and now.think_at[row] >= NEVER:
            yield "is never due to think", 1

    def _check_at_peace(self, row):
        """With no players, every fight must end: this world's mobs never start one themselves."""
        now = self.now
        is_calm = not len(now.threat_list(row)) and not now.entities["evading"][row]
        self._require("fights", is_calm, f"{now.label(row)} still fights or evades")
        leash = now.entries[row].stats.leash or math.inf
        is_near = math.dist(now.points[row], now.home(row)) <= leash
        self._require("fights", is_near, f"{now.label(row)} is stranded past its leash")
        self.checked["peace"] += 1

    # Nothing walks, sees or strikes through a wall.

    def _is_open(self, a, b):
        return self._loose_ground.covers(shapely.linestrings([a, b]))

    def _check_footing(self):
        now = self.now
        rows = [row for row in now.living.values() if now.roles[row] <= Role.MOB]
        bodies = now.bodies[rows]
        ends = np.column_stack([bodies["to_x"], bodies["to_y"]])
        legs = shapely.linestrings(np.stack([now.points[rows], ends], axis=1))
        radii = np.array([now.entries[row].stats.radius for row in rows])
        fits = shapely.contains_xy(self._loose_ground, now.points[rows])
        fits &= shapely.distance(self.ground.boundary, legs) >= radii - 1e-4
        for row in np.array(rows, int)[~fits]:
            self._require("walls", False, f"{now.label(row)} is in a wall, or walks into one")
        for row in now.living.values():
            if now.roles[row] == Role.PILE:
                is_out = shapely.contains_xy(self._loose_ground, *now.points[row])
                self._require("walls", is_out, f"{now.label(row)} lies in a wall")

    def _check_walking(self, report):
        """Check that nothing moved too fast. Return the ids that spawned or teleported."""
        before, now, jumped = self.before, self.now, set()
        speeds = np.maximum(before.entities["speed"], now.entities["speed"])
        changed = [
            each.subject
            for each in self.events
            if each.what in (OutboundType.EFFECT, OutboundType.DIED)
        ]
        for id in now.rows.keys() & {*changed, *report.changes}:  # it may have had a third speed
            speeds[now.rows[id]] = self._top_speed(now.entries[now.rows[id]].stats)
        blinks = sum(name == "blink" for name, _ in self.cues)
        steps = np.hypot(*(now.points - before.points).T)
        for id, row in now.rows.items():
            if id not in before.rows or now.handles[row] not in (0, before.handles[row]):
                jumped.add(id)
            elif steps[row] > speeds[row] / self.rate + EPSILON:
                jumped.add(id)
                is_home = now.roles[row] == Role.MOB and (
                    math.dist(now.points[row], before.home(row)) < 0.5
                )
                blinks -= not is_home
                self._require("walls", blinks >= 0, f"{now.label(row)} leapt {steps[row]:.2f}")
        return jumped

    def _top_speed(self, stats):
        effects = self.now.spec.effects.values()
        sources = [*effects, *self.now.spec.items.values()]
        factors = [each.speed for each in effects]
        factors += [each.multiplies.get("speed", 1) for each in sources]
        added = sum(max(each.adds.get("speed", 0), 0) for each in sources)
        return (stats.speed + added) * math.prod(max(each, 1) for each in factors) + 0.001

    def _check_steering(self, jumped):
        """A player who steers for a whole tick moves that way, or slides along a wall."""
        before, now = self.before, self.now
        for row in now.players:
            courses = [
                each.tasks[0, row][["action", "x", "y", "amount"]].item()
                for each in (before, now)
                if each.task_queues["task_count"][row]
            ]
            is_steady = len(courses) == 2 and courses[0] == courses[1]
            if not is_steady or courses[0][0] != ACTION_NUMBERS["steer"] or now.ids[row] in jumped:
                continue
            start, end = before.points[row], now.points[row]
            (x, y), heading = end - start, math.atan2(courses[0][2], courses[0][1])
            ahead = x * math.cos(heading) + y * math.sin(heading)
            aside = abs(y * math.cos(heading) - x * math.sin(heading))
            self._require("walls", ahead > -1e-3, f"{now.label(row)} went against its steering")
            self.checked["steering"] += 1
            if aside > 1e-3:
                room = self.ground.boundary.distance(shapely.Point(end))
                is_near = room < 1.5 * now.entries[row].stats.radius + math.hypot(x, y) + 0.1
                is_sliding = is_near and self._is_open(start, end)
                self._require("walls", is_sliding, f"{now.label(row)} strayed from its steering")
                self.checked["slides"] += 1

    def _positions(self, id):
        """Return an entity's positions before and after the tick.

        A step decides by the old positions, but a body that stops during it is at its new one.
        """
        return [each.points[each.rows[id]] for each in (self.before, self.now) if id in each.rows]

    def _check_sight(self, jumped):
        before, now = self.before, self.now
        for row in now.mobs:
            threats, old = now.threat_list(row), before.threat_list(row)
            if not len(threats):
                continue
            for handle in set(threats["handle"][threats["seen"]]) - set(old["handle"][old["seen"]]):
                pair = now.ids[row], now.ids[now.living.get(handle, row)]
                if not jumped & set(pair):
                    lines = [
                        (a, b) for a in self._positions(pair[0]) for b in self._positions(pair[1])
                    ]
                    sees = any(self._is_open(*line) for line in lines)
                    self._require("walls", sees, f"{now.label(row)} saw through a wall")
                    self.checked["sightings"] += 1

    def _check_hits(self, jumped):
        """No ability hits through a wall.

        Effect ticks, `hurt` and `heal` are not abilities, and need no line of sight.
        """
        for each in self.events:
            if each.what == OutboundType.CASTING:
                self._centres[each.subject] = (
                    [] if each.other in jumped else self._positions(each.other)
                )
            if each.what not in (OutboundType.HIT, OutboundType.HEALED) or jumped & {
                each.subject,
                each.other,
            }:
                continue
            name = self.now.text(each.choice)
            if not (ability := self.now.spec.abilities.get(name)):
                continue
            is_aimed = ability.area and ability.around == "target"
            starts = self._centres.get(each.other, []) if is_aimed else self._positions(each.other)
            lines = [(a, b) for a in starts for b in self._positions(each.subject)]
            if lines:
                is_open = any(self._is_open(*line) for line in lines)
                self._require("walls", is_open, f"{name} reached {each.subject} through a wall")
                self.checked["areas" if ability.area else "blows"] += 1

    # Each spawn and each character has one body.

    def _check_bodies(self):
        now, zone = self.now, self.host.zone
        clock, settings = zone.tables.clock, zone.template.zone_def.zone
        taken = [row for row, id in enumerate(now.ids) if id or now.handles[row]]
        free = np.asarray(zone.tables.free_rows)[: clock.free_count].tolist()
        is_parted = sorted(taken + free) == list(range(clock.rows_used))
        self._require("bodies", is_parted, f"rows {taken} are taken, and {free} are free")
        self._require("bodies", len(now.rows) == np.count_nonzero(now.ids), "two share an id")
        by_role = {role: [row for row in taken if now.roles[row] == role] for role in Role}
        characters = {character: player.row for character, player in zone.players.items()}
        players = {now.ids[row]: row for row in by_role[Role.PLAYER]}
        self._require("bodies", characters == players, f"{characters} have the bodies {players}")
        is_counted = zone.tables.counters.mobs == len(by_role[Role.MOB])
        self._require("bodies", is_counted, "the count of mobs is wrong")
        spawn_slots = now.entities["spawn_slot"].tolist()
        for role, which in zip(Role, (PLAYERS, SUMMONS, PILES, CONTROLLERS), strict=False):
            list_rows = zone.list_rows(which)
            is_whole = sorted(list_rows) == [
                row for row in by_role[role] if spawn_slots[row] == NONE
            ]
            is_ordered = now.relations["place"][list_rows].tolist() == list(range(len(list_rows)))
            self._require("bodies", is_whole and is_ordered, f"the {role.name} list is {list_rows}")
        most_piles = settings.max_drops + zone.tables.catalog.settings.loot_piles
        for which, most in (SUMMONS, settings.max_summons), (PILES, most_piles):
            self._require("bodies", len(zone.list_rows(which)) <= most, f"list {which} is too long")
        controllers = [now.entries[row].keys for row in zone.list_rows(CONTROLLERS)]
        wanted = [entry.keys for entry in now.roster if entry.role is Role.CONTROLLER]
        is_complete = Counter(controllers) == Counter(wanted) and controllers[0] == wanted[0]
        self._require("bodies", is_complete, f"the controllers are {controllers}")
        self._check_spawn_slots([row for row in taken if spawn_slots[row] != NONE])
        self._check_relations(taken)

    def _check_spawn_slots(self, rows):
        now, zone = self.now, self.host.zone
        spawns = [spawn for spawn in zone.template.zone_def.zone.spawns for _ in range(spawn.count)]
        holders = {int(now.entities["spawn_slot"][row]): row for row in rows}
        self._require("bodies", len(holders) == len(rows), "a spawn has two bodies")
        for spawn_slot, due_at in enumerate(zone.tables.spawn_slots["due_at"].tolist()):
            spawn = spawns[spawn_slot]
            if spawn_slot in holders:
                is_right = now.entries[holders[spawn_slot]].name == (spawn.mob or spawn.item)
                self._require("bodies", is_right, f"spawn slot {spawn_slot} holds another kind")
                self._require(
                    "bodies", due_at == NEVER, f"spawn slot {spawn_slot} is both full and due"
                )
            elif spawn.respawn != "never":
                is_due = 0 <= due_at - now.tick <= math.ceil(spawn.respawn * self.rate)
                self._require(
                    "bodies", is_due, f"spawn slot {spawn_slot} is empty, and due at {due_at}"
                )

    def _check_relations(self, taken):
        now, leaders = self.now, self.now.relations["leader"].tolist()
        for row in taken:
            ring = now.ring(row)
            if leaders[row] == NONE:
                is_sound = ring == [row]
            else:
                is_sound = len(ring) == len(set(ring)) > 1 and leaders[row] in ring
                is_sound &= set(ring) == {each for each in taken if leaders[each] == leaders[row]}
            self._require("bodies", is_sound, f"{now.label(row)} has the party {ring}")
        for row in now.mobs:  # a `death` rule's summons outlive their summoner, but expire
            summoner = int(now.relations["summoner"][row])
            if summoner and now.relations["due_at"][row] == NEVER:
                is_tied = summoner in now.living or summoner in self.before.living
                self._require("bodies", is_tied, f"{now.label(row)} outlives its summoner")

    # A timer fires once a period.

    def _check_timers(self):
        """Check the repeating timers.

        A stun delays a timer's events. So does a full event queue, which may also shift its phase.
        """
        now, period = self.now, BEAT_SECONDS * self.rate
        for name, id in self.cues:
            if name == "wind":
                self._require("timers", id not in self._beats, f"{id} started its timer twice")
                self._beats[id] = Beat(now.tick + period)
            elif name == "beat":
                is_due = id in self._beats and self._beats[id].due_at <= now.tick
                self._require("timers", is_due, f"the timer of {id} fired early or twice")
                beat = self._beats[id]
                beat.due_at += period
                if beat.due_at <= beat.queue_full_at:  # it resumes just after the queue has room
                    beat.due_at = now.tick + 1
                self.checked["beats"] += 1
        self._beats = {id: beat for id, beat in self._beats.items() if id in now.rows}
        for id, beat in self._beats.items():
            row = now.rows[id]
            if now.brain_states["event_count"][row] >= MAX_SENT_EVENTS:
                beat.queue_full_at = now.tick
            if now.entities["stunned"][row] or not now.handles[row]:
                beat.stunned_at = now.tick
            latest = max(beat.due_at, beat.queue_full_at, beat.stunned_at) + BEAT_SLACK_TICKS
            self._require("timers", now.tick <= latest, f"{now.label(row)} missed {beat.due_at}")
