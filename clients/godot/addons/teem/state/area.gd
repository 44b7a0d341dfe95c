class_name TeemArea
extends RefCounted
## An area of effect: the warning of a cast, or an area on the ground.

var ability := ""
## 0 if the caster has gone.
var caster := 0
## The tick at which a warning's cast hits, or at which the area ends.
var until := 0.0
## True if it has not started to hit yet.
var is_warning := false
## False if it helps the caster's allies.
var harmful := true
## Where it starts.
var position := Vector2.ZERO
## In degrees from the x axis towards the y axis.
var direction := 0.0
## How far it reaches.
var area := 0.0
## The whole angle, in degrees.
var cone := 360.0
## The width, if it is a rectangle.
var line := 0.0
## The radius of the safe middle.
var ring := 0.0


func _init(data: Dictionary) -> void:
	var x: float = data["x"]
	var y: float = data["y"]
	position = Vector2(x, y)
	for key: String in data:
		if key in self and data[key] != null:
			set(key, data[key])


## Returns whether a point is in the area, or within [param margin] of it. Walls are ignored.
func contains(point: Vector2, margin: float = 0.0) -> bool:
	var local := (point - position).rotated(-deg_to_rad(direction))
	var apart := local.length()
	if apart + margin < ring:
		return false
	if line:
		return (
			-margin <= local.x and local.x <= area + margin and absf(local.y) <= line / 2 + margin
		)
	var beyond := clampf(absf(local.angle()) - deg_to_rad(cone / 2), 0.0, PI / 2)
	return apart <= area + margin and apart * sin(beyond) <= margin + 1e-5
