extends Node2D
## Turns keys and clicks into commands.

const Hud := preload("hud.gd")
const Style := preload("style.gd")

const CLICK_MARGIN := 0.6  # in map units

var _target: TeemEntity

@onready var _game: TeemClient = %Game
@onready var _pilot: TeemPilot = %Pilot
@onready var _camera: Camera2D = %Camera
@onready var _hud: Hud = $Hud


func _process(_delta: float) -> void:
	var keys := Vector2(
		_held(KEY_D, KEY_RIGHT) - _held(KEY_A, KEY_LEFT),
		_held(KEY_S, KEY_DOWN) - _held(KEY_W, KEY_UP)
	)
	_pilot.direction = Vector2.ZERO if get_viewport().gui_get_focus_owner() else keys
	_camera.position = _pilot.position * Style.PIXELS


func _unhandled_input(event: InputEvent) -> void:
	if not (_game.is_joined and event.is_pressed()) or event.is_echo():
		return
	if event is InputEventMouseButton:
		var click: InputEventMouseButton = make_input_local(event)
		if click.button_index == MOUSE_BUTTON_LEFT:
			get_viewport().gui_release_focus()
			_hud.report(await _click(click.position / Style.PIXELS))
	elif event is InputEventKey:
		var key: InputEventKey = event
		var number := key.physical_keycode - KEY_1
		if number >= 0 and number < mini(_game.abilities.size(), 9):
			_hud.report(await _cast(str(_game.abilities.keys()[number])))


func _click(point: Vector2) -> TeemAnswer:
	var entity := _entity_at(point)
	if not entity:
		return await _game.move_to(point)
	if entity.item:
		return await _game.pick_up(entity)
	if entity.kind_info.get("talks") or (entity.faction and entity.faction == _game.me.faction):
		return await _game.interact(entity)
	_target = entity
	return await _game.attack(entity)


func _cast(ability: String) -> TeemAnswer:
	var info: Dictionary = _game.abilities[ability]
	if info.get("ground_target"):
		return await _game.cast(ability, get_local_mouse_position() / Style.PIXELS)
	if info["on"] == "enemy":
		return await _game.cast(ability, _target)
	return await _game.cast(ability)


func _entity_at(point: Vector2) -> TeemEntity:
	var found: TeemEntity = null
	var least := CLICK_MARGIN
	for entity: TeemEntity in _game.entities.values():
		var gap := entity.smooth_position.distance_to(point) - entity.radius
		if entity != _game.me and gap < least:
			found = entity
			least = gap
	return found


static func _held(key: Key, other: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other))
