extends RefCounted
## One straight walk, in the protocol's integer units.

const POSITION_SCALE := 100.0
const TIME_SCALE := 100
const SPEED_SCALE := 1000.0

var x := 0
var y := 0
var dx := 0
var dy := 0
var start := 0
var speed := 0


## Returns how much of the leg has been walked at a tick, from 0 to 1.
func share_at(tick: float, tick_rate: int) -> float:
	var length := sqrt(dx * dx + dy * dy) / POSITION_SCALE
	var walked := maxf(0.0, tick - start / float(TIME_SCALE)) / tick_rate * speed / SPEED_SCALE
	return 1.0 if walked >= length else walked / length


func x_at(tick: float, tick_rate: int) -> float:
	return (x + share_at(tick, tick_rate) * dx) / POSITION_SCALE


func y_at(tick: float, tick_rate: int) -> float:
	return (y + share_at(tick, tick_rate) * dy) / POSITION_SCALE
