extends RefCounted
## The areas that a client knows of, kept up to date from its events.

var _casts: Dictionary[int, TeemArea] = {}  # by caster
var _on_ground: Array[TeemArea] = []


func clear() -> void:
	_casts.clear()
	_on_ground.clear()


func at(tick: int) -> Array[TeemArea]:
	var current: Array[TeemArea] = []
	for area: TeemArea in _casts.values() + _on_ground:
		if area.until > tick:
			current.append(area)
	return current


func apply(event: Array, clock: TeemClock) -> void:
	match event[0]:
		"casting" when event.size() > 6 and event[6] is Dictionary:
			_add_cast(event, clock)
		"casting", "interrupted", "died":
			_casts.erase(event[1])
		"areas":
			_on_ground.clear()
			for data: Dictionary in event[1]:
				_on_ground.append(TeemArea.new(data))


func _add_cast(event: Array, clock: TeemClock) -> void:
	for caster: int in _casts.keys():
		if _casts[caster].until <= clock.tick:
			_casts.erase(caster)
	var shape: Dictionary = event[6]
	var area := TeemArea.new(shape)
	area.caster = event[1]
	area.ability = event[2]
	area.until = clock.tick + event[4] * clock.tick_rate
	area.is_warning = not event[5]
	_casts[area.caster] = area
