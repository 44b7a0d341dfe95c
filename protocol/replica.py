"""A client's copy of the entities in its view (area of interest), updated by frames."""

import math
from typing import Any

from protocol.wire import (
    CHECKSUM_MODULUS,
    CHECKSUM_MULTIPLIER,
    FIELD_PREFIX,
    POSITION_SCALE,
    SHORT_MOVE,
    SPEED_SCALE,
    TIME_SCALE,
    VALUE_SCALE,
    text_digest,
)


class Entity:
    """A player, mob, item pile or projectile in view. It is updated until it leaves the view."""

    __slots__ = (
        "_heading",
        "_leg",
        "_replica",
        "_speed",
        "faction",
        "fields",
        "health",
        "id",
        "item",
        "kind",
        "max_health",
        "name",
        "owner",
        "player_class",
        "radius",
        "vars",
    )

    id: int
    kind: str  # "player", "item", or the mob's name in the world
    name: str  # a mob's name is its kind, unless the world gives it another
    item: str | None  # for a pile, the item's name; `health` is then the count
    owner: int | None  # for a pile of loot, the id of the player that it is reserved for
    faction: str | None
    player_class: str | None
    radius: float
    vars: dict[str, Any]  # the variables and stats that are replicated to this client
    fields: dict[str, Any]  # the engine's replicated fields that have no attribute here
    health: int
    max_health: int
    _speed: int
    _leg: tuple[int, int, int, int, int]  # from x and y, to x and y, start; in the wire's units
    _heading: tuple[int, int]  # of the latest leg that went anywhere
    _replica: "Replica"

    @property
    def x(self) -> float:
        return self.position[0]

    @property
    def y(self) -> float:
        return self.position[1]

    @property
    def position(self) -> tuple[float, float]:
        """The position at the tick of the latest frame."""
        return self.position_at(self._replica.tick)

    @property
    def speed(self) -> float:
        """The speed when moving, in map units per second."""
        return self._speed / SPEED_SCALE

    @property
    def facing(self) -> float:
        """The way that it faces, in degrees from the x axis towards the y axis.

        In a zone where facing has no effect, this is the way that it last walked.
        """
        dx, dy = self._heading
        return float(self.fields.get("facing", math.degrees(math.atan2(dy, dx)) % 360))

    @property
    def moving(self) -> bool:
        return self.position != self.position_at(math.inf)

    def position_at(self, tick: float) -> tuple[float, float]:
        """Return the position along the current movement segment at a tick, whole or fractional."""
        from_x, from_y, to_x, to_y, start = self._leg
        seconds = (tick - start / TIME_SCALE) / self._replica.tick_rate
        length = math.hypot(to_x - from_x, to_y - from_y)
        walked = max(seconds * self._speed * POSITION_SCALE / SPEED_SCALE, 0.0)
        if not walked < length:
            return to_x / POSITION_SCALE, to_y / POSITION_SCALE
        x, y = (
            from_x + (to_x - from_x) * walked / length,
            from_y + (to_y - from_y) * walked / length,
        )
        return x / POSITION_SCALE, y / POSITION_SCALE

    def distance_to(self, other: "Entity") -> float:
        """Return the distance to another entity, from centre to centre."""
        return math.dist(self.position, other.position)

    def __repr__(self) -> str:
        where = f"({self.x:.2f}, {self.y:.2f})"
        return f"<{self.kind} {self.id} {self.name!r} at {where}, {self.health}/{self.max_health}>"


# All entities, those that are not projectiles, and the projectiles.
_Partition = tuple[dict[int, Entity], dict[int, Entity], dict[int, Entity]]


class Replica:
    def __init__(self, welcome: dict[str, Any]) -> None:
        self.tick = 0
        self.tick_rate: int = welcome["tick_rate"]
        # Replaced when its members change, never edited, so a loop over it may await.
        self.entities: dict[int, Entity] = {}
        self.zone_vars: dict[str, Any] = {}
        self.is_short: bool = welcome.get("short", False)  # the caller resets it at each welcome
        self._by_place: dict[int, Entity] = {}
        self._partition: _Partition = {}, {}, {}
        self.load_kinds(welcome)

    def partition(self) -> tuple[dict[int, Entity], dict[int, Entity]]:
        """Return the entities that are not projectiles, and the projectiles."""
        if not self._projectile_kinds:
            return self.entities, {}
        if self._partition[0] is not self.entities:
            self._partition = self.entities, {}, {}
            for key, entity in self.entities.items():
                self._partition[2 if entity.kind in self._projectile_kinds else 1][key] = entity
        return self._partition[1:]

    def load_kinds(self, welcome: dict[str, Any]) -> None:
        self._kinds = [
            (
                kind["name"],
                kind["radius"],
                kind.get("item"),
                kind.get("label", kind["name"]),
                kind.get("faction"),
                kind.get("class"),
            )
            for kind in welcome["kinds"]
        ]
        self._projectile_kinds = {kind["name"] for kind in welcome["kinds"] if "projectile" in kind}
        self._variables: list[str] = welcome.get("variables", [])
        self._numbers = {name: number for number, name in enumerate(self._variables)}

    def apply(self, frame: list[Any]) -> list[list[Any]]:
        """Apply a "view" or "delta" frame, and return its events."""
        name, self.tick, enters, moves, changes, events, leaves = frame[:7]
        before = entities = self.entities
        if name == "view" or enters or leaves:
            entities = self.entities = {} if name == "view" else dict(before)
        for record in enters:
            entities[record[0]] = self._enter(before.get(record[0]) or Entity(), record)
        self._update(self._by_place if self.is_short else entities, moves, changes)
        self._set_variables(name == "view", frame[7] if len(frame) > 7 else [])
        for entity_id in leaves:
            entities.pop(entity_id, None)
        for event in events:
            if event[0] == "died" and (entity := before.get(event[1])) and event[1] not in entities:
                entity.health = 0  # a dead mob just leaves, but its object may still be held
            elif event[0] == "released" and (entity := entities.get(event[1])):
                entity.owner = None
        return list(events)

    def checksum(self) -> int:
        total = 0
        for entity in self.entities.values():
            value = entity.id
            for field in (entity.health, entity.max_health, entity._speed, *entity._leg):
                value = value * CHECKSUM_MULTIPLIER + field
            total += (value % CHECKSUM_MODULUS) ** 2
        return total % CHECKSUM_MODULUS

    def variables_checksum(self) -> int:
        holders = [(0, "", self.zone_vars)]
        for entity in self.entities.values():
            holders += (entity.id, "", entity.vars), (entity.id, FIELD_PREFIX, entity.fields)
        total = 0
        for holder, prefix, variables in holders:
            for name, value in variables.items():
                mixed = holder
                for part in (self._numbers[prefix + name], *_checksum_parts(value)):
                    mixed = mixed * CHECKSUM_MULTIPLIER + part
                total += (mixed % CHECKSUM_MODULUS) ** 2
        return total % CHECKSUM_MODULUS

    def _update(self, by_key: dict[int, Entity], moves: list[Any], changes: list[Any]) -> None:
        for record in moves:
            if entity := by_key.get(record[0]):
                start = entity._leg[2:4] if len(record) == SHORT_MOVE else ()
                self._set_leg(entity, *start, *record[1:6])
        for record in changes:
            if entity := by_key.get(record[0]):
                entity.health = record[1]
                if len(record) > 2:
                    entity.max_health, entity._speed = record[2:4]

    def _set_variables(self, is_full_view: bool, records: list[list[Any]]) -> None:
        self.zone_vars = {} if is_full_view else self.zone_vars
        for holder, *pairs in records:
            entity = self.entities.get(holder)
            if holder and not entity:
                continue
            variables = entity.vars if entity else self.zone_vars
            for number, value in zip(pairs[::2], pairs[1::2], strict=False):
                name = self._variables[number]
                if entity and name.startswith(FIELD_PREFIX):
                    entity.fields[name.removeprefix(FIELD_PREFIX)] = value
                else:
                    variables[name] = value

    def _enter(self, entity: Entity, record: list[Any]) -> Entity:
        entity.id, kind, name, entity.health, entity.max_health, entity._speed = record[:6]
        entity.kind, entity.radius, entity.item, label, entity.faction, entity.player_class = (
            self._kinds[kind]
        )
        entity.name, entity.vars, entity.fields, entity._replica = name or label, {}, {}, self
        entity.owner = record[12] if len(record) > 12 else None
        entity._heading = 1, 0
        self._set_leg(entity, *record[6:11])
        if self.is_short:
            self._by_place[record[11]] = entity
        return entity

    def _set_leg(self, entity: Entity, x: int, y: int, dx: int, dy: int, age: int) -> None:
        entity._leg = x, y, x + dx, y + dy, self.tick * TIME_SCALE - age
        if dx or dy:
            entity._heading = dx, dy


def _checksum_parts(value: Any) -> list[int]:
    if isinstance(value, str):
        return [text_digest(value)]
    numbers = value if isinstance(value, list) else [] if value is None else [value]
    return [math.floor(float(each) * VALUE_SCALE) for each in numbers]
