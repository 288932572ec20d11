extends "suite.gd"

const GUARD := 2


func test_a_shot_hits_where_a_body_was() -> void:
	var history := AmbitHistory.new()
	var head := {name = "head", radius = 0.25, transform = Transform3D(Basis(), Vector3(0, 1.6, 0))}
	history.add(GUARD, history.add_shape([head]), Transform3D(Basis(), Vector3(0, 0, -10)))
	history.advance()
	history.move(GUARD, Transform3D(Basis(), Vector3(4, 0, -10)))
	var hit := history.cast(Vector3(2, 1.6, 0), Vector3.FORWARD, 50, history.get_tick() - 0.5)
	same([hit.entity, hit.hitbox, hit.alive], [GUARD, "head", true])
	near(hit.position, Vector3(2, 1.6, -9.75))
	near(hit.normal, Vector3.BACK)
	same(history.cast(Vector3(2, 1.6, 0), Vector3.FORWARD, 50, 1), {})
	same(history.cast(Vector3(2, 1.6, 0), Vector3.FORWARD, 50, 0.5, {ignore = GUARD}), {})
	history.advance()
	history.remove(GUARD)
	same(history.cast(Vector3(2, 1.6, 0), Vector3.FORWARD, 50, 0.5).alive, false)


func test_hitboxes_turn_as_godot_turns_them() -> void:
	var history := AmbitHistory.new()
	var offset := Vector3(1, 2, 3)
	var body := Transform3D(Basis.from_euler(Vector3(0.4, 1.1, -0.7)), Vector3(5, 6, 7))
	var shape := history.add_shape([{radius = 0.5, transform = Transform3D(Basis(), offset)}])
	history.add(GUARD, shape, body)
	near(history.cast(body * offset + Vector3.UP * 9, Vector3.DOWN, 50, 0).distance, 8.5)


func test_flat_bodies_turn_and_change_shape() -> void:
	var history := AmbitHistory.new()
	var plank := history.add_shape([{half_size = Vector2(40, 1)}])
	history.add(GUARD, plank, Transform2D(PI / 4, Vector2(100, 0)))
	var hit := history.cast(Vector2(0, 20), Vector2.RIGHT, 500, 0)
	near(hit.position, Vector2(120 - sqrt(2), 20))
	near(hit.normal, Vector2(-1, 1).normalized())
	history.advance()
	history.reshape(GUARD, history.add_shape([{radius = 5}]))
	history.teleport(GUARD, Transform2D(0, Vector2(200, 20)), 3)
	near(history.cast(Vector2(0, 20), Vector2.RIGHT, 500, 1, {space = 3}).distance, 195.0)


func test_bad_arguments_are_errors() -> void:
	var history := AmbitHistory.new()
	history.configure({ticks = 2, first_tick = 100})
	same(history.get_tick(), 100)
	same(history.cast(Vector2.ZERO, Vector2.RIGHT, 1, 50), {})
	logged("moment")
	same(history.add_shape([{size = 1}]), 0)
	logged('"size" is not one of')
	check(history.add(GUARD, 0, Transform2D()) != OK)
	logged("ambit_history3_add")
	refused(history.move(GUARD, Vector2.ZERO), ERR_INVALID_PARAMETER, "expected Transform2D")
