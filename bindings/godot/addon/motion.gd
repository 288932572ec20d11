class_name AmbitMotion
extends RefCounted
## All the state that a movement rule updates. It is in metres, in a 2D game too.
##
## A rule runs again for each correction, so it must depend on its arguments alone.

## The feet. In a game with no height, y stays 0.
var position: Vector3
## The x and z of [member position].
var plane_position: Vector2:
	get:
		return Vector2(position.x, position.z)
	set(value):
		position = Vector3(value.x, position.y, value.y)
var heading: float
var pitch: float
var roll: float
## The upward speed, for the rule to keep.
var rise: float
var posture: int
## Up to 64 bytes of the game's own, such as a dash timer. There are none at first.
var state: PackedByteArray

## In a rule, the length of a tick.
var tick_seconds: float
## In a rule, the kind that the input moves: the player's body, or a vehicle that they steer.
var kind: String

var _connection: AmbitConnection


func _init(connection: AmbitConnection, fields: Dictionary) -> void:
	_connection = connection
	for field: String in fields:
		set(field, fields[field])


## Moves a round body by [param step], sliding along walls and the world's edge.
func slide(radius: float, step: Vector2) -> void:
	plane_position = _connection.slide(plane_position, radius, step)


## The same with height: it also climbs stairs, lands on tops and stops under ceilings. The y of
## [param step] is your jump or fall. The result's keys are feet, is_grounded and hit_ceiling.
func walk(
	radius: float, height: float, step: Vector3, step_height := 0.5, ground := 0.0
) -> Dictionary:
	var end := _connection.walk(position, radius, height, step, step_height, ground)
	position = end.get("feet", position)
	return end


func to_dictionary() -> Dictionary:
	return {
		position = position,
		heading = heading,
		pitch = pitch,
		roll = roll,
		rise = rise,
		posture = posture,
		state = state,
	}


## [method Vector2.from_angle], but with the same bits as on the server, on every system.
static func direction_of(angle: float) -> Vector2:
	return AmbitConnection.direction_of(angle)


## [method Vector2.angle], but with the same bits as on the server, on every system.
static func angle_of(direction: Vector2) -> float:
	return AmbitConnection.angle_of(direction)


## Rounds to 32 bits, as a C++ rule does after each operation. GDScript's own floats have 64.
static func single(number: float) -> float:
	return Vector2(number, 0).x
