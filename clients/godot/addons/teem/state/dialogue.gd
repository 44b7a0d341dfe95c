class_name TeemDialogue
extends RefCounted
## The current page of a conversation.

var turn := 0
## The speaker's id.
var speaker := 0
var text := ""
## The replies, for [method TeemCommands.choose].
var choices := PackedStringArray()


func _init(data: Dictionary) -> void:
	turn = data["turn"]
	speaker = data["speaker"]
	text = data["text"]
	choices = data["choices"]
