class_name AmbitClient2D
extends AmbitClient
## An [AmbitClient] for 2D scenes, which face along +x. A heading is a [member Node2D.rotation].

@export_range(0.01, 256, 0.01, "or_greater") var pixels_per_metre := 32.0


## The heading at which a shot made with [param input] passes through [param target], in pixels. A
## shot starts where the input's move ends, which is ahead of where the body is drawn.
func aim_at(target: Vector2, input: PackedByteArray) -> float:
	var metres := target / pixels_per_metre
	return _connection.aim_at(Vector3(metres.x, 0, metres.y), input).get("heading", 0.0)


func _root_class() -> String:
	return "Node2D"


func _place(node: Node, metres: Vector3, angles: Vector3) -> void:
	var body := node as Node2D
	body.position = Vector2(metres.x, metres.z) * pixels_per_metre
	body.rotation = angles.y
