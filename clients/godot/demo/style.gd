extends RefCounted
## What the demo's views share.

const PIXELS := 24.0  # for each map unit


## Returns the colour of a kind or a part of the map, which may have a `look`.
static func colour_of(thing: Dictionary, key: String = "look") -> Color:
	var look: Dictionary = thing.get(key, {})
	return Color.from_string(str(look.get("colour")), Color.GRAY)


static func to_pixels(pair: PackedFloat64Array) -> Vector2:
	return Vector2(pair[0], pair[1]) * PIXELS
