class_name TeemClock
extends RefCounted
## The server's time, in ticks.

const MAX_AHEAD_SECONDS := 0.25  # how far entities walk on when no frames come
const SNAP_SECONDS := 0.5  # a larger error is corrected at once
const CORRECTION_PER_SECOND := 2.0

## The tick of the latest frame.
var tick := 0
var tick_rate := 20
## The game's speed. 1 is normal, and 0 is paused.
var pace := 1.0
## The tick to draw other entities at. It runs smoothly, a little behind the frames.
var render_tick := 0.0
## In seconds, as [method TeemClient.sync_clock] last measured it.
var round_trip := 0.0

var _frame_at := 0.0
var _advanced_at := 0.0
var _known_tick := 0.0
var _known_at := 0.0


static func seconds() -> float:
	return Time.get_ticks_usec() / 1e6


## An estimate of the server's tick right now, with a fraction.
func now() -> float:
	return _known_tick + (seconds() - _known_at) * tick_rate * pace


## Records that the server was at that tick at a time given by [method seconds].
func set_known(server_tick: float, at: float) -> void:
	_known_tick = server_tick
	_known_at = at


func set_pace(factor: float) -> void:
	set_known(now(), seconds())
	pace = factor


## [param is_new_timeline] is true after a change of zone or of connection.
func on_frame(frame_tick: int, is_new_timeline: bool) -> void:
	tick = frame_tick
	_frame_at = seconds()
	if is_new_timeline:
		render_tick = tick
	if is_new_timeline or now() < tick:
		set_known(tick, _frame_at)


## Moves [member render_tick] on, keeping it about [param delay] seconds behind the frames.
func advance(delay: float) -> void:
	var delta := seconds() - _advanced_at  # real time, whatever the engine's time scale
	_advanced_at += delta
	var rate := tick_rate * pace
	var target := tick + (minf(seconds() - _frame_at, MAX_AHEAD_SECONDS + delay) - delay) * rate
	var next := render_tick + delta * rate
	if absf(target - next) > SNAP_SECONDS * maxf(rate, tick_rate):
		render_tick = target
	else:
		next = lerpf(next, target, minf(delta * CORRECTION_PER_SECOND, 1.0))
		render_tick = maxf(render_tick, minf(next, tick + MAX_AHEAD_SECONDS * rate))
