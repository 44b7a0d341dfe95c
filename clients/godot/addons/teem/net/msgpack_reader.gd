extends RefCounted
## Decodes the server's msgpack.
##
## Godot's own JSON parser would make every number a float, and can be wrong in a float's last bit,
## which the checksums would notice.

const BYTE_ORDER_MARK := 0xFEFF

var _in := StreamPeerBuffer.new()
var _is_valid := true


## Returns the message, or an empty array if the bytes are not one.
func read_message(bytes: PackedByteArray) -> Array:
	_in.big_endian = true
	_in.data_array = bytes
	_is_valid = true
	var value: Variant = _read()
	var message: Array = value if _is_valid and value is Array else []
	return message if message and message[0] is String else []


func _read() -> Variant:
	if not _has(1):
		return null
	var tag := _in.get_u8()
	if tag < 0x80 or tag >= 0xE0:
		return tag if tag < 0x80 else tag - 0x100
	if tag < 0x90:
		return _read_map(tag & 0x0F)
	if tag < 0xA0:
		return _read_array(tag & 0x0F)
	if tag < 0xC0:
		return _read_text(tag & 0x1F)
	return _read_tagged(tag)


func _read_tagged(tag: int) -> Variant:
	var value: Variant = null
	match tag:
		0xC0:
			pass
		0xC2, 0xC3:
			value = tag == 0xC3
		0xC4, 0xC5, 0xC6:
			value = _read_bytes(_read_unsigned(1 << (tag - 0xC4)))
		0xCA:
			value = _in.get_float() if _has(4) else 0.0
		0xCB:
			value = _in.get_double() if _has(8) else 0.0
		0xCC, 0xCD, 0xCE, 0xCF:
			value = _read_unsigned(1 << (tag - 0xCC))
		0xD0, 0xD1, 0xD2, 0xD3:
			value = _read_signed(1 << (tag - 0xD0))
		0xD9, 0xDA, 0xDB:
			value = _read_text(_read_unsigned(1 << (tag - 0xD9)))
		0xDC, 0xDD:
			value = _read_array(_read_unsigned(2 << (tag - 0xDC)))
		0xDE, 0xDF:
			value = _read_map(_read_unsigned(2 << (tag - 0xDE)))
		_:
			_is_valid = false
	return value


func _read_unsigned(size: int) -> int:
	if not _has(size):
		return 0
	if size <= 2:
		return _in.get_u8() if size == 1 else _in.get_u16()
	return _in.get_u32() if size == 4 else _in.get_64()


func _read_signed(size: int) -> int:
	var value := _read_unsigned(size)
	var is_negative := size < 8 and value >= 1 << (8 * size - 1)
	return value - (1 << (8 * size)) if is_negative else value


func _read_bytes(size: int) -> PackedByteArray:
	return _in.get_data(size)[1] if size and _has(size) else PackedByteArray()


func _read_text(size: int) -> String:
	var bytes := _read_bytes(size)
	var text := bytes.get_string_from_utf8()  # which drops a mark at the start
	var has_mark := bytes.size() >= 3 and bytes[0] == 0xEF and bytes[1] == 0xBB and bytes[2] == 0xBF
	return String.chr(BYTE_ORDER_MARK) + text if has_mark else text


func _read_array(size: int) -> Array:
	var array := []
	if _has(size):
		array.resize(size)
		for index in size:
			array[index] = _read()
	return array


func _read_map(size: int) -> Dictionary:
	var map := {}
	if _has(size):
		for index in size:
			var key: Variant = _read()
			map[key] = _read()
	return map


func _has(size: int) -> bool:
	_is_valid = _is_valid and _in.get_available_bytes() >= size
	return _is_valid
