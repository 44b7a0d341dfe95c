extends RefCounted
## The client's copy of the entities in view and of their variables, which frames update.

const TeemChecksums := preload("checksums.gd")
const TeemLeg := preload("leg.gd")

const FIELD_PREFIX := "@"
const SHORT_MOVE := 4  # the length of a move that starts where the previous leg ends

## Both are replaced when their members change, so that a loop over one may await.
var entities: Dictionary[int, TeemEntity] = {}
var projectiles: Dictionary[int, TeemEntity] = {}
var zone_vars := {}
## What the latest frame did.
var entered: Array[TeemEntity] = []
var left: Dictionary[int, TeemEntity] = {}
var changed: Dictionary[int, TeemEntity] = {}
var has_zone_changes := false
var is_short := false

var _clock: TeemClock
var _all: Dictionary[int, TeemEntity] = {}
var _by_place: Dictionary[int, TeemEntity] = {}
var _kinds := []
var _variables := []
var _indexes: Dictionary[String, int] = {}


func _init(clock: TeemClock) -> void:
	_clock = clock


func load_world(welcome: Dictionary) -> void:
	_kinds = welcome["kinds"]
	_variables = welcome.get("variables", [])
	_indexes.clear()
	for index in _variables.size():
		_indexes[_variables[index]] = index


## Returns an entity that is in view, or that left it in the latest frame.
func find(id: int) -> TeemEntity:
	return _all.get(id, left.get(id))


## After a change of zone or of world, an id need not mean the same thing, so [param is_fresh]
## makes every entity leave and enter.
func apply(frame: Array, is_fresh: bool) -> void:
	entered = []
	left = {}
	changed = {}
	has_zone_changes = frame[0] == "view"
	if frame[0] == "view":
		left = _all
		_all = {}
		_by_place.clear()
		zone_vars = {}
	for record: Array in frame[2]:
		_enter(record, is_fresh)
	_update(frame)
	for id: int in frame[6]:
		if id in _all:
			left[id] = _all[id]
			_all.erase(id)
	if entered or left:
		_partition()


func checksum() -> int:
	var total := 0
	for id in _all:
		total += TeemChecksums.of_entity(_all[id])
	return total % TeemChecksums.MODULUS


func variables_checksum() -> int:
	var total := _sum(0, "", zone_vars)
	for id in _all:
		total += _sum(id, "", _all[id].vars) + _sum(id, FIELD_PREFIX, _all[id].fields)
	return total % TeemChecksums.MODULUS


func _sum(holder: int, prefix: String, values: Dictionary) -> int:
	var total := 0
	for key: String in values:
		total += TeemChecksums.of_variable(holder, _indexes[prefix + key], values[key])
	return total


func _enter(record: Array, is_fresh: bool) -> void:
	var id: int = record[0]
	var entity: TeemEntity = null if is_fresh else left.get(id)
	if entity:
		left.erase(id)
		changed[id] = entity
	else:
		entity = TeemEntity.new(_clock)
		entered.append(entity)
	_all[id] = entity
	if is_short:
		_by_place[record[11]] = entity
	var kind: Dictionary = _kinds[record[1]]
	_set_kind(entity, kind)
	entity.id = id
	entity.name = record[2] if record[2] else kind.get("label", entity.kind)
	entity.health = record[3]
	entity.max_health = record[4]
	entity.owner = record[12] if record.size() > 12 and record[12] else 0
	entity.vars = {}
	entity.fields = {}
	entity.add_leg(_read_leg(record, 6))
	entity.leg.speed = record[5]


func _set_kind(entity: TeemEntity, kind: Dictionary) -> void:
	entity.kind_info = kind
	entity.kind = kind["name"]
	entity.radius = kind["radius"]
	entity.item = kind.get("item", "")
	entity.faction = kind.get("faction", "")
	entity.player_class = kind.get("class", "")
	entity.is_projectile = "projectile" in kind


func _update(frame: Array) -> void:
	var by_key := _by_place if is_short else _all
	for record: Array in frame[3]:
		if record[0] in by_key:
			_move(by_key[record[0]], record)
	for record: Array in frame[4]:
		if record[0] in by_key:
			_change(by_key[record[0]], record)
	for record: Array in frame[7] if frame.size() > 7 else []:
		_set_variables(record)


func _move(entity: TeemEntity, record: Array) -> void:
	var last := entity.leg
	if record.size() == SHORT_MOVE:
		record = [record[0], last.x + last.dx, last.y + last.dy] + record.slice(1)
	entity.add_leg(_read_leg(record, 1))
	entity.leg.speed = last.speed


func _change(entity: TeemEntity, record: Array) -> void:
	changed[entity.id] = entity
	entity.health = record[1]
	if record.size() > 2:
		entity.max_health = record[2]
		entity.leg.speed = record[3]


func _read_leg(record: Array, at: int) -> TeemLeg:
	var leg := TeemLeg.new()
	leg.x = record[at]
	leg.y = record[at + 1]
	leg.dx = record[at + 2]
	leg.dy = record[at + 3]
	leg.start = _clock.tick * TeemLeg.TIME_SCALE - record[at + 4]
	return leg


func _set_variables(record: Array) -> void:
	var entity: TeemEntity = _all.get(record[0])
	if entity:
		changed[entity.id] = entity
	elif record[0]:
		return
	else:
		has_zone_changes = true
	var values := entity.vars if entity else zone_vars
	for at in range(1, record.size() - 1, 2):
		var key: String = _variables[record[at]]
		if entity and key.begins_with(FIELD_PREFIX):
			entity.fields[key.trim_prefix(FIELD_PREFIX)] = record[at + 1]
		else:
			values[key] = record[at + 1]


func _partition() -> void:
	entities = {}
	projectiles = {}
	for id in _all:
		var group := projectiles if _all[id].is_projectile else entities
		group[id] = _all[id]
