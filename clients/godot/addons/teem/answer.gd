class_name TeemAnswer
extends RefCounted
## The outcome of a command or of a login.

## Whether it was accepted. Otherwise [member reason] says why not.
var ok: bool:
	get:
		return reason.is_empty()
## A code such as "no_target". It is empty if the command was accepted.
var reason := ""
## The reason in words, for showing to the player.
var text := ""
## The tick at which the command applied, or -1 if it never reached a tick.
var tick := -1
## Where you were at the end of that tick.
var position: Vector2:
	get:
		return Vector2(x, y)
var x := 0.0
var y := 0.0
## What a query returned, such as the list of [method TeemCommands.who].
var data: Variant = null


static func failure(code: String, words: String) -> TeemAnswer:
	var answer := TeemAnswer.new()
	answer.reason = code
	answer.text = words
	return answer


static func of_data(value: Variant) -> TeemAnswer:
	var answer := TeemAnswer.new()
	answer.data = value
	return answer


## Reads an `accepted` or a `refused` event.
static func of_event(event: Array) -> TeemAnswer:
	var answer := TeemAnswer.new()
	var at := 2
	if event[0] == "refused":
		answer.reason = event[2]
		answer.text = event[3]
		at = 4
	answer.tick = event[at]
	answer.x = event[at + 1]
	answer.y = event[at + 2]
	return answer


func _to_string() -> String:
	return "accepted" if ok else "%s: %s" % [reason, text]
