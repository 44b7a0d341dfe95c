extends RefCounted
## Keeps a player connected: the hello, redirects, and resuming after a lost connection.

signal welcomed(welcome: Dictionary)
signal received(message: Array)
signal dropped(reason: String)
signal ended(reason: String, text: String)

enum TeemPhase { ENDED, WAITING, OPENING, GREETING, PLAYING }

const TeemSocket := preload("socket.gd")
const TeemMsgpackWriter := preload("msgpack_writer.gd")

const PROTOCOL := 1
const JOIN_SECONDS := 20.0
const HOP_SECONDS := 3.0  # to connect to a process of a cluster, which may be frozen
const CLOSE_SECONDS := 2.0
const SILENCE_SECONDS := 15.0
const CLUSTER_SILENCE_SECONDS := 5.0  # a frozen process keeps its sockets while another takes over
const FIRST_PAUSE_SECONDS := 0.1
const LONGEST_PAUSE_SECONDS := 1.0
const MAX_HOPS := 5
const PASSING_CLOSES: Array[String] = ["lost", "stalled", "unreachable", "bad_ticket"]
const PASSING_REFUSALS: Array[String] = [
	"stopping", "draining", "busy", "unavailable", "full", "too_many", "too_fast"
]

var login := TeemLogin.new()
var tls: TLSOptions
var reconnect_seconds := 0.0
var phase := TeemPhase.ENDED
## Whether the latest welcome was for an account.
var is_account := false
## The address of the current connection, which a redirect changes.
var url := ""

var _first_url := ""
var _player_name := ""
var _token := ""
var _redirect := {}
var _hops := 0
var _has_joined := false
var _is_shared := false
var _is_paused := false
var _socket: TeemSocket
var _closing: Dictionary[TeemSocket, float] = {}  # each with the time at which it is given up
var _deadline := 0.0  # of the current phase
var _give_up_at := 0.0  # 0 unless it is reconnecting
var _pause := 0.0


func start(address: String, player_name: String, options: TeemLogin) -> void:
	_first_url = address
	_player_name = player_name
	login = options.copy()
	_token = ""
	_hops = 0
	_give_up_at = 0.0
	_has_joined = false
	_is_shared = false
	_open({})


func send(bytes: PackedByteArray) -> void:
	if phase == TeemPhase.PLAYING:
		_socket.send(bytes)


func leave() -> void:
	if phase != TeemPhase.ENDED:
		_release_socket(true)
		_end("left", "")


func is_closing() -> bool:
	return not _closing.is_empty()


func poll() -> void:
	_poll_closing()
	if _socket:
		_poll_socket()
	if phase == TeemPhase.ENDED or _now() < _deadline:
		return
	if phase == TeemPhase.WAITING:
		_open({})
	elif not (phase == TeemPhase.PLAYING and _is_paused):
		_release_socket(false)
		_recover(
			"unreachable" if phase == TeemPhase.OPENING else "lost", "%s does not answer" % url
		)


func _poll_closing() -> void:
	for socket: TeemSocket in _closing.keys():
		socket.poll()
		if socket.is_closed() or _now() > _closing[socket]:
			_closing.erase(socket)


func _poll_socket() -> void:
	var socket := _socket
	for message in socket.poll():
		_handle(message)
		if socket != _socket:
			return
	if phase == TeemPhase.OPENING and socket.is_open():
		_greet()
	elif socket.is_closed():
		_socket = null
		if phase == TeemPhase.OPENING:
			_recover("unreachable", "no Teem server accepted a connection at %s" % url)
		else:
			_recover(socket.close_reason(), "the connection has ended")


func _open(redirect: Dictionary) -> void:
	_redirect = redirect
	_player_name = redirect.get("name", _player_name)
	var address: String = redirect.get("url", _first_url)
	url = resolve(_first_url, address)
	_socket = TeemSocket.new()
	_enter(TeemPhase.OPENING, HOP_SECONDS if redirect or _is_shared else JOIN_SECONDS)
	_socket.open(url, tls)  # if that fails, the next poll finds the socket closed


## Returns what is wrong with a server's address, or else nothing.
static func check_url(address: String) -> String:
	if address.begins_with("ws://") or address.begins_with("wss://"):
		return ""
	return "'%s' should be like ws://127.0.0.1:8765/ws" % address


## Returns an address that may be only a path as a whole one.
static func resolve(base: String, address: String) -> String:
	if address == base or "://" in address:
		return address
	var origin := "/".join(base.split("/").slice(0, 3))
	return origin + address if address.begins_with("/") else base.get_base_dir().path_join(address)


func _greet() -> void:
	# Only the first address is sent a password.
	var hello := {"ticket": _redirect["ticket"]} if _redirect else login.credentials()
	hello.merge({"resume": _token, "character": login.character, "class": login.player_class})
	for key: String in hello.keys():
		if not hello[key]:
			hello.erase(key)
	hello.merge({"protocol": PROTOCOL, "name": _player_name, "short": true, "parts": true})
	hello.merge({"cooldowns": true, "resumable": reconnect_seconds > 0 or login.has_account()})
	var writer := TeemMsgpackWriter.new(["hello", hello])
	if writer.problem:
		_release_socket(true)
		_end("malformed", writer.problem)
	else:
		_socket.send(writer.bytes)
		_enter(TeemPhase.GREETING, JOIN_SECONDS)


func _handle(message: Array) -> void:
	if phase == TeemPhase.PLAYING:
		_expect_frames()
	match message:
		["welcome", var welcome, ..]:
			var details: Dictionary = welcome
			_adopt(details)
			return
		["closed", var reason, var text, ..]:
			var redirect: Dictionary = message[3] if reason == "moved" else {}
			_release_socket(true)
			_follow(str(reason), str(text), redirect)
			return
		["credentials", var credentials, ..]:
			var issued: Dictionary = credentials
			login.mode = TeemLogin.Mode.LOG_IN
			login.device = issued.get("device", login.device)
			_token = issued.get("resume", _token)
		["pace", var pace, ..]:
			_is_paused = not pace
	received.emit(message)


func _adopt(welcome: Dictionary) -> void:
	_token = welcome.get("resume", "")
	_player_name = welcome["name"]
	_is_shared = welcome.get("shared", false)
	is_account = welcome["account"]
	_has_joined = true
	_is_paused = false
	_hops = 0
	_give_up_at = 0.0
	login.character = ""  # the name now says which
	login.player_class = ""
	login.mode = TeemLogin.Mode.LOG_IN  # so that reconnecting never recreates a deleted account
	_expect_frames()
	welcomed.emit(welcome)


func _expect_frames() -> void:
	_enter(TeemPhase.PLAYING, CLUSTER_SILENCE_SECONDS if _is_shared else SILENCE_SECONDS)


func _follow(reason: String, text: String, redirect: Dictionary) -> void:
	if reason != "moved":
		_recover(reason, text)
	elif _hops < MAX_HOPS:
		_hops += 1
		_open(redirect)
	else:
		_recover("unavailable", "it was sent on %d times; check each --public-url" % MAX_HOPS)


## Tries the first address again if that may help, and otherwise ends the session.
func _recover(reason: String, text: String) -> void:
	var is_first := _give_up_at == 0.0
	_hops = 0
	if reason == "signed_up":
		_open({})
	elif not _may_retry(reason) or (not is_first and _now() > _give_up_at):
		_end(reason, text)
	else:
		_pause = FIRST_PAUSE_SECONDS if is_first else minf(2 * _pause, LONGEST_PAUSE_SECONDS)
		_enter(TeemPhase.WAITING, _pause * randf_range(0.5, 1.0))  # so that a crowd spreads out
		if is_first:
			_give_up_at = _now() + reconnect_seconds
			dropped.emit(reason)


func _may_retry(reason: String) -> bool:
	if not (_has_joined and _token and reconnect_seconds > 0):
		return false
	if reason == "stopping":  # a lone server's guests end with it
		return login.has_account() or _is_shared
	return reason in PASSING_CLOSES or (phase != TeemPhase.PLAYING and reason in PASSING_REFUSALS)


func _release_socket(says_goodbye: bool) -> void:
	if _socket and says_goodbye and _socket.is_open():
		_socket.close()
		_closing[_socket] = _now() + CLOSE_SECONDS
	elif _socket:
		_socket.abort()
	_socket = null


func _enter(next: TeemPhase, seconds: float) -> void:
	phase = next
	_deadline = _now() + seconds


func _end(reason: String, text: String) -> void:
	phase = TeemPhase.ENDED
	ended.emit(reason, text)


static func _now() -> float:
	return Time.get_ticks_usec() / 1e6
