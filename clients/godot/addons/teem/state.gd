class_name TeemState
extends TeemEvents
## What a client knows of the game. It has no socket: [method apply] takes the server's messages.
##
## Everything changes at once, when a frame arrives, and the signals follow. So a handler always
## sees a whole tick.

## A frame has been applied. This is the last signal of its tick.
signal ticked(tick: int)
## You have joined, reconnected or crossed a portal, or the world was reloaded. Every entity leaves
## before this signal, and enters after it.
signal zone_changed
signal map_changed
signal entity_entered(entity: TeemEntity)
## Its health, speed or variables have changed. Movement does not count.
signal entity_changed(entity: TeemEntity)
signal entity_left(entity: TeemEntity)
signal vars_changed
signal zone_vars_changed
## Also for [member bound], [member singles] and [member equipment].
signal inventory_changed
signal dialogue_changed
signal trade_changed
signal party_changed
signal quests_changed
signal doors_changed
## Also for [member cooldowns].
signal abilities_changed
signal ignored_changed
signal pace_changed(pace: float)
## A checksum did not match. [TeemClient] then asks for a full view.
signal desynced

const TeemAreaList := preload("state/area_list.gd")
const TeemCollections := preload("state/collections.gd")
const TeemReplica := preload("state/replica.gd")

const _STATE_EVENTS: Array[String] = [
	"accepted", "refused", "inventory", "party", "checksum", "areas", "released"
]

var clock := TeemClock.new()
## The whole welcome message, as of the latest reload or portal.
var welcome := {}
## Your character's id.
var id := 0
var zone := ""
var zone_id := 0
## The number of the instance that you are in, or else 0.
var zone_copy := 0
## `bounds`, `ground`, and any `doors`, `terrain` and `portals`, as the server sends them.
var map := {}
## Whether each door is open, by name.
var doors := {}
## Your variables, stats and collections.
var vars := {}
var zone_vars := {}
## Counts by the item's name.
var inventory := {}
## How many of those items are bound.
var bound := {}
## Your item instances, by id.
var singles: Dictionary[int, TeemItem] = {}
var abilities := {}
## The tick at which each is ready: {"abilities": {name: tick}, "eating": tick}.
var cooldowns := {}
## Null outside a conversation.
var dialogue: TeemDialogue
## Null outside a trade.
var trading: TeemTrade
## The members' names by id, with the leader first.
var party: Dictionary[int, String] = {}
## The quest log, by name.
var quests := {}
## "offer", "talk" or "ready", by the kind of mob.
var quest_markers := {}
var ignored := PackedStringArray()
var checksums := 0
var desyncs := 0

## The tick of the latest frame.
var tick: int:
	get:
		return clock.tick
## Your own entity. It is null until you have joined.
var me: TeemEntity:
	get:
		return _replica.entities.get(id)
## The players, mobs and piles in view, by id.
var entities: Dictionary[int, TeemEntity]:
	get:
		return _replica.entities
var projectiles: Dictionary[int, TeemEntity]:
	get:
		return _replica.projectiles
var areas: Array[TeemArea]:
	get:
		return _areas.at(tick)
## Your speed on plain ground. `me.speed` includes the effect of terrain.
var speed: float:
	get:
		return _plain_speed if _plain_speed or not me else me.speed
## The instances that you wear, by slot.
var equipment: Dictionary[String, TeemItem]:
	get = _get_equipment
## The party's leader, or 0 outside a party.
var leader: int:
	get:
		return party.keys()[0] if party else 0
## The world's own commands, by name.
var commands: Dictionary:
	get:
		return welcome.get("commands", {})

var _replica := TeemReplica.new(clock)
var _areas := TeemAreaList.new()
var _own_collections := {}
var _zone_collections := {}
var _plain_speed := 0.0
var _before_frame: Array[Array] = []  # the messages that belong to the next frame
var _due: Dictionary[Signal, bool] = {}  # the signals of the frame that is being applied


## Takes one decoded message from the server.
func apply(message: Array) -> void:
	match message[0]:
		"view", "delta":
			_apply_frame(message)
		"pace":
			var pace: float = message[1]
			clock.set_pace(pace)
			pace_changed.emit(pace)
		"welcome":
			# What a lost connection left is out of date, apart from the world's messages.
			_before_frame = _before_frame.filter(_is_world_message)
			_before_frame.append(message)
			if clock.pace != 1.0:
				apply(["pace", 1.0])
		_:
			_before_frame.append(message)


## Returns an entity or a projectile that is in view or has left in this frame, or else null.
func find_entity(entity_id: int) -> TeemEntity:
	return _replica.find(entity_id)


## Returns the nearest living entity of that kind, other than you, or else null.
func nearest(kind: String) -> TeemEntity:
	var found: TeemEntity = null
	for each: TeemEntity in entities.values():
		if each.kind == kind and each != me and each.health > 0:
			if not found or each.distance_to(me) < found.distance_to(me):
				found = each
	return found


## Returns the seconds until an ability is ready, or 0 if it is.
func cooldown_left(ability: String) -> float:
	var ready_at: Dictionary = cooldowns.get("abilities", {})
	var ticks: float = ready_at.get(ability, 0) - tick
	return maxf(ticks / clock.tick_rate, 0.0)


func _apply_frame(frame: Array) -> void:
	var events: Array[Array] = []
	var messages := _before_frame
	_before_frame = []
	_due = {}
	for message in messages:
		if _is_world_message(message):
			events.append(["message", message[2], message[3]])
		elif message.size() > 1:
			_apply_update(message)
	var frame_tick: int = frame[1]
	clock.on_frame(frame_tick, zone_changed in _due)
	_replica.apply(frame, zone_changed in _due)
	if frame[0] == "view":
		_areas.clear()
	for event: Array in frame[5]:
		_apply_event(event)
		if event[0] not in _STATE_EVENTS:
			events.append(event)
	_merge_variables()
	_announce(events, frame)


func _announce(events: Array[Array], frame: Array) -> void:
	var is_fresh := _due.erase(zone_changed)
	if is_fresh:
		_announce_leavers()
		zone_changed.emit()
	if _due.erase(map_changed):
		map_changed.emit()
	for entity in _replica.entered:
		entity_entered.emit(entity)
	for entity: TeemEntity in _replica.changed.values():
		entity_changed.emit(entity)
	for each in _due:
		each.emit()
	for event in events:
		_emit_event(event)
	if not is_fresh:
		_announce_leavers()
	for event: Array in frame[5]:
		if event[0] in ["accepted", "refused"]:
			_on_answer(event)
	ticked.emit(tick)


func _announce_leavers() -> void:
	for entity: TeemEntity in _replica.left.values():
		entity_left.emit(entity)


func _on_answer(_event: Array) -> void:
	pass


func _apply_update(message: Array) -> void:
	var data: Dictionary = message[1] if message[1] is Dictionary else {}
	match message[0]:
		"welcome":
			_replica.is_short = data.get("short", false)
			_forget_private_state()
			_enter_zone(data)
		"reloaded":
			_enter_zone(data.merged(welcome))
		"map":
			map = data
			_due[map_changed] = true
		"doors":
			doors.merge(data, true)
			_due[doors_changed] = true
		"collections":
			_apply_collections(data)
		"quests":
			_apply_quests(data)
		"speed":
			_plain_speed = message[1] if message[1] else 0.0
		_:
			_apply_private_state(message, data)


func _apply_private_state(message: Array, data: Dictionary) -> void:
	match message[0]:
		"singles":
			var list: Array = message[1]
			singles = TeemItem.read_all(list)
			_due[inventory_changed] = true
		"bound":
			bound = data
			_due[inventory_changed] = true
		"abilities":
			abilities = data
			_due[abilities_changed] = true
		"cooldowns":
			cooldowns = data
			_due[abilities_changed] = true
		"ignored":
			ignored = message[1]
			_due[ignored_changed] = true
		"dialogue":
			dialogue = TeemDialogue.new(data) if data else null
			_due[dialogue_changed] = true
		"trade":
			trading = TeemTrade.new(data) if data else null
			_due[trade_changed] = true


# A new connection is sent only the state that is not empty.
func _forget_private_state() -> void:
	for key: String in ["singles", "bound", "ignored", "dialogue", "trade"]:
		_apply_private_state([key, []], {})
	_apply_event(["party", []])
	_apply_quests({"log": [], "markers": {}})


func _enter_zone(details: Dictionary) -> void:
	var info: Dictionary = details["zone"]
	welcome = details
	id = details["id"]
	zone = info["name"]
	zone_id = info["id"]
	zone_copy = info.get("copy", 0)
	clock.tick_rate = details["tick_rate"]
	abilities = details.get("abilities", {})
	cooldowns = {}
	doors = {}
	_plain_speed = 0.0
	_own_collections = {}
	_zone_collections = {}
	_replica.load_world(details)
	for each: Signal in [zone_changed, doors_changed, abilities_changed, vars_changed]:
		_due[each] = true


func _apply_collections(update: Dictionary) -> void:
	var changes: Dictionary = update.get("own", {})
	if changes:
		_own_collections = TeemCollections.patch(_own_collections, changes)
		_due[vars_changed] = true
	changes = update.get("zone", {})
	if changes:
		_zone_collections = TeemCollections.patch(_zone_collections, changes)
		_due[zone_vars_changed] = true


func _apply_quests(update: Dictionary) -> void:
	quest_markers = update.get("markers", quest_markers)
	if "log" in update:
		quests = {}
		for quest: Dictionary in update["log"]:
			quests[quest["name"]] = quest
	_due[quests_changed] = true


func _apply_event(event: Array) -> void:
	_areas.apply(event, clock)
	match event[0]:
		"inventory":
			inventory = event[1]
			_due[inventory_changed] = true
		"party":
			party = {}
			for member: Array in event[1]:
				party[member[0]] = member[1]
			_due[party_changed] = true
		"checksum":
			_verify(event)
		"died" when event[1] in _replica.left:
			_replica.left[event[1]].health = 0
		"released" when event[1] in entities:
			entities[event[1]].owner = 0
			_replica.changed[event[1]] = entities[event[1]]
		"said" when event.size() == 3:
			var speaker_id: int = event[1]
			var speaker := find_entity(speaker_id)
			event.append_array(["say", speaker.name if speaker else ""])


func _verify(event: Array) -> void:
	checksums += 1
	var has_same_variables: bool = event.size() < 3 or event[2] == _replica.variables_checksum()
	if event[1] != _replica.checksum() or not has_same_variables:
		desyncs += 1
		_due[desynced] = true


func _merge_variables() -> void:
	if me and (id in _replica.changed or vars_changed in _due):
		var before := vars
		vars = me.vars.merged(_own_collections)
		if vars != before:
			_due[vars_changed] = true
	if _replica.has_zone_changes or zone_vars_changed in _due:
		zone_vars = _replica.zone_vars.merged(_zone_collections)
		_due[zone_vars_changed] = true


func _get_equipment() -> Dictionary[String, TeemItem]:
	var worn: Dictionary[String, TeemItem] = {}
	for each: TeemItem in singles.values():
		if each.slot:
			worn[each.slot] = each
	return worn


static func _is_world_message(message: Array) -> bool:
	return message[0] == "message"
