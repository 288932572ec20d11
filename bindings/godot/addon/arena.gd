class_name AmbitArena
## The stock game's inputs and messages. Lengths are in metres.

enum Weapon { NONE, RIFLE, ROCKET, MELEE }
## Flags for [method controls_3d].
enum { JUMP = 1, CROUCH = 2 }
enum Message { VERDICT = 1, TRACER, EXPLOSION }
enum Outcome { MISS, HIT, ALREADY_DEAD, REFUSED, LAUNCHED }


## Tells a shooter how a shot ended. A rocket gets one at its launch and one when it explodes.
class Verdict:
	var input_number: int
	var target: int
	var outcome: Outcome
	var rewind_ms: float
	## In a game with height, a hit's index among the target's hitboxes.
	var hitbox := 0

	func _init(data: PackedByteArray) -> void:
		input_number = data.decode_u64(0)
		target = data.decode_u64(8)
		outcome = data.decode_u32(16) as Outcome
		rewind_ms = data.decode_float(20)
		if data.size() > 24:
			hitbox = data.decode_u32(24)


## A rifle shot or a melee swing to draw. The message's entity is the shooter.
class Tracer:
	const _RADIANS_PER_UNIT := TAU / 65536

	var heading: float
	var reach: float
	var pitch := 0.0

	func _init(data: PackedByteArray) -> void:
		heading = data.decode_u16(0) * _RADIANS_PER_UNIT
		reach = data.decode_u16(2) / 10.0
		if data.size() > 4:
			pitch = data.decode_s16(4) * _RADIANS_PER_UNIT


class Explosion:
	## On the ground plane.
	var centre: Vector2
	var radius: float
	var height := 0.0

	func _init(data: PackedByteArray) -> void:
		centre = Vector2(data.decode_float(0), data.decode_float(4))
		radius = data.decode_float(8)
		if data.size() > 12:
			height = data.decode_float(12)


## [param move] is the velocity as a share of the top speed.
static func controls(move: Vector2, heading := 0.0, fire := Weapon.NONE) -> PackedByteArray:
	var input := PackedFloat32Array([move.x, move.y, heading]).to_byte_array()
	return input + PackedInt32Array([fire]).to_byte_array()


## Only for a server with height. The y of [param move] is ignored.
static func controls_3d(
	move: Vector3, heading := 0.0, pitch := 0.0, fire := Weapon.NONE, buttons := 0
) -> PackedByteArray:
	var input := controls(Vector2(move.x, move.z), heading, fire)
	input += PackedFloat32Array([pitch]).to_byte_array()
	return input + PackedInt32Array([buttons]).to_byte_array()
