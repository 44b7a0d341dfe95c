class_name TeemClient
extends TeemCommands
## A connection to a Teem server. Add one to the scene tree, and call [method join].
##
## It resumes after a lost connection, and follows a cluster's redirects. [TeemState] has what it
## knows, [TeemEvents] what happens, and [TeemCommands] what a player can do.

## The first view of a [method join] has arrived.
signal joined
## The connection was lost, and the client is trying again. Commands wait meanwhile.
signal reconnecting(reason: String)
signal reconnected
## The session is over. The reason is "left" after [method close].
signal disconnected(reason: String, text: String)
## Show a [param recovery_code] to the player, unless it is empty: it is never sent again. Store
## [param device] for later logins.
signal credentials_received(recovery_code: String, device: String)
signal _stepped  # gdlint: ignore=signal-name

const TeemMsgpackWriter := preload("net/msgpack_writer.gd")
const TeemSession := preload("net/session.gd")

const CLOCK_SAMPLES := 5

## How long to keep trying after a lost connection. 0 turns that off.
@export_range(0, 300, 1, "or_greater", "suffix:s") var reconnect_seconds := 30.0
## How far behind the latest frame [member TeemEntity.smooth_position] is.
@export_range(0, 0.5, 0.01, "suffix:s") var interpolation_delay := 0.1

## For a `wss://` server whose certificate the system does not trust.
var tls_options: TLSOptions
## True from [signal joined] until [signal disconnected], so also while reconnecting.
var is_joined := false
var reconnections := 0
## The latest recovery code that the server issued.
var recovery_code := ""
## The address of the server that you are on. In a cluster, it changes with the zone.
var url: String:
	get:
		return _session.url

var _session := TeemSession.new()
var _sequence := 0
var _pending: Dictionary[int, TeemPending] = {}  # by sequence number, in order
var _joining: TeemPending
var _is_reconnecting := false
var _characters := []


class TeemPending:
	signal answered(answer: TeemAnswer)
	var bytes: PackedByteArray
	var was_sent := false


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS  # the server does not pause with the scene tree
	process_priority = -100  # so that other nodes draw this frame's positions
	_session.welcomed.connect(_on_welcomed)
	_session.received.connect(_on_received)
	_session.dropped.connect(_on_dropped)
	_session.ended.connect(_on_ended)
	ticked.connect(_on_ticked)
	desynced.connect(resync)


# Unlike `_process`, this also runs in a script that extends this class and has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			set_process(true)
		NOTIFICATION_PROCESS:
			_session.poll()
			clock.advance(interpolation_delay)
			_stepped.emit()
		NOTIFICATION_EXIT_TREE:
			_session.leave()


## Joins the game, as a guest unless there is a [param login]. The answer comes when the map and the
## first view have arrived, or when the login has failed.
func join(address: String, player_name: String, login: TeemLogin = null) -> TeemAnswer:
	if not is_inside_tree():
		return TeemAnswer.failure("not_in_tree", "add the TeemClient to the scene tree first")
	if _session.phase != TeemSession.TeemPhase.ENDED:
		return TeemAnswer.failure("already_joined", "call close() before you join again")
	var problem := TeemSession.check_url(address)
	if problem:
		return TeemAnswer.failure("bad_url", problem)
	if login and login.lacks_password():
		return TeemAnswer.failure("no_password", "an account needs a password")
	_joining = TeemPending.new()
	_session.reconnect_seconds = reconnect_seconds
	_session.tls = tls_options
	_session.start(address, player_name, login if login else TeemLogin.new())
	return await _joining.answered


## Leaves the game. Await it before you quit, so that the server hears the goodbye.
func close() -> void:
	_session.leave()
	while _session.is_closing() and is_inside_tree():
		await _stepped


## Waits until the condition is true. Returns false if the session ends first, or if
## [param timeout] seconds pass.
func until(condition: Callable, timeout: float = INF) -> bool:
	var deadline := TeemClock.seconds() + timeout
	while not condition.call():
		if _session.phase == TeemSession.TeemPhase.ENDED or TeemClock.seconds() > deadline:
			return false
		await _stepped
		if not condition.is_valid():  # its object was freed meanwhile
			return false
	return true


## Sends any command of the protocol by name.
func request(type: String, arguments: Dictionary = {}) -> TeemAnswer:
	if _session.phase == TeemSession.TeemPhase.ENDED:
		return TeemAnswer.failure("not_joined", "the client is not in a game")
	_sequence += 1
	var writer := TeemMsgpackWriter.new([type, _sequence, arguments])
	if writer.problem:
		return TeemAnswer.failure("bad_arguments", writer.problem)
	var pending := TeemPending.new()
	pending.bytes = writer.bytes
	_pending[_sequence] = pending
	_send(pending)
	return await pending.answered


## Returns the address for an HTTPRequest of a file that the server names, such as a sprite.
func file_url(path: String) -> String:
	return "http" + TeemSession.resolve(url, path).trim_prefix("ws")


## True while commands go straight to the server, and do not wait for a connection.
func is_online() -> bool:
	return is_joined and _session.phase == TeemSession.TeemPhase.PLAYING


## Sets [member TeemState.clock] from the fastest of a few pings. Returns whether that worked.
func sync_clock() -> bool:
	var fastest := INF
	var timeline := welcome
	for sample in CLOCK_SAMPLES:
		var sent := TeemClock.seconds()
		var answer := await request("ping")
		var trip := TeemClock.seconds() - sent
		if not (answer.ok and is_same(timeline, welcome)):
			return false
		if trip < fastest:
			var server_tick: float = answer.data
			fastest = trip
			clock.round_trip = trip
			clock.set_known(server_tick, sent + trip / 2)
	return true


## Turns a guest into an account. The character is kept, and gets a new id.
func sign_up(password: String, jwt: String = "") -> TeemAnswer:
	if welcome.get("account"):
		return TeemAnswer.failure("has_account", "you have an account already")
	var login := _session.login
	login.password = password
	login.jwt = jwt
	var guest := id
	var answer := await request("sign_up", _proof(password, jwt))
	# Success is answered with a new connection.
	if (answer.ok or _session.is_account) and await until(func() -> bool: return id != guest):
		return TeemAnswer.new()
	login.password = ""
	login.jwt = ""
	return answer


## Sets a new password, and ends all other access to the account. A new recovery code comes too.
func change_password(password: String, new_password: String) -> TeemAnswer:
	var arguments := {"password": password, "new_password": new_password}
	var answer := await request("change_password", arguments)
	if answer.ok:
		_session.login.password = new_password
	return answer


## Replaces [member recovery_code].
func new_recovery_code(password: String) -> TeemAnswer:
	return await request("new_recovery_code", {"password": password})


## Deletes the account and its characters for good, which ends the session.
func delete_account(password: String, jwt: String = "") -> TeemAnswer:
	var answer := await request("delete_account", _proof(password, jwt))
	return TeemAnswer.new() if answer.reason == "deleted" else answer


## The answer's `data` lists the account's characters, each with `name` and `class`.
func list_characters() -> TeemAnswer:
	return await _request_characters("list_characters", {})


## To play the new character, join with it as [member TeemLogin.character].
func create_character(character: String, player_class: String = "") -> TeemAnswer:
	var arguments := {"name": character}
	if player_class:
		arguments["class"] = player_class
	return await _request_characters("create_character", arguments)


func delete_character(character: String, password: String, jwt: String = "") -> TeemAnswer:
	var arguments := _proof(password, jwt).merged({"name": character})
	return await _request_characters("delete_character", arguments)


func _request_characters(type: String, arguments: Dictionary) -> TeemAnswer:
	var answer := await request(type, arguments)
	if answer.ok:
		answer.data = _characters
	return answer


static func _proof(password: String, jwt: String) -> Dictionary:
	return {"jwt": jwt} if jwt else {"password": password}


static func _is_zone_change(message: Array) -> bool:
	return message[0] in ["welcome", "reloaded"]


func _send(pending: TeemPending) -> void:
	if _session.phase == TeemSession.TeemPhase.PLAYING:
		pending.was_sent = true
		_session.send(pending.bytes)


func _resolve(sequence: int, answer: TeemAnswer) -> void:
	var pending: TeemPending = _pending.get(sequence)
	if _pending.erase(sequence):
		pending.answered.emit(answer)


func _on_answer(event: Array) -> void:
	var sequence: int = event[1]
	_resolve(sequence, TeemAnswer.of_event(event))


func _on_welcomed(details: Dictionary) -> void:
	# The server spots a repeated command only within one session.
	var is_same_session: bool = details.get("resumed", false) and details["id"] == id
	var lost: Array[int] = []
	for sequence in _pending:
		if _pending[sequence].was_sent and not is_same_session:
			lost.append(sequence)
		else:
			_send(_pending[sequence])
	apply(["welcome", details])
	for sequence in lost:
		_resolve(sequence, TeemAnswer.failure("lost", "it is not known whether this took effect"))


func _on_received(message: Array) -> void:
	match message[0]:
		"walls" when _before_frame.any(_is_zone_change):
			# They are those of the next zone, so they wait for its first frame.
			await ticked
			_on_received(message)
		"pong", "walls", "who":
			var sequence: int = message[1]
			_resolve(sequence, TeemAnswer.of_data(message[2]))
		"characters":
			_characters = message[1]
		"credentials":
			var issued: Dictionary = message[1]
			recovery_code = issued.get("recovery_code", recovery_code)
			credentials_received.emit(issued.get("recovery_code", ""), _session.login.device)
		_:
			apply(message)


func _on_ticked(_tick: int) -> void:
	if _joining and _session.phase == TeemSession.TeemPhase.PLAYING:
		var joining := _joining
		_joining = null
		is_joined = true
		joined.emit()
		joining.answered.emit(TeemAnswer.new())
	elif _is_reconnecting:
		_is_reconnecting = false
		reconnections += 1
		reconnected.emit()
	_stepped.emit()


func _on_dropped(reason: String) -> void:
	_is_reconnecting = is_joined
	if is_joined:
		reconnecting.emit(reason)


func _on_ended(reason: String, text: String) -> void:
	var waiting: Array = _pending.values() + ([_joining] if _joining else [])
	var was_joined := is_joined
	_pending.clear()
	_joining = null
	is_joined = false
	_is_reconnecting = false
	if was_joined:
		disconnected.emit(reason, text)
	for pending: TeemPending in waiting:
		pending.answered.emit(TeemAnswer.failure(reason, text))
	_stepped.emit()
