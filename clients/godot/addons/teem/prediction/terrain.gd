extends RefCounted
## The effect of terrain on a body's speed.

const TeemPoint := preload("point.gd")

const NUDGE := 1e-5
const BAND := 8.0  # borders are indexed by the horizontal bands of this height that they touch

var fastest := 1.0

var _factors := PackedFloat64Array()
var _bands: Dictionary[int, Array] = {}


class TeemBorder:
	var terrain: int
	var start: TeemPoint
	var end: TeemPoint

	## Returns how far along a line the border crosses it, or -INF if it does not.
	func crossing(origin: TeemPoint, heading: TeemPoint) -> float:
		var one := start.minus(origin)
		var other := end.minus(origin)
		var one_side := heading.cross(one)
		var other_side := heading.cross(other)
		if (one_side > 0) == (other_side > 0):
			return -INF
		return lerpf(heading.dot(one), heading.dot(other), one_side / (one_side - other_side))


## Takes the `terrain` of the `map` message.
func _init(terrains: Array) -> void:
	for terrain: Dictionary in terrains:
		var factor: float = terrain["speed"]
		for polygon: Array in terrain["area"]:
			for ring: Array in polygon:
				_add_ring(ring)
		_factors.append(factor)
		fastest = maxf(fastest, factor)


## Returns the speed factor just ahead of a point.
func factor_ahead(start: TeemPoint, heading: TeemPoint, length: float) -> float:
	var point := start.moved(heading, minf(NUDGE, length))
	var east := TeemPoint.new(1, 0)
	var inside: Dictionary[int, bool] = {}  # those whose borders a ray crosses an odd number of times
	for border: TeemBorder in _bands.get(floori(point.y / BAND), []):
		if border.crossing(point, east) > 0 and not inside.erase(border.terrain):
			inside[border.terrain] = true
	return _factors[inside.keys().max()] if inside else 1.0


## Returns the distance to the next border, or [param length] if that is less.
func reach(start: TeemPoint, heading: TeemPoint, length: float) -> float:
	for band: int in _bands_between(start, start.moved(heading, length)):
		for border: TeemBorder in _bands.get(band, []):
			var distance := border.crossing(start, heading)
			if distance > NUDGE:
				length = minf(length, distance)
	return length


func _add_ring(ring: Array) -> void:
	var points: Array[TeemPoint] = []
	for pair: PackedFloat64Array in ring:
		points.append(TeemPoint.new(pair[0], pair[1]))
	for index in points.size():
		var border := TeemBorder.new()
		border.terrain = _factors.size()
		border.start = points[index - 1]
		border.end = points[index]
		for band: int in _bands_between(border.start, border.end):
			var borders: Array = _bands.get_or_add(band, [])
			borders.append(border)


static func _bands_between(one: TeemPoint, other: TeemPoint) -> Array:
	return range(floori(minf(one.y, other.y) / BAND), floori(maxf(one.y, other.y) / BAND) + 1)
