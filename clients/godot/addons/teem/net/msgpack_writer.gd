extends RefCounted
## Encodes one message for the server, which would end the connection for one past these limits.

const MAX_BYTES := 4096
const MAX_MEMBERS := 16
const MAX_DEPTH := 8
const MAX_CONTAINERS := 64

## Why the message cannot be sent, or else empty.
var problem := ""
var bytes: PackedByteArray

var _out := StreamPeerBuffer.new()
var _containers := 0


func _init(message: Array) -> void:
	_out.big_endian = true
	_write(message, 1)
	bytes = _out.data_array
	if bytes.size() > MAX_BYTES:
		problem = "a message has at most %d bytes" % MAX_BYTES


func _write(value: Variant, depth: int) -> void:
	match typeof(value):
		TYPE_NIL:
			_out.put_u8(0xC0)
		TYPE_BOOL:
			_out.put_u8(0xC3 if value else 0xC2)
		TYPE_INT:
			var integer: int = value
			_write_integer(integer)
		TYPE_FLOAT:
			var number: float = value
			_out.put_u8(0xCB)
			_out.put_double(number)
		TYPE_STRING, TYPE_STRING_NAME:
			_write_text(str(value))
		TYPE_VECTOR2, TYPE_VECTOR2I:
			var point: Vector2 = value
			_write([point.x, point.y], depth)
		TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			var array: Array = value
			_write_array(array, depth)
		TYPE_DICTIONARY:
			var map: Dictionary = value
			_write_map(map, depth)
		TYPE_OBJECT when is_instance_valid(value) and (value is TeemEntity or value is TeemItem):
			var object: Object = value
			_write(object.get(&"id"), depth)
		_:
			problem = "a value of type %s cannot be sent" % type_string(typeof(value))


func _write_integer(value: int) -> void:
	if value < 0 or value >= 0x80:
		_out.put_u8(0xD3)
		_out.put_64(value)
	else:
		_out.put_u8(value)


func _write_text(text: String) -> void:
	var encoded := text.to_utf8_buffer()
	if encoded.size() < 32:
		_out.put_u8(0xA0 | encoded.size())
	else:
		_out.put_u8(0xDB)
		_out.put_u32(encoded.size())
	_out.put_data(encoded)


func _write_array(array: Array, depth: int) -> void:
	if _open(0xDC, array.size(), depth):
		for each: Variant in array:
			_write(each, depth + 1)


func _write_map(map: Dictionary, depth: int) -> void:
	if _open(0xDE, map.size(), depth):
		for key: Variant in map:
			if not (key is String or key is StringName):
				problem = "a dictionary's keys must be text"
			_write_text(str(key))
			_write(map[key], depth + 1)


func _open(tag: int, size: int, depth: int) -> bool:
	_containers += 1
	if size > MAX_MEMBERS:
		problem = "an array or a dictionary has at most %d members" % MAX_MEMBERS
	elif depth > MAX_DEPTH or _containers > MAX_CONTAINERS:
		problem = (
			"a message has at most %d arrays and dictionaries, in at most %d levels"
			% [MAX_CONTAINERS, MAX_DEPTH]
		)
	_out.put_u8(tag)
	_out.put_u16(size)
	return problem.is_empty()
