extends RefCounted
## One websocket to a Teem server, which gives whole decoded messages.

const TeemMsgpackReader := preload("msgpack_reader.gd")

# A desktop build stops reading when these are full. A web build cannot, and would lose messages.
const BUFFER_BYTES := 16 * 1024 * 1024 - 1
const BUFFER_MESSAGES := 65_535
const MAX_MESSAGE_BYTES := 64 * 1024 * 1024
const SEND_BUFFER_BYTES := 1024 * 1024
const LEAVING := 1000  # the close code that tells the server not to wait for a resume

var _peer := WebSocketPeer.new()
var _reader := TeemMsgpackReader.new()
var _parts_left := 0
var _parts := PackedByteArray()


func open(url: String, tls: TLSOptions) -> Error:
	_peer.inbound_buffer_size = BUFFER_BYTES
	_peer.outbound_buffer_size = SEND_BUFFER_BYTES
	_peer.max_queued_packets = BUFFER_MESSAGES
	return _peer.connect_to_url(url, tls)


## Reads from the network, and returns the messages that have arrived.
func poll() -> Array[Array]:
	var messages: Array[Array] = []
	_peer.poll()
	while _peer.get_available_packet_count():
		var bytes := _peer.get_packet()
		if _parts_left:
			_parts.append_array(bytes)
			_parts_left -= 1
			if _parts_left and _parts.size() <= MAX_MESSAGE_BYTES:
				continue
			bytes = _parts
			_parts = PackedByteArray()
		var message := _reader.read_message(bytes)
		if message.is_empty():
			messages.append(["closed", "malformed", "the server's message could not be read"])
			break
		if message[0] == "parts":
			_parts_left = message[1]
		else:
			messages.append(message)
	return messages


func send(bytes: PackedByteArray) -> void:
	if is_open():
		_peer.send(bytes)


func is_open() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


func is_closed() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED


## The reason in the server's close frame, for when its `closed` message was not seen.
func close_reason() -> String:
	var reason := _peer.get_close_reason()
	return reason if _peer.get_close_code() in [1001, 1008] and reason else "lost"


func close() -> void:
	_peer.close(LEAVING)


## Drops the connection without a goodbye, so that the session can be resumed.
func abort() -> void:
	if OS.has_feature("web"):
		_peer.close(4000)  # a browser always says goodbye, but may use a code of our own
	else:
		_peer.close(-1)
