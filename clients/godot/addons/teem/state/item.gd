class_name TeemItem
extends RefCounted
## An item instance: an item with its own id and properties.

var id := 0
## The item's name.
var item := ""
## The slot in which it is worn, or else empty.
var slot := ""
var properties := {}
## True if it cannot pass to another player.
var bound := false


## Reads the protocol's list of instances, and returns them by id.
static func read_all(list: Array) -> Dictionary[int, TeemItem]:
	var items: Dictionary[int, TeemItem] = {}
	for data: Dictionary in list:
		var each := TeemItem.new()
		each.id = data["id"]
		each.item = data["item"]
		each.slot = data["slot"] if data["slot"] else ""
		each.properties = data["properties"]
		each.bound = data.get("bound", false)
		items[each.id] = each
	return items
