extends Node
## The parts of the addon that need no server. Each input is a file that holds a msgpack message.

const TeemMsgpackReader := preload("res://addons/teem/net/msgpack_reader.gd")
const TeemMsgpackWriter := preload("res://addons/teem/net/msgpack_writer.gd")
const TeemPoint := preload("res://addons/teem/prediction/point.gd")
const TeemSession := preload("res://addons/teem/net/session.gd")
const TeemWalls := preload("res://addons/teem/prediction/walls.gd")

var _events: Array[String] = []


func replay(path: String) -> Array:
	var cases := []
	for messages: Array in _read(path).slice(1):
		var game := TeemState.new()
		var states := []
		game.event_received.connect(func(type: String, _rest: Array) -> void: _events.append(type))
		game.ticked.connect(func(_tick: int) -> void: states.append(_take_state(game)))
		for message: Array in messages:
			game.apply(message)
		cases.append(states)
		game.free()
	return cases


## Returns what each signal was given, for the events of the input.
func emit_events(path: String) -> Dictionary:
	var game := TeemState.new()
	var emitted := {}
	for event: Array in _read(path).slice(1):
		var record := func(...arguments: Array) -> void: emitted[event[0]] = arguments
		game.connect(str(event[0]), record)
		game.apply(["delta", 1, [], [], [], [event, ["of_a_later_server", 1]], []])
	game.free()
	return emitted


func list_methods(_path: String) -> Array:
	var game := TeemClient.new()
	add_child(game)
	return game.get_method_list().map(func(each: Dictionary) -> String: return each["name"])


func walk(path: String) -> Array:
	var input := _read(path)
	var packed: PackedByteArray = input[1]
	var map: Dictionary = input[2]
	var walls := TeemWalls.new(packed, map)
	var ends := []
	for each: PackedFloat64Array in input[3]:
		for door: String in map["doors"]:
			walls.doors[door] = each[5] > 0
		var end := walls.walk(
			TeemPoint.new(each[0], each[1]), TeemPoint.new(each[2], each[3]), each[4]
		)
		ends.append([end.x, end.y])
	return ends


func echo(path: String) -> Array:
	var results := []
	for bytes: PackedByteArray in _read(path).slice(1):
		var writer := TeemMsgpackWriter.new(TeemMsgpackReader.new().read_message(bytes))
		results.append([writer.bytes.hex_encode(), writer.problem])
	return results


func contain(path: String) -> Array:
	var results := []
	for each: Array in _read(path).slice(1):
		var data: Dictionary = each[0]
		var numbers: PackedFloat64Array = each[1]
		results.append(TeemArea.new(data).contains(Vector2(numbers[0], numbers[1]), numbers[2]))
	return results


func resolve(path: String) -> Array:
	var input := _read(path)
	return input.slice(2).map(
		func(each: String) -> String: return TeemSession.resolve(str(input[1]), each)
	)


func _read(path: String) -> Array:
	return TeemMsgpackReader.new().read_message(FileAccess.get_file_as_bytes(path))


func _take_state(game: TeemState) -> Dictionary:
	var state := _pick(game, "tick id zone vars zone_vars inventory bound doors quest_markers")
	state.merge(_pick(game, "ignored quests checksums desyncs"))
	state.merge({"entities": {}, "singles": {}, "party": [], "dialogue": null, "trade": null})
	for each: TeemEntity in game.entities.values() + game.projectiles.values():
		var later := [each.x_at(game.tick + 2.5), each.y_at(game.tick + 2.5)]
		var entity := {"x": each.x_at(game.tick), "y": each.y_at(game.tick), "later": later}
		entity.merge(_pick(each, "kind name health max_health speed vars"))
		state["entities"][each.id] = entity
	for each: TeemItem in game.singles.values():
		var slot := {} if each.slot else {"slot": null}
		state["singles"][each.id] = slot.merged(_pick(each, "item slot properties bound"))
	state["party"] = game.party.keys().map(func(id: int) -> Array: return [id, game.party[id]])
	if game.dialogue:
		state["dialogue"] = _pick(game.dialogue, "speaker text choices")
	if game.trading:
		state["trade"] = _pick(game.trading, "partner revision")
		state["trade"]["mine"] = game.trading.mine.items
		state["trade"]["theirs"] = null
		if game.trading.theirs:
			state["trade"]["theirs"] = game.trading.theirs.items
	var areas := []
	for area in game.areas:
		areas.append(area.ability)
	areas.sort()
	state.merge({"areas": areas, "events": _events})
	_events = []
	return state.duplicate(true)


func _pick(object: Object, keys: String) -> Dictionary:
	var values := {}
	for key in keys.split(" "):
		values[key] = object.get(key)
	return values
