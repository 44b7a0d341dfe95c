extends RefCounted
## A point or a direction in 64 bits. A Vector2's 32 are too few to slide as the server does.

const TeemPoint := preload("point.gd")

var x: float
var y: float


func _init(at_x: float = 0.0, at_y: float = 0.0) -> void:
	x = at_x
	y = at_y


func minus(other: TeemPoint) -> TeemPoint:
	return TeemPoint.new(x - other.x, y - other.y)


func moved(direction: TeemPoint, distance: float) -> TeemPoint:
	return TeemPoint.new(x + direction.x * distance, y + direction.y * distance)


func scaled(factor: float) -> TeemPoint:
	return TeemPoint.new(x * factor, y * factor)


func dot(other: TeemPoint) -> float:
	return x * other.x + y * other.y


func cross(other: TeemPoint) -> float:
	return x * other.y - y * other.x


func length() -> float:
	return sqrt(dot(self))


func unit() -> TeemPoint:
	return scaled(1.0 / length()) if x or y else self
