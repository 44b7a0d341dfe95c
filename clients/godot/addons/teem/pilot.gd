class_name TeemPilot
extends Node
## Steers your character with keys or a stick, and predicts where it will be.
##
## Add it as a child of a [TeemClient]. Set [member direction], and draw your character at
## [member position]. It fetches each zone's walls and keeps the clock in sync by itself.

const TeemPoint := preload("prediction/point.gd")
const TeemPrediction := preload("prediction/prediction.gd")
const TeemWalls := preload("prediction/walls.gd")

const REPEAT_SECONDS := 0.1
const MIN_SECONDS_BETWEEN := 0.04  # a stick changes in every frame, and commands are limited
const SYNC_SECONDS := 10.0
const RETRY_SECONDS := 2.0
const SNAP_UNITS := 5.0  # a larger correction is a teleport, and is not smoothed
const CORRECTION_PER_SECOND := 10.0

## By default, the parent. Set it before the pilot enters the tree.
@export var client: TeemClient
## Commands are timed to reach the server this much early, to allow for jitter.
@export_range(0, 0.5, 0.01, "suffix:s") var margin := 0.05

## The way to walk, at full speed whatever its length. Zero stops.
var direction := Vector2.ZERO
## Where to draw your character, whether it is steered or walks to a goal.
var position := Vector2.ZERO
## The distance between the server's last answer and its prediction.
var error := 0.0
## False until the zone's walls have arrived. Steering works meanwhile, but is not predicted.
var is_predicting: bool:
	get:
		return _prediction != null

var _prediction: TeemPrediction
var _walls: Dictionary[String, PackedByteArray] = {}  # by zone, since asking for them is limited
var _zone := ""
var _sent := Vector2.ZERO
var _sent_at := -INF
var _prepare_at := 0.0
var _is_preparing := false


func _ready() -> void:
	process_priority = -99  # after the client
	if not client and get_parent() is TeemClient:
		client = get_parent()
	if not client:
		push_error("A TeemPilot needs a TeemClient as its parent or as its `client`.")
		set_process(false)
		return
	client.zone_changed.connect(_on_zone_changed)
	client.ticked.connect(_observe)
	client.pace_changed.connect(func(_pace: float) -> void: _prepare_at = 0.0)
	client.disconnected.connect(func(_reason: String, _text: String) -> void: _walls.clear())
	if client.me:
		_on_zone_changed()


func _process(delta: float) -> void:
	if not client.me:
		return
	if client.is_online() and client.clock.pace > 0:
		if TeemClock.seconds() >= _prepare_at and not _is_preparing:
			_prepare()
		if _is_input_due():
			_steer()
	var goal := client.me.smooth_position
	if _prediction and _prediction.is_steering(client.clock.render_tick):
		var predicted := _prediction.position_at(_lead_tick())
		goal = Vector2(predicted.x, predicted.y)
	var gap := position.distance_to(goal)
	var step := (client.me.speed * client.clock.pace + gap * CORRECTION_PER_SECOND) * delta
	position = goal if gap > SNAP_UNITS else position.move_toward(goal, step)


func _lead_tick() -> float:
	var clock := client.clock
	return clock.now() + (clock.round_trip / 2 + margin) * clock.tick_rate * clock.pace


func _is_input_due() -> bool:
	var waited := TeemClock.seconds() - _sent_at
	if not direction.is_finite():
		return false
	if direction.normalized() != _sent:
		return waited >= MIN_SECONDS_BETWEEN
	var lasts: float = client.welcome["steer_seconds"]
	return _sent != Vector2.ZERO and waited >= minf(REPEAT_SECONDS, lasts / client.clock.pace / 2)


func _steer() -> void:
	_sent = direction.normalized()
	_sent_at = TeemClock.seconds()
	var prediction := _prediction
	if not prediction:
		client.steer(_sent)
		return
	var input := prediction.send(floori(_lead_tick()) + 1, TeemPoint.new(_sent.x, _sent.y))
	var answer := await client.request("steer", {"dx": _sent.x, "dy": _sent.y, "tick": input.tick})
	if answer.ok:
		error = input.expected.minus(TeemPoint.new(answer.x, answer.y)).length()
	prediction.reconcile(input, answer)


## Syncs the clock, and starts predicting if it is not doing so yet.
func _prepare() -> void:
	_is_preparing = true
	var welcome := client.welcome
	if _zone not in _walls:
		var answer := await client.request("walls")
		if answer.ok and is_same(welcome, client.welcome):
			_walls[_zone] = answer.data
	var is_synced := _zone in _walls and await client.sync_clock()
	_is_preparing = false
	if not is_same(welcome, client.welcome):
		return
	_prepare_at = TeemClock.seconds() + (SYNC_SECONDS if is_synced else RETRY_SECONDS)
	if is_synced and not _prediction:
		var seconds: float = welcome["steer_seconds"]
		var walls := TeemWalls.new(_walls[_zone], client.map)
		_prediction = TeemPrediction.new(walls, seconds * client.clock.tick_rate)
		_observe(client.tick)


func _on_zone_changed() -> void:
	var zone := "%s %d" % [client.zone, client.map.hash()]
	if zone == _zone:  # a reload or a restart, which may have changed the player's radius
		_walls.clear()
	_zone = zone
	_prediction = null
	_prepare_at = 0.0
	position = client.me.position


func _observe(tick: int) -> void:
	if _prediction:
		_prediction.speed = client.speed / client.clock.tick_rate
		_prediction.walls.doors = client.doors
		_prediction.observe(tick, TeemPoint.new(client.me.x_at(tick), client.me.y_at(tick)))
