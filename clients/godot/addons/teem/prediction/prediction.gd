extends RefCounted
## Client prediction: replays steering inputs on top of the last confirmed position.

const TeemPoint := preload("point.gd")
const TeemWalls := preload("walls.gd")

var walls: TeemWalls
## In map units a tick. The caller keeps it current.
var speed := 0.0

var _steer_ticks: float
var _confirmed_tick := -1
var _confirmed := TeemPoint.new()
var _inputs: Array[TeemSteer] = []


## One steering command. It takes effect at the start of its tick, at time `tick - 1`.
class TeemSteer:
	var tick: int
	var direction: TeemPoint  # of length 1, or 0
	var expected: TeemPoint  # the position predicted, on sending, for the end of that tick


func _init(zone_walls: TeemWalls, steer_ticks: float) -> void:
	walls = zone_walls
	_steer_ticks = steer_ticks


func position_at(time: float) -> TeemPoint:
	var point := _confirmed
	for index in _inputs.size():
		var input := _inputs[index]
		var end := minf(time, input.tick - 1 + _steer_ticks)
		if index + 1 < _inputs.size():
			end = minf(end, _inputs[index + 1].tick - 1)
		var ticks := end - maxi(input.tick - 1, _confirmed_tick)
		if ticks > 0 and input.direction.length():
			point = walls.walk(point, input.direction, ticks * speed)
	return point


## Returns whether steering moves the body at or after that time.
func is_steering(time: float) -> bool:
	if _inputs.is_empty():
		return false
	return time < _inputs[-1].tick + (_steer_ticks if _inputs[-1].direction.length() else 0.0)


## Records a new input. Inputs apply in order, so its tick is at least the previous one's.
func send(tick: int, direction: TeemPoint) -> TeemSteer:
	var input := TeemSteer.new()
	input.tick = maxi(tick, _inputs[-1].tick) if _inputs else tick
	input.direction = direction.unit()
	_inputs.append(input)
	for each in _inputs:
		if each.tick == input.tick:
			each.expected = position_at(input.tick)
	return input


## Applies the server's answer, whose tick is later than the input's if that arrived late.
func reconcile(input: TeemSteer, answer: TeemAnswer) -> void:
	var index := _inputs.find(input)
	if index >= 0 and answer.tick >= 0:
		input.tick = answer.tick
		for later: TeemSteer in _inputs.slice(index + 1):
			later.tick = maxi(later.tick, answer.tick)
	if not answer.ok:
		_inputs.erase(input)
	if answer.tick >= 0:
		_confirm(answer.tick, TeemPoint.new(answer.x, answer.y))


## Takes a frame's position. That is rounded, so it counts only if something else moved the body.
func observe(tick: int, position: TeemPoint) -> void:
	if tick <= _confirmed_tick:
		return
	if _confirmed_tick < 0 or position.minus(position_at(tick)).length() > 2 * TeemWalls.ROUNDING:
		_confirm(tick, walls.push_out(position))


func _confirm(tick: int, point: TeemPoint) -> void:
	if tick >= _confirmed_tick:
		_confirmed_tick = tick
		_confirmed = point
	while _inputs.size() > 1 and _inputs[1].tick <= _confirmed_tick:
		_inputs.remove_at(0)
