extends Node
## Plays the demo with keys and clicks, and runs the manual's example.


func play(url: String) -> Dictionary:
	get_window().size = Vector2i(1152, 720)
	var scene: PackedScene = load(str(ProjectSettings.get_setting("application/run/main_scene")))
	var demo: Node2D = scene.instantiate()
	add_child(demo)
	var game: TeemClient = demo.get_node("%Game")
	var lines: Label = demo.get_node("%Log")
	demo.get_node("%Url").set(&"text", url)
	_type("ada")
	await game.joined

	var start := game.me.position
	_press(KEY_D, true)
	await game.until(func() -> bool: return game.me.position.x > start.x + 0.5)
	_press(KEY_D, false)
	await game.until(func() -> bool: return not game.me.is_moving)
	game.move_to(start)
	await game.until(func() -> bool: return game.me.smooth_position.distance_to(start) < 0.01)

	while not game.dialogue:
		_click(demo, game.nearest("elder").smooth_position)
		await game.until(func() -> bool: return game.dialogue != null, 3.0)
	var choices := demo.get_node("%Dialogue").get_children()
	var result := {"choices": game.dialogue.choices, "buttons": []}
	result["buttons"] = choices.map(func(button: Button) -> String: return button.text)

	_type("")
	_type("Hello")
	await game.until(func() -> bool: return "ada: Hello" in lines.text)
	game.message_received.emit("hint", {"words": "Run", "times": 2})
	result["log"] = lines.text
	result["status"] = demo.get_node("%Status").get(&"text")
	return result


func run_example(_input: String) -> bool:
	var script: GDScript = load("res://example.gd")
	var example: Node = script.new()
	add_child(example)
	var game: TeemClient = example.get(&"game")
	await game.disconnected
	return true


func _press(key: Key, is_down: bool, character: int = 0) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.unicode = character
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _type(line: String) -> void:
	for character in line.to_ascii_buffer():
		_press(KEY_NONE, true, character)
	_press(KEY_ENTER, true)
	_press(KEY_ENTER, false)


func _click(demo: Node2D, point: Vector2) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = is_down
		event.position = demo.get_global_transform_with_canvas() * (point * 24.0)
		get_viewport().push_input(event, true)
