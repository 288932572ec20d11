extends "suite.gd"
## Needs the server of examples/capture_the_flag.


## A rule that differed from the server's would be corrected, which moves the body between inputs.
func test_a_rule_in_gdscript_predicts_the_server_exactly() -> void:
	var client := AmbitClient2D.new()
	client.game = "capture-the-flag"
	client.movement_rule = move_player
	await play(client)
	await ticks(client, 15)
	var start := client.get_motion().plane_position
	var tally := {expected = start, surprises = 0, fastest = 0.0}
	var steer := func() -> void:
		var now := client.get_motion().plane_position
		var input := _controls(Vector2.from_angle(client.get_state().input_number * 0.1), true)
		tally.surprises += 0 if now == tally.expected else 1
		tally.expected = client.predict(input).plane_position
		tally.fastest = maxf(tally.fastest, now.distance_to(tally.expected))
		client.set_input(input)
	client.input_needed.connect(steer)
	await ticks(client, 90)
	near(tally.fastest, 18.0 / 30)
	same(tally.surprises, 0)

	client.input_needed.disconnect(steer)
	var refusals: int = client.get_state().refused_inputs
	client.set_input([1, 2, 3])
	await until(func() -> bool: return client.get_state().refused_inputs > refusals)


func test_a_rule_that_keeps_too_much_state_is_an_error() -> void:
	var client := AmbitClient2D.new()
	client.game = "capture-the-flag"
	client.movement_rule = func(motion: AmbitMotion, input: PackedByteArray) -> bool:
		motion.state.resize(65)
		return motion.kind == "runner" and input == PackedByteArray([1])
	await play(client)
	same(client.predict([1]).state, client.get_motion().state)
	logged("has 65 bytes, but may have 64")


func _controls(move: Vector2, dash: bool) -> PackedByteArray:
	var input := PackedFloat32Array([move.x, move.y, 0, 0]).to_byte_array()
	input.encode_u16(12, int(dash))
	return input


func move_player(motion: AmbitMotion, input: PackedByteArray) -> bool:
	if input.size() != 16:
		return false
	var move := Vector2(input.decode_float(0), input.decode_float(4))
	var recharge_s := 0.0 if motion.state.is_empty() else motion.state.decode_float(0)
	recharge_s = maxf(AmbitMotion.single(recharge_s - motion.tick_seconds), 0)
	if input.decode_u16(12) != 0 and recharge_s == 0:
		recharge_s = 2
	var speed := 18 if recharge_s > AmbitMotion.single(1.7) else 6
	motion.slide(0.5, move.normalized() * (speed * motion.tick_seconds))
	motion.heading = input.decode_float(8)
	motion.state = PackedFloat32Array([recharge_s]).to_byte_array()
	return true
