class_name TeemTrade
extends RefCounted
## Both offers of a trade, as of one revision.

## The other player's id.
var partner := 0
var revision := 0
var mine: TeemOffer
## Null until the partner has joined the trade.
var theirs: TeemOffer


## One player's side of a trade.
class TeemOffer:
	## Counts by the item's name.
	var items := {}
	var singles: Dictionary[int, TeemItem] = {}
	var confirmed := false

	func _init(data: Dictionary) -> void:
		var instances: Array = data["singles"]
		items = data["items"]
		singles = TeemItem.read_all(instances)
		confirmed = data["confirmed"]


func _init(data: Dictionary) -> void:
	partner = data["partner"]
	revision = data["revision"]
	var offer: Dictionary = data["mine"]
	mine = TeemOffer.new(offer)
	if data["theirs"]:
		offer = data["theirs"]
		theirs = TeemOffer.new(offer)
