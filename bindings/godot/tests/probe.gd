extends Node
## A scene's script that remembers what the client has told it.

var properties := {}
var posture := -1
var pitch := 0.0


func _ambit_changed(property: String, value: Variant) -> void:
	properties[property] = value


func _ambit_posed(new_posture: int, new_pitch: float) -> void:
	posture = new_posture
	pitch = new_pitch
