extends RefCounted
## Changes to a collection, as the `collections` message carries them.


## Returns the new value. [param before] stays as it is.
static func apply(before: Variant, change: Array) -> Variant:
	match change[0]:
		"patch":
			var map: Dictionary = before
			var changes: Dictionary = change[1]
			var patched := patch(map, changes)
			for key: String in change[2]:
				patched.erase(key)
			return patched
		"splice":
			var array: Array = before
			var start: int = change[1]
			var count: int = change[2]
			return array.slice(0, start) + change[3] + array.slice(start + count)
	return change[1]


static func patch(before: Dictionary, changes: Dictionary) -> Dictionary:
	var after := before.duplicate()
	for key: String in changes:
		var change: Array = changes[key]
		after[key] = apply(before.get(key), change)
	return after
