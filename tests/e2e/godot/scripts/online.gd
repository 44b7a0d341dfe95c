extends Node
## Plays on a real server. Each input is its address. A line `ASK what` has the test do something.

var _log := []


func play(url: String) -> Dictionary:
	var ada := await _join(url, "ada")
	var bo := await _join(url, "bo")
	var seen := {}
	ada.hit.connect(_on_hit.bind(ada, seen))
	ada.died.connect(func(id: int, _by: int) -> void: seen["died"] = ada.find_entity(id).health)
	ada.message_received.connect(
		func(type: String, fields: Dictionary) -> void: seen[type] = fields
	)
	bo.said.connect(_on_said)
	_expect(await ada.command("take_quest", {"quest": "rats"}))
	_expect(await ada.command("lap", {"seconds": 1.5}))
	_expect(await ada.command("swear", {"words": "\ufeffZoë"}))
	_expect(await ada.interact(ada.nearest("sage")))
	await ada.until(func() -> bool: return ada.dialogue != null)
	_expect(await ada.choose(0))
	seen["page"] = ada.dialogue.text
	_expect(await ada.end_talk())
	await _deal(ada, bo)
	await ada.until(func() -> bool: return ada.nearest("rat") != null)
	_expect(await ada.attack(ada.nearest("rat"), ["shoot"]))
	await ada.until(func() -> bool: return ada.quests["rats"]["is_ready"])
	seen["who"] = (await ada.who("b")).data
	seen["refusals"] = [
		(await ada.use("cake")).reason,
		(await ada.say("x".repeat(5000))).reason,
		(await ada.follow(self)).reason,
		(await ada.command("nothing")).reason,
	]
	var checked := ada.checksums
	await ada.until(func() -> bool: return ada.checksums > checked)
	seen.merge({"bo": bo.id, "heard": _log, "vars": ada.vars, "desyncs": ada.desyncs})
	seen.merge({"coins": bo.inventory["coin"], "worn": ada.equipment["hand"].item})
	seen["party"] = bo.party.values()
	await bo.close()
	await ada.until(func() -> bool: return not ada.nearest("player"))
	seen["after"] = (await bo.stop()).reason
	return seen


func mend_a_desync(url: String) -> Array:
	var game := await _join(url, "ada")
	var me := game.me
	me.max_health += 1
	await game.desynced
	await game.until(func() -> bool: return me.max_health == me.health)
	return [game.me == me, game.desyncs > 0]


func fetch_a_file(url: String) -> int:
	var game := await _join(url, "ada")
	var http := HTTPRequest.new()
	add_child(http)
	http.request(game.file_url("about"))
	return (await http.request_completed)[1]


func follow_a_reload(url: String) -> Array:
	var game := await _join(url, "ada")
	var pilot := TeemPilot.new()
	game.add_child(pilot)
	await game.until(func() -> bool: return pilot.is_predicting)
	print("ASK widen")
	await game.map_changed
	await game.until(func() -> bool: return pilot.is_predicting)
	pilot.direction = Vector2.RIGHT
	await game.until(func() -> bool: return game.me.position.x > 23)
	return [game.map["bounds"], game.desyncs, game.reconnections]


func resume(url: String) -> Dictionary:
	var login := TeemLogin.new()
	login.password = "correct horse"
	login.mode = TeemLogin.Mode.SIGN_UP
	var game := await _join(url, "ada", login)
	var guest := await _join(url, "bo")
	game.reconnecting.connect(func(reason: String) -> void: _log.append(reason))
	print("ASK cut")
	var counted := 0
	while game.reconnections < 1 or guest.reconnections < 1:
		counted += await _count(game, guest)
	await _count(game, guest)
	var result := {"counted": counted + 1, "tallies": [game.vars["tally"], guest.vars["tally"]]}
	result["logins"] = [game.vars["logins"], guest.vars["logins"]]
	print("ASK restart")
	result["guest"] = (await guest.disconnected)[0]
	await game.until(func() -> bool: return game.reconnections == 2)
	_expect(await game.command("count"))
	return result.merged({"reasons": _log, "restarted": game.vars["tally"]})


func travel(url: String) -> Dictionary:
	var game := await _join(url, "ada")
	var pilot := TeemPilot.new()
	game.add_child(pilot)
	var in_view := game.entities.duplicate()
	game.entity_entered.connect(func(entity: TeemEntity) -> void: in_view[entity.id] = entity)
	game.entity_left.connect(func(entity: TeemEntity) -> void: in_view.erase(entity.id))
	var urls := [game.url]
	var counted := 0
	for zone: String in ["cave", "yard"]:
		for portal: Dictionary in game.map["portals"]:
			var at: PackedFloat64Array = portal["at"]
			if portal["to"] == zone:
				_expect(await game.move_to(Vector2(at[0], at[1])))
		while game.zone != zone:
			_expect(await game.command("count"))
			counted += 1
		await game.until(func() -> bool: return pilot.is_predicting)
		urls.append(game.url)
	var result := {"urls": urls, "missed": counted - game.vars["tally"], "desyncs": game.desyncs}
	return result.merged({"logins": game.vars["logins"], "is_tracked": in_view == game.entities})


func keep_accounts(url: String) -> Dictionary:
	var game := await _join(url, "ada")
	var guest := game.id
	_expect(await game.command("count"))
	_expect(await game.sign_up("correct horse"))
	var result := {"signed_up": [game.id != guest, game.vars["tally"], game.welcome["account"]]}
	_expect(await game.create_character("Adele"))
	result["characters"] = (await game.list_characters()).data
	_expect(await game.change_password("correct horse", "battery staple"))
	var login := TeemLogin.new()
	login.password = "correct horse"
	var other := _new_client()
	result["old_password"] = (await other.join(url, "ada", login)).reason
	login.mode = TeemLogin.Mode.RECOVER
	login.recovery_code = game.recovery_code
	game.disconnected.connect(func(reason: String, _text: String) -> void: _log.append(reason))
	_expect(await other.join(url, "ada", login))
	await game.until(func() -> bool: return not game.is_joined)
	await other.close()
	login.mode = TeemLogin.Mode.LOG_IN
	login.character = "Adele"
	_expect(await other.join(url, "ada", login))
	result["played"] = other.me.name
	_expect(await other.delete_account("correct horse"))
	result["deleted"] = (await other.join(url, "ada", login)).reason
	return result.merged({"ended": _log})


func fail_to_join(url: String) -> Array:
	var game := TeemClient.new()
	var reasons := [(await game.join(url, "ada")).reason]
	add_child(game)
	for address: String in ["127.0.0.1", url + "/nothing"]:
		reasons.append((await game.join(address, "ada")).reason)
	for player_name: String in [" ada", "a".repeat(5000), "ada", "ada"]:
		reasons.append((await game.join(url, player_name)).reason)
	return reasons


func steer(url: String) -> Dictionary:
	var game := await _join(url, "ada")
	var pilot := TeemPilot.new()
	pilot.margin = 0.3
	game.add_child(pilot)
	await game.until(func() -> bool: return pilot.is_predicting)
	pilot.direction = Vector2(3, -4)
	await game.until(func() -> bool: return game.me.position.y < 0.5)  # sliding along the edge
	await game.until(func() -> bool: return pilot.position.x > game.me.position.x + 0.5)
	pilot.error = INF
	await game.until(func() -> bool: return pilot.error < 1e-5)
	await game.until(func() -> bool: return game.me.smooth_position.x < game.me.position.x)
	pilot.direction = Vector2.ZERO
	await get_tree().create_timer(0.1).timeout
	await game.ticked  # by which time the pilot has sent that
	await game.until(_has_settled.bind(game, pilot))
	_expect(await game.move_to(game.me.position + Vector2(0, 2)))
	await game.until(func() -> bool: return pilot.position.y > 2)
	await game.until(_has_settled.bind(game, pilot))
	return {"y": pilot.position.y, "map": len(game.map["ground"][0])}


## Joins with nothing but Godot's own classes, as they come, and then gets itself dropped.
func use_a_stock_peer(url: String) -> Array:
	var peer := WebSocketPeer.new()
	peer.supported_protocols = ["teem.json"]
	peer.connect_to_url(url)
	var has_greeted := false
	while peer.get_ready_state() != WebSocketPeer.STATE_CLOSED:
		await get_tree().create_timer(0.1).timeout  # slowly, so that messages pile up
		peer.poll()
		if peer.get_ready_state() == WebSocketPeer.STATE_OPEN and not has_greeted:
			peer.send_text(JSON.stringify(["hello", {"protocol": 1.0, "name": "stock"}]))
			peer.send_text(JSON.stringify(["drop", 1.0, {"item": "melon", "count": 2.0}]))
			has_greeted = true
		while peer.get_available_packet_count():
			var message: Array = JSON.parse_string(peer.get_packet().get_string_from_utf8())
			_log.append(message[0])
			for event: Array in message[5] if message[0] in ["view", "delta"] else []:
				if event[0] == "accepted":
					_log.append("accepted")
					peer.send_text("nonsense")
	return _log


func _deal(ada: TeemClient, bo: TeemClient) -> void:
	_expect(await ada.equip(ada.singles.values()[0]))
	_expect(await ada.invite("bo"))
	_expect(await bo.accept())
	_expect(await ada.say("Grüße 🐀"))
	_expect(await ada.whisper(bo.id, "psst"))
	_expect(await ada.trade("bo", "coin", 4))
	_expect(await bo.trade("ada"))
	await ada.until(func() -> bool: return ada.trading.theirs != null)
	_expect(await ada.confirm_trade(ada.trading))
	_expect(await bo.confirm_trade(bo.trading))


func _on_hit(
	victim: int,
	attacker: int,
	ability: String,
	damage: float,
	crit: bool,
	absorbed: float,
	game: TeemClient,
	seen: Dictionary
) -> void:
	seen["hit"] = [game.find_entity(victim).kind, attacker == game.id, ability, crit, absorbed]
	seen["was_hurt"] = damage > 0


func _on_said(_speaker: int, text: String, manner: String, speaker_name: String) -> void:
	_log.append([speaker_name, manner, text])


func _has_settled(game: TeemClient, pilot: TeemPilot) -> bool:
	return not game.me.is_moving and pilot.position.distance_to(game.me.position) < 0.001


func _count(one: TeemClient, other: TeemClient) -> int:
	_expect(await one.command("count"))
	_expect(await other.command("count"))
	return 1


func _new_client() -> TeemClient:
	var game := TeemClient.new()
	game.reconnect_seconds = 200
	add_child(game)
	return game


func _join(url: String, player_name: String, login: TeemLogin = null) -> TeemClient:
	var game := _new_client()
	_expect(await game.join(url, player_name, login))
	return game


func _expect(answer: TeemAnswer) -> void:
	if not answer.ok:
		push_error(str(answer))
