extends SceneTree
## Compiles every script of the project, under the project's rules for warnings.


func _initialize() -> void:
	_load_folder("res://")
	quit()


func _load_folder(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			load(folder.path_join(file))
			print("loaded ", file)
	for each in DirAccess.get_directories_at(folder):
		_load_folder(folder.path_join(each))
