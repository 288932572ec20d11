class_name AmbitClient3D
extends AmbitClient
## An [AmbitClient] for 3D scenes, which face along -z and have their origin at their feet.
##
## A scene's script may have [code]_ambit_posed(posture: int, pitch: float)[/code], which is called
## in each frame to let it crouch, and look up or down.


## How to aim a shot made with [param input] so that it passes through [param target]. The keys are
## heading, pitch, and eye, which is where the shot starts.
func aim_at(target: Vector3, input: PackedByteArray) -> Dictionary:
	return _connection.aim_at(target, input)


## The heading of a direction, for an input or for [method launch].
static func heading_of(direction: Vector3) -> float:
	return atan2(direction.z, direction.x)


static func direction_of(heading: float, pitch := 0.0) -> Vector3:
	return Vector3(cos(heading) * cos(pitch), sin(pitch), sin(heading) * cos(pitch))


func _root_class() -> String:
	return "Node3D"


func _place(node: Node, metres: Vector3, angles: Vector3) -> void:
	var body := node as Node3D
	body.position = metres
	# A heading turns from +x towards +z, while Godot's yaw turns the other way, from -z.
	body.rotation = Vector3(angles.x, -angles.y - PI / 2, angles.z)
