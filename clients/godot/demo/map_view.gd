extends Node2D
## Draws the zone's ground, terrain, doors and portals in flat colours.

const Style := preload("style.gd")

const PORTAL := Color("b197fc")

@onready var _game: TeemClient = %Game


func _ready() -> void:
	_game.map_changed.connect(queue_redraw)
	_game.doors_changed.connect(queue_redraw)


func _draw() -> void:
	var map := _game.map
	if map.is_empty():
		return
	var looks: Dictionary = map["look"]
	var ground := Style.colour_of(looks, "ground")
	var blocked := Style.colour_of(looks, "obstacles").darkened(0.3)
	_draw_area({"area": map["ground"]}, ground, blocked)
	for patch: Dictionary in map.get("terrain", []) + map.get("obstacles", []):
		_draw_area(patch, Style.colour_of(patch), ground)
	for door: String in map.get("doors", {}):
		var info: Dictionary = map["doors"][door]
		_draw_area(
			info, Color(Style.colour_of(info), 0.25 if _game.doors.get(door) else 1.0), ground
		)
	for portal: Dictionary in map.get("portals", []):
		var at: PackedFloat64Array = portal["at"]
		var radius: float = portal["radius"]
		draw_circle(Style.to_pixels(at), radius * Style.PIXELS, PORTAL, false, 4.0, true)


# Godot fills only polygons without holes, so each hole is painted over its outline.
func _draw_area(patch: Dictionary, colour: Color, hole_colour: Color) -> void:
	for polygon: Array in patch["area"]:
		for index in polygon.size():
			var points := PackedVector2Array()
			for pair: PackedFloat64Array in polygon[index]:
				points.append(Style.to_pixels(pair))
			if Geometry2D.triangulate_polygon(points):
				draw_colored_polygon(points, hole_colour if index else colour)
