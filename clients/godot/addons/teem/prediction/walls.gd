extends RefCounted
## Collision with walls and sliding along them, as the protocol's page specifies it.

const TeemPoint := preload("point.gd")
const TeemTerrain := preload("terrain.gd")

const SKIN_WIDTH := 1e-3
const TOLERANCE := 1e-4
const MIN_SLIDE_COSINE := 0.2
const ROUNDING := 0.01  # a position from a frame can be this far inside a wall
const MIN_CELL := 8.0
const MAX_CELLS_ACROSS := 256.0

## Whether each door is open. The caller keeps it current.
var doors := {}

var _terrain: TeemTerrain
var _side := MIN_CELL
var _cells: Dictionary[Vector2i, Array] = {}


class TeemWall:
	var start: TeemPoint
	var end: TeemPoint
	var along: TeemPoint
	var length: float
	var door: String

	## Returns how far a ray goes before it meets the wall from the ground's side, or else INF.
	func distance_along(origin: TeemPoint, heading: TeemPoint) -> float:
		var closing := heading.cross(along)
		if closing <= 1e-12:
			return INF
		var offset := origin.minus(start)
		var height := along.cross(offset)
		var distance := maxf(height, 0.0) / closing
		var place := along.dot(offset) + along.dot(heading) * distance
		var is_hit := height >= -TOLERANCE and place >= -TOLERANCE and place <= length + TOLERANCE
		return distance if is_hit else INF


## Takes the answer to `walls`, and the `map` message for its doors and terrain.
func _init(packed: PackedByteArray, map: Dictionary) -> void:
	var terrains: Array = map.get("terrain", [])
	_terrain = TeemTerrain.new(terrains)
	var walls := _read(packed, "")
	for door: String in map.get("doors", {}):
		var door_walls: PackedByteArray = map["doors"][door]["walls"]
		walls.append_array(_read(door_walls, door))
	for wall in walls:
		_side = maxf(_side, wall.length / MAX_CELLS_ACROSS)
	for wall in walls:
		for cell in _cells_around(wall.start, wall.end, 0.0):
			var members: Array = _cells.get_or_add(cell, [])
			members.append(wall)


## Returns where a body ends up if it walks for as long as the distance takes on plain ground.
func walk(point: TeemPoint, direction: TeemPoint, distance: float) -> TeemPoint:
	while distance > 1e-9:
		var step := _slide(point, direction, distance * _terrain.fastest).minus(point)
		var length := step.length()
		if length == 0.0:
			break
		var heading := step.unit()
		var factor := _terrain.factor_ahead(point, heading, length)
		var run := minf(_terrain.reach(point, heading, length), distance * factor)
		point = point.moved(heading, run)
		distance -= run / factor
	return point


## Moves a point out of any wall that rounding has put it into.
func push_out(point: TeemPoint) -> TeemPoint:
	for wall in _near(point, point, ROUNDING):
		var offset := point.minus(wall.start)
		var height := wall.along.cross(offset)
		var place := wall.along.dot(offset)
		if -ROUNDING < height and height < 0 and 0 <= place and place <= wall.length:
			point = wall.start.moved(wall.along, place)
	return point


func _slide(point: TeemPoint, direction: TeemPoint, most: float) -> TeemPoint:
	var heading := direction
	var run := most
	for attempt in 3:
		var wall := _first_wall(point, heading, run + 2 * SKIN_WIDTH)
		var distance := wall.distance_along(point, heading) if wall else INF
		if distance > 2 * SKIN_WIDTH:
			return point.moved(heading, minf(run, distance - SKIN_WIDTH))
		var is_forwards := wall.along.dot(direction) >= 0
		heading = wall.along.scaled(1.0 if is_forwards else -1.0)
		if heading.dot(direction) < MIN_SLIDE_COSINE:
			break
		var end := wall.end if is_forwards else wall.start
		run = minf(most, maxf(end.minus(point).dot(heading), 0.0) + SKIN_WIDTH)
	return point


func _first_wall(point: TeemPoint, heading: TeemPoint, reach: float) -> TeemWall:
	var first: TeemWall = null
	var best := reach
	for wall in _near(point, point.moved(heading, reach), SKIN_WIDTH):
		var tie_break := 1e-7 * heading.cross(wall.along) - 1e-8 * heading.dot(wall.along)
		var score := wall.distance_along(point, heading) + tie_break
		if score < best:
			first = wall
			best = score
	return first


func _near(one: TeemPoint, other: TeemPoint, margin: float) -> Array[TeemWall]:
	var found: Array[TeemWall] = []
	for cell in _cells_around(one, other, margin):
		for wall: TeemWall in _cells.get(cell, []):
			if not (wall.door and doors.get(wall.door)):
				found.append(wall)
	return found


func _cells_around(one: TeemPoint, other: TeemPoint, margin: float) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for column: int in _span(one.x, other.x, margin):
		for row: int in _span(one.y, other.y, margin):
			cells.append(Vector2i(column, row))
	return cells


func _span(one: float, other: float, margin: float) -> Array:
	var first := floori((minf(one, other) - margin) / _side)
	return range(first, floori((maxf(one, other) + margin) / _side) + 1)


static func _read(packed: PackedByteArray, door: String) -> Array[TeemWall]:
	var walls: Array[TeemWall] = []
	var numbers := packed.to_float64_array()
	for at in range(0, numbers.size(), 4):
		var wall := TeemWall.new()
		wall.start = TeemPoint.new(numbers[at], numbers[at + 1])
		wall.end = TeemPoint.new(numbers[at + 2], numbers[at + 3])
		wall.along = wall.end.minus(wall.start).unit()
		wall.length = wall.end.minus(wall.start).length()
		wall.door = door
		walls.append(wall)
	return walls
