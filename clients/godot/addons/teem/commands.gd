# gdlint: disable=max-public-methods
@abstract class_name TeemCommands
extends TeemState
## A player's commands. Use [TeemClient], which inherits them.
##
## Await a command for its [TeemAnswer], which comes when the server has accepted or refused it. A
## target is a [TeemEntity], an id, or for chat, parties and trades a player's name. An item is a
## name, a [TeemItem] or its id. `tasks` is "replace", "front" or "back".

@warning_ignore_start("redundant_await")  # `request` is a coroutine in [TeemClient]

## Sends any command of the protocol by name.
@abstract func request(type: String, arguments: Dictionary = {}) -> TeemAnswer

## Sends one of the world's own commands. Give a place as a Vector2.
@warning_ignore("shadowed_variable_base_class")
func command(name: String, arguments: Dictionary = {}) -> TeemAnswer:
	return await request("command", {"name": name, "arguments": arguments})


## Lists the online players whose names start with the prefix. The answer's `data` has their
## `total`, and the first 100 as `players`, each with `id`, `name` and `zone`.
func who(prefix: String = "") -> TeemAnswer:
	var answer := await request("who", {"prefix": prefix})
	if answer.ok:
		var players: Array[Dictionary] = []
		for each: Array in answer.data["players"]:
			players.append({"id": each[0], "name": each[1], "zone": each[2]})
		answer.data["players"] = players
	return answer


## Walks to the point, or to the nearest reachable point.
func move_to(point: Vector2, tasks: String = "replace") -> TeemAnswer:
	return await request("move_to", {"x": point.x, "y": point.y, "tasks": tasks})


## Walks in a direction for half a second. Zero stops. [TeemPilot] adds prediction.
func steer(direction: Vector2) -> TeemAnswer:
	return await request("steer", {"dx": direction.x, "dy": direction.y})


## Closes in and fights, with the abilities in [param using], or else with all.
func attack(
	target: Variant, using: PackedStringArray = [], tasks: String = "replace"
) -> TeemAnswer:
	var arguments := {"target": target, "tasks": tasks}
	if using:
		arguments["using"] = using
	return await request("attack", arguments)


## Uses an ability once: on an entity, on a Vector2, or on yourself. A shot at a point is judged
## against the positions that the player saw.
func cast(ability: String, target: Variant = false, tasks: String = "front") -> TeemAnswer:
	if target == null:  # as `nearest` gives when it finds nobody
		return TeemAnswer.failure("no_target", "there is no such target")
	var arguments := {"ability": ability, "tasks": tasks}
	if target is not bool:
		arguments["target"] = target
	if target is Vector2:
		arguments["seen_at"] = maxf(clock.render_tick, 0.0)
	return await request("cast", arguments)


## Stays near the target.
func follow(target: Variant, tasks: String = "replace") -> TeemAnswer:
	return await request("follow", {"target": target, "tasks": tasks})


## Walks to a pile, and takes it.
func pick_up(target: Variant, tasks: String = "replace") -> TeemAnswer:
	return await request("pick_up", {"target": target, "tasks": tasks})


## Walks up to the target, and opens its dialogue.
func interact(target: Variant, tasks: String = "replace") -> TeemAnswer:
	return await request("interact", {"target": target, "tasks": tasks})


## Adds a task to stand still. The answer does not wait for it.
func wait(seconds: float, tasks: String = "replace") -> TeemAnswer:
	return await request("wait", {"seconds": seconds, "tasks": tasks})


## Empties the task list.
func stop() -> TeemAnswer:
	return await request("stop")


## Eats an item.
func use(item: Variant, tasks: String = "front") -> TeemAnswer:
	return await request("use", {"item": item, "tasks": tasks})


## Walks up to the target, and hands over the items.
func give(target: Variant, item: Variant, count: int = 1, tasks: String = "front") -> TeemAnswer:
	return await request("give", {"target": target, "item": item, "count": count, "tasks": tasks})


## Leaves the items in a pile.
func drop(item: Variant, count: int = 1) -> TeemAnswer:
	return await request("drop", {"item": item, "count": count})


## Puts an item on, in place of whatever is in its slot.
func equip(item: Variant) -> TeemAnswer:
	return await request("equip", {"item": item})


## Takes an item off.
func unequip(item: Variant) -> TeemAnswer:
	return await request("unequip", {"item": item})


## Speaks to everyone who has you in view.
func say(text: String) -> TeemAnswer:
	return await request("say", {"text": text})


## Speaks to everyone within the world's `shout_range`.
func shout(text: String) -> TeemAnswer:
	return await request("shout", {"text": text})


## Speaks to one mob in view, or to one player in any zone.
func whisper(target: Variant, text: String) -> TeemAnswer:
	return await request("whisper", {"target": target, "text": text})


## Speaks to your party.
func party_say(text: String) -> TeemAnswer:
	return await request("party_say", {"text": text})


## Invites a mob in view, or a player in any zone, to your party.
func invite(target: Variant) -> TeemAnswer:
	return await request("invite", {"target": target})


## Joins the party of that inviter, or of the latest.
func accept(target: Variant = null) -> TeemAnswer:
	return await request("accept", {"target": target})


## Declines that inviter's invitation, given the inviter's id.
func decline_invite(target: int) -> TeemAnswer:
	return await request("decline_invite", {"target": target})


## Leaves your party. To leave the game, call [method TeemClient.close].
func leave() -> TeemAnswer:
	return await request("leave")


## Blocks a player's chat, invitations and trade offers.
func ignore(target: Variant) -> TeemAnswer:
	return await request("ignore", {"target": target})


## Takes a player off your ignore list.
func unignore(target: Variant) -> TeemAnswer:
	return await request("unignore", {"target": target})


## Picks one of the dialogue's choices, counting from 0.
func choose(choice: int) -> TeemAnswer:
	if not dialogue:
		return TeemAnswer.failure("no_conversation", "you are talking to nobody")
	return await request("choose", {"turn": dialogue.turn, "choice": choice})


## Brings the text and choices of the conversation's page up to date.
func refresh_talk() -> TeemAnswer:
	return await request("refresh_talk")


## Ends the conversation.
func end_talk() -> TeemAnswer:
	return await request("end_talk")


## Starts or joins a trade, and sets how many of an item you offer. 0 withdraws it.
func trade(target: Variant, item: Variant = null, count: int = 1) -> TeemAnswer:
	return await request("trade", {"target": target, "item": item, "count": count})


## Agrees to the offers that the player saw. If they have changed since, it is refused.
func confirm_trade(seen: TeemTrade) -> TeemAnswer:
	if not seen:
		return TeemAnswer.failure("no_trade", "you have no trade")
	return await request("confirm_trade", {"revision": seen.revision})


## Declines that player's offer to trade, given the player's id.
func decline_trade(target: int) -> TeemAnswer:
	return await request("decline_trade", {"target": target})


## Ends the trade for both players.
func cancel_trade() -> TeemAnswer:
	return await request("cancel_trade")


## Asks for a full view again.
func resync() -> TeemAnswer:
	return await request("resync")
