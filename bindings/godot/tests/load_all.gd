extends SceneTree
## Compiles every script of the project, so that Godot reports what is wrong with any.


func _initialize() -> void:
	_load_folder("res://")
	quit()


func _load_folder(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "tscn"]:
			load(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		_load_folder(folder.path_join(child))
