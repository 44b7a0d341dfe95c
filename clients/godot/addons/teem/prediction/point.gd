extends RefCounted
## A point or a direction in 64 bits. A Vector2's 32 are too few to slide as the server does.

const Point := preload("point.gd")

var x: float
var y: float


func _init(at_x: float = 0.0, at_y: float = 0.0) -> void:
	x = at_x
	y = at_y


func minus(other: Point) -> Point:
	return Point.new(x - other.x, y - other.y)


func moved(direction: Point, distance: float) -> Point:
	return Point.new(x + direction.x * distance, y + direction.y * distance)


func scaled(factor: float) -> Point:
	return Point.new(x * factor, y * factor)


func dot(other: Point) -> float:
	return x * other.x + y * other.y


func cross(other: Point) -> float:
	return x * other.y - y * other.x


func length() -> float:
	return sqrt(dot(self))


func unit() -> Point:
	return scaled(1.0 / length()) if x or y else self
