extends Node2D
## Draws each entity as a disc with its name and health, and the areas of effect.

const Style := preload("style.gd")

const BAR := Vector2(32, 4)
const LABEL_WIDTH := 160.0
const ARC_STEPS := 32

@onready var _game: TeemClient = %Game
@onready var _pilot: TeemPilot = %Pilot


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	for area in _game.areas:
		_draw_area(area)
	for entity: TeemEntity in _game.entities.values() + _game.projectiles.values():
		var at := _pilot.position if entity == _game.me else entity.smooth_position
		_draw_entity(entity, at * Style.PIXELS)


func _draw_entity(entity: TeemEntity, at: Vector2) -> void:
	var radius := maxf(entity.radius, 0.2) * Style.PIXELS
	var is_dead := entity.health == 0 and not entity.is_projectile
	draw_circle(at, radius + 2, Color.WHITE if entity == _game.me else Color.BLACK, true, -1, true)
	draw_circle(at, radius, Color.DIM_GRAY if is_dead else Style.colour_of(entity.kind_info))
	if entity.is_projectile:
		return
	var font := ThemeDB.fallback_font
	var corner := at - Vector2(LABEL_WIDTH / 2, radius + 12)
	draw_string_outline(
		font, corner, entity.name, HORIZONTAL_ALIGNMENT_CENTER, LABEL_WIDTH, 12, 4, Color.BLACK
	)
	draw_string(font, corner, entity.name, HORIZONTAL_ALIGNMENT_CENTER, LABEL_WIDTH, 12)
	if entity.health < entity.max_health and not entity.item:
		var bar := Rect2(at - Vector2(BAR.x / 2, radius + 9), BAR)
		draw_rect(bar, Color.BLACK)
		bar.size.x *= float(entity.health) / entity.max_health
		draw_rect(bar, Color.INDIAN_RED)


func _draw_area(area: TeemArea) -> void:
	var colour := Color(Color.RED if area.harmful else Color.GREEN, 0.2 if area.is_warning else 0.4)
	var at := area.position * Style.PIXELS
	var angle := deg_to_rad(area.direction)
	if area.line:
		var end := at + Vector2.from_angle(angle) * area.area * Style.PIXELS
		draw_line(at, end, colour, area.line * Style.PIXELS)
	else:
		var half := deg_to_rad(area.cone / 2)
		var middle := (area.area + area.ring) / 2 * Style.PIXELS
		var width := (area.area - area.ring) * Style.PIXELS
		draw_arc(at, middle, angle - half, angle + half, ARC_STEPS, colour, width)
