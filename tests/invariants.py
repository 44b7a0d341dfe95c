"""Six things that must hold after every tick, checked without the engine's own logic.

`Checker` reads the zone's tables as plain arrays. It has shapely for walls, the world's own files
for stats, and its own sums for items and timers. It knows a teleport by `cue(blink)`, and a
repeating timer by `cue(wind)` as it starts and `cue(beat)` as it fires.
"""

import math
from collections import Counter
from dataclasses import dataclass

import msgpack
import numpy as np
import shapely

from ai.actions.dispatch import ACTION_NUMBERS
from protocol.replica import Replica
from tests.arena import happenings
from world.catalog import NEVER, NONE
from world.journal import What
from world.lists import DIRECTORS, DROPS, PLAYERS, SUMMONS
from world.roles import Role
from world.zone import MAX_EVENTS

GRUDGE_SECONDS = 3  # for which one who has gone may stay on a threat table
EVADING_SECONDS = 30
STALL_SECONDS = 5  # for which a mob may wait for a route
PEACE_SECONDS = 20  # from when the last player leaves until every fight is over
BEAT_SECONDS = 2
BEAT_SLACK_TICKS = 3  # a timer's event takes its turn with others
HAIR = 1e-6

_COPIED = "entities bodies ties minds agendas routes threats tasks ledgers think_at act_at"


class Violation(AssertionError):
    def __init__(self, invariant, tick, text):
        super().__init__(f"{invariant}, at tick {tick}: {text}")
        self.invariant = invariant


@dataclass
class Beat:
    """A repeating timer, as it ought to be. All are ticks."""

    due_at: int
    stunned_at: int = 0
    clogged_at: int = 0  # when its bearer's queue of events was last full


class Client:
    """What a player's program would know, from its frames alone."""

    def __init__(self, host, character, name):
        self.id, self.name = character, name
        self.inventory, self.party, self.checksums, self.complaints = None, [], 0, []
        self.link = host.join(character, name, self._receive)

    def _receive(self, data):
        message = msgpack.unpackb(data)
        if message[0] == "welcome":
            self.replica = Replica(message[1])
        elif message[0] == "reloaded":
            self.replica.learn_kinds(message[1])
        elif message[0] != "map":
            self._take_frame(message)

    def _take_frame(self, frame):
        known = set(self.replica.entities) if frame[0] == "delta" else set()
        enters, moves, changes, _, leaves = frame[2:]
        if len({each[0] for each in enters} - known) != len(enters):
            self.complaints.append("an entity entered twice")
        if not {each[0] for each in moves + changes} | set(leaves) <= known:
            self.complaints.append("a frame named an unknown id")
        for name, *values in self.replica.apply(frame):
            if name == "checksum":
                self.checksums += 1
                if values[0] != self.replica.checksum():
                    self.complaints.append("the checksums differ")
            elif name == "inventory":
                self.inventory = values[0]
            elif name == "party":
                self.party = [member for member, _ in values[0]]


class Moment:
    """A copy of a zone between two ticks."""

    def __init__(self, zone):
        self.tick, self.spec, self.text = zone.tick, zone.blueprint.spec, zone.values.text
        self.roster = zone.blueprint.roster
        for name in _COPIED.split():
            setattr(self, name, np.array(getattr(zone.tables, name)))
        self.ids, self.handles = self.entities["id"].tolist(), self.entities["handle"].tolist()
        self.roles = self.entities["role"].tolist()
        self.entries = [self.roster[kind] for kind in self.entities["kind"].tolist()]
        self.rows = {id: row for row, id in enumerate(self.ids) if id}
        self.living = {handle: row for row, handle in enumerate(self.handles) if handle}
        self.mobs = [row for row in self.living.values() if self.roles[row] == Role.MOB]
        self.points = np.column_stack([self.bodies["x"], self.bodies["y"]])
        self.held = [Counter() for _ in self.ids]
        stacks = np.asarray(zone.tables.stacks)
        for slot, row in zip(*np.nonzero(stacks["count"]), strict=True):
            name, count = stacks[slot, row].item()
            self.held[row][self.text(name)] += count
        self.made = Counter(dict(zip(self.spec.items, self.ledgers["made"].tolist(), strict=True)))
        self.gone = Counter(dict(zip(self.spec.items, self.ledgers["gone"].tolist(), strict=True)))

    def foes(self, row):
        return self.threats[: self.minds["threat_count"][row], row]

    def home(self, row):
        return self.entities["home_x"][row], self.entities["home_y"][row]

    def ring(self, row):
        """Its party, from itself onwards. A broken ring comes out too long."""
        members, following = [row], self.ties["next_member"]
        while following[members[-1]] != row and len(members) <= len(self.ids):
            members.append(int(following[members[-1]]))
        return members

    def label(self, row):
        return f"{self.entries[row].name} in row {row}"


class Checker:
    """Call `check` after each tick of the host, and `reloaded` after it replaces its zone."""

    def __init__(self, host, clients):
        self.host, self.clients = host, clients
        self.checked = Counter()  # so that a test can tell that a check had something to look at
        self._since = {}  # when each state of affairs that must not last began
        self._centres = {}  # of the areas being cast, by caster
        self._beats = {}  # by id
        self._last_player_at = host.zone.tick
        self.reloaded()

    def reloaded(self):
        self.ground = self.host.zone.blueprint.map.ground
        self._loose_ground = self.ground.buffer(HAIR)
        shapely.prepare(self._loose_ground)
        self.before = self.now = Moment(self.host.zone)
        self.rate = self.now.spec.tick_rate
        self._check_bodies()
        self._check_ledgers()
        self._check_footing()

    def check(self, report):
        self.before, self.now = self.now, Moment(self.host.zone)
        self.happened = happenings(report)
        self.cues = [
            (self.now.text(each.choice), each.subject)
            for each in self.happened
            if each.what == What.CUE
        ]
        self._check_bodies()
        self._check_fights()
        self._check_footing()
        jumped = self._check_walking()
        self._check_sight(jumped)
        self._check_blows(jumped)
        self._check_ledgers()
        self._check_causes()
        self._check_timers()
        for client in self.clients:
            self._check_view(client)
            self._check_own_news(client)

    def _require(self, invariant, holds, text):
        if not holds:
            raise Violation(invariant, self.now.tick, text)

    # Every fight ends.

    def _check_fights(self):
        now, limits = self.now, {}
        if self.host.zone.players:
            self._last_player_at = now.tick
        is_peace = now.tick - self._last_player_at > PEACE_SECONDS * self.rate
        for row in now.mobs:
            for text, seconds in self._troubles(row):
                limits[now.ids[row], f"{now.label(row)} {text}"] = seconds
            if is_peace:
                self._check_at_peace(row)
        self._since = {key: self._since.get(key, now.tick) for key in limits}
        for key, since in self._since.items():
            is_brief = now.tick - since <= limits[key] * self.rate
            self._require("fights", is_brief, f"{key[1]}, and has since tick {since}")

    def _troubles(self, row):
        now = self.now
        if now.entities["stunned"][row]:
            return
        for handle in now.foes(row)["handle"].tolist():
            if handle not in now.living:
                yield f"holds threat for {handle}, who has gone", GRUDGE_SECONDS
        if now.entities["evading"][row]:
            yield "evades", EVADING_SECONDS
        if now.routes["wanted"][row]:
            yield f"awaits the route of tick {now.routes['asked_at'][row]}", STALL_SECONDS
        elif now.agendas["task_count"][row] and now.act_at[row] >= NEVER:
            yield "has a task that is never due", 1
        if now.entries[row].stats.brain and now.think_at[row] >= NEVER:
            yield "is never due to think", 1

    def _check_at_peace(self, row):
        """Mobs of this world fight each other only on a player's account."""
        now = self.now
        is_calm = not len(now.foes(row)) and not now.entities["evading"][row]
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

    def _check_walking(self):
        """Returns the ids of those who did not walk to where they are."""
        before, now, jumped = self.before, self.now, set()
        haste = math.prod(max(effect.speed, 1) for effect in now.spec.effects.values())
        blinks = sum(name == "blink" for name, _ in self.cues)
        steps = np.hypot(*(now.points - before.points).T)
        for id, row in now.rows.items():
            if id not in before.rows or now.handles[row] not in (0, before.handles[row]):
                jumped.add(id)
            elif (
                steps[row] > getattr(now.entries[row].stats, "speed", 0) * haste / self.rate + HAIR
            ):
                jumped.add(id)
                is_home = now.roles[row] == Role.MOB and (
                    math.dist(now.points[row], before.home(row)) < 0.5
                )
                blinks -= not is_home
                self._require("walls", blinks >= 0, f"{now.label(row)} leapt {steps[row]:.2f}")
        return jumped

    def _places(self, id):
        """A step decides by the old places, but a body that stops in it is at its new one."""
        return [each.points[each.rows[id]] for each in (self.before, self.now) if id in each.rows]

    def _check_sight(self, jumped):
        before, now = self.before, self.now
        for row in now.mobs:
            foes, old = now.foes(row), before.foes(row)
            if not len(foes):
                continue
            for handle in set(foes["handle"][foes["seen"]]) - set(old["handle"][old["seen"]]):
                pair = now.ids[row], now.ids[now.living.get(handle, row)]
                if not jumped & set(pair):
                    lines = [(a, b) for a in self._places(pair[0]) for b in self._places(pair[1])]
                    sees = any(self._is_open(*line) for line in lines)
                    self._require("walls", sees, f"{now.label(row)} saw through a wall")
                    self.checked["sightings"] += 1

    def _check_blows(self, jumped):
        """Pulses of effects, `hurt` and `heal` need no line, and are not abilities."""
        for each in self.happened:
            if each.what == What.CASTING:
                self._centres[each.subject] = (
                    [] if each.other in jumped else self._places(each.other)
                )
            if each.what not in (What.HIT, What.HEALED) or jumped & {each.subject, each.other}:
                continue
            name = self.now.text(each.choice)
            if not (ability := self.now.spec.abilities.get(name)):
                continue
            is_aimed = ability.area and ability.around == "target"
            starts = self._centres.get(each.other, []) if is_aimed else self._places(each.other)
            lines = [(a, b) for a in starts for b in self._places(each.subject)]
            if lines:
                is_open = any(self._is_open(*line) for line in lines)
                self._require("walls", is_open, f"{name} reached {each.subject} through a wall")
                self.checked["areas" if ability.area else "blows"] += 1

    # Each spawn and each character has one body.

    def _check_bodies(self):
        now, zone = self.now, self.host.zone
        clock, settings = zone.tables.clock, zone.blueprint.stage.zone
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
        berths = now.entities["berth"].tolist()
        for role, which in zip(Role, (PLAYERS, SUMMONS, DROPS, DIRECTORS), strict=True):
            listed = zone.listed(which)
            is_whole = sorted(listed) == [row for row in by_role[role] if berths[row] == NONE]
            is_ordered = now.ties["place"][listed].tolist() == list(range(len(listed)))
            self._require("bodies", is_whole and is_ordered, f"the {role.name} list is {listed}")
        for which, most in (SUMMONS, settings.max_summons), (DROPS, settings.max_drops):
            self._require("bodies", len(zone.listed(which)) <= most, f"list {which} is too long")
        directors = [now.entries[row].keys for row in zone.listed(DIRECTORS)]
        wanted = [entry.keys for entry in now.roster if entry.role is Role.DIRECTOR]
        is_staffed = Counter(directors) == Counter(wanted) and directors[0] == wanted[0]
        self._require("bodies", is_staffed, f"the directors are {directors}")
        self._check_berths([row for row in taken if berths[row] != NONE])
        self._check_ties(taken)

    def _check_berths(self, rows):
        now, zone = self.now, self.host.zone
        spawns = [spawn for spawn in zone.blueprint.stage.zone.spawns for _ in range(spawn.count)]
        holders = {int(now.entities["berth"][row]): row for row in rows}
        self._require("bodies", len(holders) == len(rows), "a spawn has two bodies")
        for berth, due_at in enumerate(zone.tables.berths["due_at"].tolist()):
            spawn = spawns[berth]
            if berth in holders:
                is_right = now.entries[holders[berth]].name == (spawn.mob or spawn.item)
                self._require("bodies", is_right, f"berth {berth} holds another kind")
                self._require("bodies", due_at == NEVER, f"berth {berth} is both full and due")
            elif spawn.respawn != "never":
                is_due = 0 <= due_at - now.tick <= math.ceil(spawn.respawn * self.rate)
                self._require("bodies", is_due, f"berth {berth} is empty, and due at {due_at}")

    def _check_ties(self, taken):
        now, leaders = self.now, self.now.ties["leader"].tolist()
        for row in taken:
            ring = now.ring(row)
            if leaders[row] == NONE:
                is_sound = ring == [row]
            else:
                is_sound = len(ring) == len(set(ring)) > 1 and leaders[row] in ring
                is_sound &= set(ring) == {each for each in taken if leaders[each] == leaders[row]}
            self._require("bodies", is_sound, f"{now.label(row)} has the party {ring}")
        for row in now.mobs:  # those of a `death` rule outlive their summoner, but have an end
            summoner = int(now.ties["summoner"][row])
            if summoner and now.ties["due_at"][row] == NEVER:
                is_tied = summoner in now.living or summoner in self.before.living
                self._require("bodies", is_tied, f"{now.label(row)} outlives its summoner")

    # Items are neither copied nor lost.

    def _check_ledgers(self):
        now, held = self.now, Counter()
        for row, items in enumerate(now.held):
            if items:
                is_sound = now.ids[row] and min(items.values()) > 0
                self._require("items", is_sound, f"row {row} holds {items}")
                held.update(items)
            if now.handles[row] and now.roles[row] == Role.PILE:
                shown = {now.entries[row].name: now.entities["health"][row]}
                self._require("items", items == shown, f"a pile of {shown} holds {items}")
        for item in {*held, *now.spec.items}:
            entered = now.made[item] - now.gone[item]
            self._require("items", held[item] == entered, f"{held[item]} {item}, not {entered}")

    def _check_causes(self):
        before, now = self.before, self.now
        due, loot = Counter(), Counter()
        for id in now.rows.keys() - before.rows.keys():
            entry = now.entries[now.rows[id]]
            if entry.role is not Role.PILE:
                due.update(entry.stats.items)
            elif now.entities["berth"][now.rows[id]] != NONE:
                due[entry.name] += 1
        fleeting = Counter()  # the belongings of mobs that lived for less than a tick
        for each in self.happened:
            if each.what == What.DIED and each.subject % 2 == 0:
                stats = (before if each.subject in before.rows else now).entries[each.row].stats
                loot.update(list(stats.loot))
                if each.subject not in before.rows and each.subject not in now.rows:
                    fleeting.update(stats.items)
        due, spendable = due + fleeting, self._spendable(loot) + fleeting
        for item in now.spec.items:
            made, gone = now.made[item] - before.made[item], now.gone[item] - before.gone[item]
            self._require("items", 0 <= made - due[item] <= loot[item], f"{made} {item} came")
            self._require("items", 0 <= gone <= spendable[item], f"{gone} {item} went")
            self.checked["loot"] += made - due[item]

    def _spendable(self, loot):
        """What was being eaten, and what those who have gone held or could have just been given."""
        before, now, total = self.before, self.now, Counter()
        for id, row in before.rows.items():
            for task in before.tasks[: before.agendas["task_count"][row], row]:
                if task["action"] == ACTION_NUMBERS["eat"]:
                    total[before.text(int(task["choice"]))] += 1
            if id not in now.rows:
                total.update(before.held[row])
            if id not in now.rows and before.roles[row] == Role.MOB:
                total.update(loot)
                for other in before.rows.values():
                    if math.dist(before.points[row], before.points[other]) < 4:
                        total.update(before.held[other] - now.held[other])
        return total

    # A timer fires once a period.

    def _check_timers(self):
        """A stun holds a timer's events back. So does a full queue, which may also shift it."""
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
                if beat.due_at <= beat.clogged_at:  # it goes on from just after the queue had room
                    beat.due_at = now.tick + 1
                self.checked["beats"] += 1
        self._beats = {id: beat for id, beat in self._beats.items() if id in now.rows}
        for id, beat in self._beats.items():
            row = now.rows[id]
            if now.minds["event_count"][row] == MAX_EVENTS:
                beat.clogged_at = now.tick
            if now.entities["stunned"][row] or not now.handles[row]:
                beat.stunned_at = now.tick
            latest = max(beat.due_at, beat.clogged_at, beat.stunned_at) + BEAT_SLACK_TICKS
            self._require("timers", now.tick <= latest, f"{now.label(row)} missed {beat.due_at}")

    # A client's replica equals the server's view.

    def _check_view(self, client):
        now, replica, view = self.now, client.replica, self.now.spec.player.view
        self._require("views", not client.complaints, f"{client.name}: {client.complaints}")
        self._require("views", replica.tick == now.tick, f"{client.name} has had no frame")
        distances = np.hypot(*(now.points - now.points[now.rows[client.id]]).T).tolist()
        near = {id for id, row in now.rows.items() if distances[row] <= view - HAIR}
        kept = {id for id, row in now.rows.items() if distances[row] <= view * 1.1 + HAIR}
        seen = set(replica.entities)
        text = f"{client.name} lacks {near - seen}, and has the ghosts {seen - kept}"
        self._require("views", near <= seen <= kept, text)
        healths, points = np.ceil(now.entities["health"]).tolist(), now.points.tolist()
        for id, entity in replica.entities.items():
            row = now.rows[id]
            is_alike = (entity.item or entity.kind) == now.entries[row].name
            is_alike &= entity.health == healths[row]
            if not is_alike or math.dist(entity.position, points[row]) > 0.03:
                truth = f"{now.label(row)} at {points[row]} with {healths[row]}"
                self._require("views", False, f"{client.name} has {entity} for {truth}")

    def _check_own_news(self, client):
        now, row = self.now, self.now.rows[client.id]
        text = f"{client.name} believes it holds {client.inventory}, not {now.held[row]}"
        self._require("views", client.inventory == now.held[row], text)
        leader = int(now.ties["leader"][row])
        party = [] if leader == NONE else [now.ids[each] for each in now.ring(leader)]
        text = f"{client.name} believes its party is {client.party}, not {party}"
        self._require("views", client.party == party, text)
