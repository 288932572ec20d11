extends "suite.gd"
## Needs the stock game with height, on towers.tmj.

const UNARMED := AmbitArena.Weapon.NONE


func test_a_body_faces_jumps_and_crouches_in_godots_axes() -> void:
	var client := await _play()
	var body: Node3D = client.node_of(client.get_entity())
	var probe: Probe = client.node_of(client.get_entity())
	var way := Vector3(3, 0, -4).normalized()
	var heading := AmbitClient3D.heading_of(way)
	client.set_input(AmbitArena.controls_3d(Vector3.ZERO, heading, 0.5, UNARMED, AmbitArena.CROUCH))
	await ticks(client, 20)
	near(-body.basis.z, way, 0.01)
	near(body.basis.y, Vector3.UP)
	same(probe.posture, 1)
	near(probe.pitch, 0.5, 0.01)
	near(body.position, client.get_motion().position, 0.01)

	var start := body.position
	client.set_input(AmbitArena.controls_3d(Vector3.ZERO, 0, 0, UNARMED, AmbitArena.JUMP))
	await until(func() -> bool: return body.position.y > start.y + 0.3)
	near(body.position * Vector3(1, 0, 1), start * Vector3(1, 0, 1), 0.01)


func test_a_player_walks_and_shoots_where_they_point() -> void:
	var client := await _play()
	var watcher := await _play()
	var start := client.get_motion().position
	var way := _open_way(client)
	client.set_input(AmbitArena.controls_3d(way))
	await ticks(client, 2)
	var still := AmbitArena.controls_3d(Vector3.ZERO)
	client.set_input(still)
	await ticks(client, 20)
	var feet := client.get_motion().position
	near(start.direction_to(feet), way, 0.01)

	var target := feet + way * 2 + Vector3.UP * 0.5
	var aim := client.aim_at(target, still)
	near(aim.eye, feet + Vector3.UP * 1.6)
	var messages := record(watcher.message_received)
	client.set_input(
		AmbitArena.controls_3d(Vector3.ZERO, aim.heading, aim.pitch, AmbitArena.Weapon.RIFLE)
	)
	await until(func() -> bool: return not messages.is_empty())
	same([messages[0][0], messages[0][2]], [AmbitArena.Message.TRACER, client.get_entity()])
	var tracer := AmbitArena.Tracer.new(messages[0][1])
	var flight := AmbitClient3D.direction_of(tracer.heading, tracer.pitch)
	near(flight, (feet + Vector3.UP * 1.6).direction_to(target))


func test_a_rule_can_walk_onto_a_top() -> void:
	var client := await _play()
	var walls := client.get_walls()
	var roof := Vector3(0, -INF, 0)
	for id in walls.get_ids():
		var wall := walls.find(id)
		if wall.top < INF and wall.top > roof.y:
			var middle: Vector2 = (wall.points[0] + wall.points[2]) / 2
			roof = Vector3(middle.x, wall.top, middle.y)
	var motion := client.get_motion()
	motion.position = roof + Vector3.UP
	same(motion.walk(0.5, 1.8, Vector3.DOWN * 3).is_grounded, true)
	near(motion.position, roof)


func _play() -> AmbitClient3D:
	var client := AmbitClient3D.new()
	client.scenes[&"player"] = scene_of(Node3D.new())
	await play(client)
	await until(func() -> bool: return client.node_of(client.get_entity()) != null)
	return client


## A direction with no wall for 5 m.
func _open_way(client: AmbitClient3D) -> Vector3:
	var feet := client.get_motion().position + Vector3.UP * 0.1
	for turn in 60:
		var way := AmbitClient3D.direction_of(1 + turn * 0.1)
		var is_blocked := func(metres: int) -> bool:
			return client.get_walls().overlaps(feet + way * metres / 4, 0.5, 1.6)
		if not range(1, 20).any(is_blocked):
			return way
	return Vector3.ZERO
