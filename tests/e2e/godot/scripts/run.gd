extends SceneTree
## Calls a function of a test script, and prints its result: `-s run.gd -- SCRIPT FUNCTION INPUT`.


func _initialize() -> void:
	Engine.max_fps = 60
	var words := OS.get_cmdline_user_args()
	var script: GDScript = load(words[0])
	var node: Node = script.new()
	root.add_child(node)
	await process_frame
	var result: Variant = await node.call(words[1], words[2])
	print("RESULT ", JSON.stringify(result, "", false, true))
	quit()
