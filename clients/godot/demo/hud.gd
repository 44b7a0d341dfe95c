extends CanvasLayer
## The login form, the status lines, the inventory, dialogues and chat.

const LOG_LINES := 8
const HELP := "WASD or click to walk. Click to attack, talk or pick up."

var _lines := PackedStringArray()

@onready var _game: TeemClient = %Game
@onready var _login: Control = %Login
@onready var _url: LineEdit = %Url
@onready var _player_name: LineEdit = %PlayerName
@onready var _join_button: Button = %Join
@onready var _status: Label = %Status
@onready var _items: Control = %Items
@onready var _dialogue: Control = %Dialogue
@onready var _log: Label = %Log
@onready var _chat: LineEdit = %Chat


func _ready() -> void:
	_join_button.pressed.connect(_join)
	_player_name.text_submitted.connect(_join.unbind(1))
	_player_name.grab_focus()
	_chat.text_submitted.connect(_say)
	_game.ticked.connect(_show_status.unbind(1))
	_game.inventory_changed.connect(_show_items)
	_game.dialogue_changed.connect(_show_dialogue)
	_game.said.connect(_on_said)
	_game.message_received.connect(_on_message)
	_game.task_failed.connect(func(_what: String, _why: String, text: String) -> void: _add(text))
	_game.reconnecting.connect(func(_reason: String) -> void: _add("Reconnecting..."))
	_game.reconnected.connect(_add.bind("Reconnected."))
	_game.disconnected.connect(_on_disconnected)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_text_submit") and _chat.visible:
		_chat.grab_focus()
	elif event.is_action_pressed(&"ui_cancel"):
		_chat.release_focus()


## Tells the player why a command was refused, if it was.
func report(answer: TeemAnswer) -> void:
	if not answer.ok:
		_add(answer.text if answer.text else answer.reason)


func _join() -> void:
	_login.hide()
	var answer := await _game.join(_url.text.strip_edges(), _player_name.text.strip_edges())
	_login.visible = not answer.ok
	_chat.visible = answer.ok
	report(answer)


func _say(text: String) -> void:
	_chat.release_focus()
	if text:
		var answer := await _game.say(text)
		report(answer)
		if answer.ok and _chat.text == text:
			_chat.clear()


func _show_status() -> void:
	var me := _game.me
	var lines: Array[String] = [HELP]
	lines.append("%s in %s: %d/%d" % [me.name, _game.zone, me.health, me.max_health])
	var number := 0
	for ability: String in _game.abilities.keys().slice(0, 9):
		var left := _game.cooldown_left(ability)
		number += 1
		lines.append("%d: %s%s" % [number, ability, " (%.1f s)" % left if left else ""])
	for quest: Dictionary in _game.quests.values():
		for step: Dictionary in quest["steps"]:
			lines.append("{text}: {done}/{needed}".format(step))
	_status.text = "\n".join(lines)


func _show_items() -> void:
	_clear(_items)
	for item: String in _game.inventory:
		_add_button(_items, "%s × %d" % [item, _game.inventory[item]], _use.bind(item))


func _use(item: String) -> TeemAnswer:
	for each: TeemItem in _game.equipment.values():
		if each.item == item:
			return await _game.unequip(each)
	for kind: Dictionary in _game.welcome["kinds"]:
		if kind.get("item") == item and kind.get("slot"):
			return await _game.equip(item)
	return await _game.use(item)


func _show_dialogue() -> void:
	_clear(_dialogue)
	var page := _game.dialogue
	if page:
		_add(page.text)
		for index in page.choices.size():
			_add_button(_dialogue, page.choices[index], _game.choose.bind(index))


func _on_said(_speaker: int, text: String, _manner: String, speaker_name: String) -> void:
	_add("%s: %s" % [speaker_name, text] if speaker_name else text)


func _on_message(type: String, fields: Dictionary) -> void:
	_add("%s: %s" % [type, " ".join(fields.values().map(str))])


func _on_disconnected(reason: String, text: String) -> void:
	_add("Disconnected: %s" % (text if text else reason))
	_chat.hide()
	_login.show()


func _add(line: String) -> void:
	_lines.append(line)
	_lines = _lines.slice(-LOG_LINES)
	_log.text = "\n".join(_lines)


func _add_button(box: Control, text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(_run.bind(action))
	box.add_child(button)


func _run(action: Callable) -> void:
	var answer: TeemAnswer = await action.call()
	report(answer)


static func _clear(box: Control) -> void:
	for child in box.get_children():
		child.queue_free()
