extends SceneTree
## Writes an override.cfg that makes errors of GDScript's warnings, in the addon too: all that are
## on by default, and those about missing types.

const PREFIX := "debug/gdscript/warnings/"
const ALSO: Array[String] = [
	"untyped_declaration", "unsafe_property_access", "unsafe_method_access", "missing_await"
]


func _initialize() -> void:
	var config := ConfigFile.new()
	for setting in ProjectSettings.get_property_list():
		var path: String = setting.name
		if path.begins_with(PREFIX) and setting.type == TYPE_INT:
			if ProjectSettings.get_setting(path) == 1 or path.get_file() in ALSO:
				config.set_value("debug", path.trim_prefix("debug/"), 2)
	config.set_value("debug", "gdscript/warnings/exclude_addons", false)
	config.set_value("debug", "gdscript/warnings/directory_rules", {})
	quit(config.save("res://override.cfg"))
