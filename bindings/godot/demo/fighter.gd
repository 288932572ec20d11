class_name Fighter
extends Node2D
## A player or an NPC, with its health as a ring.

const RADIUS := 10.0
const TEAM_COLOURS: Array[Color] = [
	Color.CORNFLOWER_BLUE, Color.TOMATO, Color.ORCHID, Color.TURQUOISE
]

var is_own := false
var full_health := 100.0
var health := 0.0
var team := 0


func _draw() -> void:
	var colour := Color.WHITE if is_own else TEAM_COLOURS[posmod(team, TEAM_COLOURS.size())]
	if health <= 0:
		draw_circle(Vector2.ZERO, RADIUS, Color(colour, 0.2), true, -1, true)
		return
	var spread := PI * health / full_health
	draw_arc(Vector2.ZERO, RADIUS + 3, PI - spread, PI + spread, 24, Color.PALE_GREEN, 1, true)
	draw_line(Vector2.ZERO, Vector2(RADIUS * 2, 0), colour, 3, true)
	draw_circle(Vector2.ZERO, RADIUS, colour, true, -1, true)


func _ambit_changed(property: String, value: Variant) -> void:
	match property:
		"health":
			health = value
		"team":
			team = value
	queue_redraw()
