class_name TeemEntity
extends RefCounted
## A player, mob, pile of items or projectile. It is kept up to date until it leaves the view.

const TeemLeg := preload("leg.gd")

const MAX_LEGS := 16  # earlier legs are kept for drawing a little in the past

var id := 0
## "player", "item", or the name of the mob or projectile in the world.
var kind := ""
## Its entry in the welcome's `kinds`, which has its `look` among other things.
var kind_info := {}
var name := ""
## For a pile, the item's name. [member health] is then the count.
var item := ""
## For a pile, the id of the player for whom it is reserved, or else 0.
var owner := 0
var faction := ""
var player_class := ""
var radius := 0.0
var is_projectile := false
var health := 0
var max_health := 0
## The variables and stats that you may see.
var vars := {}
## The engine's own replicated fields, without their `@`.
var fields := {}

## Where it is at the latest frame, in map units.
var position: Vector2:
	get:
		return position_at(_clock.tick)
## Where to draw it now.
var smooth_position: Vector2:
	get:
		return position_at(_clock.render_tick)
## Its speed while it moves, in map units a second.
var speed: float:
	get:
		return leg.speed / TeemLeg.SPEED_SCALE
var is_moving: bool:
	get:
		return leg.share_at(_clock.tick, _clock.tick_rate) < 1.0
## The way that it faces, in degrees from the x axis towards the y axis.
var facing: float:
	get:
		return fields.get("facing", _heading)
## Its current walk.
var leg: TeemLeg:
	get:
		return _legs[-1]

var _clock: TeemClock
var _legs: Array[TeemLeg] = []  # the oldest first
var _heading := 0.0


func _init(clock: TeemClock) -> void:
	_clock = clock


func position_at(tick: float) -> Vector2:
	return Vector2(x_at(tick), y_at(tick))


## A Vector2 has only 32 bits for each number. This and [method y_at] have 64.
func x_at(tick: float) -> float:
	return _leg_at(tick).x_at(tick, _clock.tick_rate)


func y_at(tick: float) -> float:
	return _leg_at(tick).y_at(tick, _clock.tick_rate)


func distance_to(other: TeemEntity) -> float:
	return position.distance_to(other.position)


## Starts a new leg. The replica calls this.
func add_leg(next: TeemLeg) -> void:
	_legs.append(next)
	if _legs.size() > MAX_LEGS:
		_legs.remove_at(0)
	if next.dx or next.dy:
		_heading = fposmod(rad_to_deg(atan2(next.dy, next.dx)), 360.0)


func _leg_at(tick: float) -> TeemLeg:
	var index := _legs.size() - 1
	while index > 0 and _legs[index].start > tick * TeemLeg.TIME_SCALE:
		index -= 1
	return _legs[index]


func _to_string() -> String:
	return "<%s %d '%s' at %s, %d/%d>" % [kind, id, name, position, health, max_health]
