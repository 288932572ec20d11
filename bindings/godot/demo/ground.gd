extends Node2D
## Draws the world's floor and its walls.

const FLOOR := Color(0.11, 0.13, 0.16)
const WALL := Color(0.33, 0.37, 0.44)

@export var client: AmbitClient2D


func _ready() -> void:
	client.space_changed.connect(queue_redraw.unbind(1))


func _draw() -> void:
	if client.get_phase() != AmbitClient.Phase.PLAYING:
		return
	# The bounds and the walls are in metres.
	draw_set_transform(Vector2.ZERO, 0, Vector2.ONE * client.pixels_per_metre)
	draw_rect(client.get_state().bounds, FLOOR)
	var walls := client.get_walls()
	for id in walls.get_ids():
		var wall := walls.find(id)
		if wall.solid:
			draw_colored_polygon(wall.points, WALL)
		else:
			draw_polyline(wall.points, WALL, 0.15)
