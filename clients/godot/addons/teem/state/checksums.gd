extends RefCounted
## The protocol's two checksums, with which a client detects a desync.

const MODULUS := 67_108_859
const MULTIPLIER := 8191
const VALUE_SCALE := 1000.0


static func of_entity(entity: TeemEntity) -> int:
	var leg := entity.leg
	var mixed := entity.id % MODULUS
	for part: int in [entity.health, entity.max_health, leg.speed, leg.x, leg.y]:
		mixed = _mix(mixed, part)
	for part: int in [leg.x + leg.dx, leg.y + leg.dy, leg.start]:
		mixed = _mix(mixed, part)
	return mixed * mixed % MODULUS


static func of_variable(holder: int, index: int, value: Variant) -> int:
	var mixed := _mix(holder % MODULUS, index)
	if value is String:
		var digest := 0
		for byte in str(value).to_utf8_buffer():
			digest = _mix(digest, byte)
		mixed = _mix(mixed, digest)
	elif value != null:
		var parts: Array = value if value is Array else [value]
		for part: Variant in parts:
			var number: float = type_convert(part, TYPE_FLOAT)
			mixed = _mix(mixed, int(fposmod(floorf(number * VALUE_SCALE), MODULUS)))
	return mixed * mixed % MODULUS


static func _mix(mixed: int, part: int) -> int:
	return posmod(mixed * MULTIPLIER + part, MODULUS)
