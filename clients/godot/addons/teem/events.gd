@abstract class_name TeemEvents
extends Node
## The signals for what happens in the game. Use [TeemClient], which inherits them.
##
## Entities are given by id. [method TeemState.find_entity] finds those that are in view.

@warning_ignore_start("unused_signal")
## Comes before each signal below, with the event's name in the protocol and the same arguments.
## It also comes for an event that is newer than this addon.
signal event_received(name: String, arguments: Array)
## One of the world's rules or scripts has sent you a message.
signal message_received(name: String, fields: Dictionary)
signal hit(victim: int, attacker: int, ability: String, damage: float, crit: bool, absorbed: float)
## [param why] is "miss" or "immune".
signal missed(victim: int, attacker: int, ability: String, why: String)
signal healed(target: int, healer: int, ability: String, amount: float, crit: bool)
signal died(victim: int, killer: int)
signal casting(caster: int, ability: String, target: int, seconds: float, channel: bool)
signal interrupted(caster: int, ability: String)
## An effect has begun, or has ended if [param seconds] is 0.
signal affected(bearer: int, effect: String, seconds: float, stacks: int)
## [param manner] is "say", "shout", "whisper", "party", "announce" or a channel's name. Show
## [param text] as plain text, and never as BBCode.
signal said(speaker: int, text: String, manner: String, speaker_name: String)
## A name that the world chose, for playing a sound or an animation.
signal cue(source: int, name: String)
signal invited(inviter: int, inviter_name: String)
signal trade_offered(partner: int, partner_name: String)
signal trade_withdrawn(partner: int)
## That player has declined your offer, which is "party" or "trade".
signal declined(player: int, offer: String, player_name: String)
signal traded(partner: int)
signal looted(winner: int, item: String)
## A command was accepted, but could not be finished.
signal task_failed(command: String, reason: String, text: String)

# Each event's arguments, with the values of those that the server leaves out.
const _DEFAULTS: Dictionary[String, Array] = {
	"hit": [0, 0, "", 0.0, false, 0.0],
	"missed": [0, 0, "", ""],
	"healed": [0, 0, "", 0.0, false],
	"died": [0, 0],
	"casting": [0, "", 0, 0.0, false],
	"interrupted": [0, ""],
	"affected": [0, "", 0.0, 1],
	"said": [0, "", "say", ""],
	"cue": [0, ""],
	"invited": [0, ""],
	"trade_offered": [0, ""],
	"trade_withdrawn": [0],
	"declined": [0, "", ""],
	"traded": [0],
	"looted": [0, ""],
	"task_failed": ["", "", ""],
}


func _emit_event(event: Array) -> void:
	var type: String = event[0]
	var arguments := event.slice(1)
	if type in _DEFAULTS:
		arguments = _DEFAULTS[type].duplicate()
		for index in mini(arguments.size(), event.size() - 1):
			if event[index + 1] != null:
				arguments[index] = type_convert(event[index + 1], typeof(arguments[index]))
	event_received.emit(type, arguments)
	if type == "message":
		message_received.emit(arguments[0], arguments[1])
	elif type in _DEFAULTS:
		emit_signal.callv([type] + arguments)
