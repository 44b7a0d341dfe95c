extends RefCounted
## Collision with walls and sliding along them, as the protocol's page specifies it.

const Point := preload("point.gd")
const Terrain := preload("terrain.gd")

const SKIN_WIDTH := 1e-3
const TOLERANCE := 1e-4
const MIN_SLIDE_COSINE := 0.2
const ROUNDING := 0.01  # a position from a frame can be this far inside a wall
const MIN_CELL := 8.0
const MAX_CELLS_ACROSS := 256.0

## Whether each door is open. The caller keeps it current.
var doors := {}

var _terrain: Terrain
var _side := MIN_CELL
var _cells: Dictionary[Vector2i, Array] = {}


class Wall:
	var start: Point
	var end: Point
	var along: Point
	var length: float
	var door: String

	## Returns how far a ray goes before it meets the wall from the ground's side, or else INF.
	func distance_along(origin: Point, heading: Point) -> float:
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
	_terrain = Terrain.new(terrains)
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
func walk(point: Point, direction: Point, distance: float) -> Point:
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
func push_out(point: Point) -> Point:
	for wall in _near(point, point, ROUNDING):
		var offset := point.minus(wall.start)
		var height := wall.along.cross(offset)
		var place := wall.along.dot(offset)
		if -ROUNDING < height and height < 0 and 0 <= place and place <= wall.length:
			point = wall.start.moved(wall.along, place)
	return point


func _slide(point: Point, direction: Point, most: float) -> Point:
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


func _first_wall(point: Point, heading: Point, reach: float) -> Wall:
	var first: Wall = null
	var best := reach
	for wall in _near(point, point.moved(heading, reach), SKIN_WIDTH):
		var tie_break := 1e-7 * heading.cross(wall.along) - 1e-8 * heading.dot(wall.along)
		var score := wall.distance_along(point, heading) + tie_break
		if score < best:
			first = wall
			best = score
	return first


func _near(one: Point, other: Point, margin: float) -> Array[Wall]:
	var found: Array[Wall] = []
	for cell in _cells_around(one, other, margin):
		for wall: Wall in _cells.get(cell, []):
			if not (wall.door and doors.get(wall.door)):
				found.append(wall)
	return found


func _cells_around(one: Point, other: Point, margin: float) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for column: int in _span(one.x, other.x, margin):
		for row: int in _span(one.y, other.y, margin):
			cells.append(Vector2i(column, row))
	return cells


func _span(one: float, other: float, margin: float) -> Array:
	var first := floori((minf(one, other) - margin) / _side)
	return range(first, floori((maxf(one, other) + margin) / _side) + 1)


static func _read(packed: PackedByteArray, door: String) -> Array[Wall]:
	var walls: Array[Wall] = []
	var numbers := packed.to_float64_array()
	for at in range(0, numbers.size(), 4):
		var wall := Wall.new()
		wall.start = Point.new(numbers[at], numbers[at + 1])
		wall.end = Point.new(numbers[at + 2], numbers[at + 3])
		wall.along = wall.end.minus(wall.start).unit()
		wall.length = wall.end.minus(wall.start).length()
		wall.door = door
		walls.append(wall)
	return walls
