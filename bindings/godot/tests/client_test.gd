extends "suite.gd"
## Needs the stock game, in an open world of 30 m with 200 NPCs.


## Has the two functions that the editor writes in a new script.
class Subclass:
	extends AmbitClient2D

	func _ready() -> void:
		pass

	func _process(_delta: float) -> void:
		pass


func test_scenes_follow_their_entities() -> void:
	var client := _client()
	client.player_name = "Zoë"
	client.pixels_per_metre = 10
	client.spawn_parent = stage
	var entered := record(client.entity_entered)
	var spawned := record(client.spawned)
	await play(client)
	await until(func() -> bool: return spawned.size() == 201)
	var own := client.get_entity()
	var body: Node2D = client.node_of(own)
	check([own, "player"] in entered and [body, own] in spawned)
	same(body.get_parent(), stage)
	same(client.kind_of(own), "player")
	same(client.get_entities().size(), 201)
	same(client.get_value(own, "name"), "Zoë")
	same(_told(body, "name"), "Zoë")
	same(_told(body, "health"), client.get_constant("health"))
	same(client.get_state().bounds, Rect2(0, 0, 30, 30))

	var start := client.get_motion().plane_position
	var move := start.direction_to(Vector2(15, 15))
	near(client.predict(AmbitArena.controls(move)).plane_position, start + move * 0.2)
	client.set_input(AmbitArena.controls(move, 1))
	await ticks(client, 10)
	client.set_input(AmbitArena.controls(Vector2.ZERO, 1))
	await ticks(client, 30)
	var end := client.get_motion().plane_position
	near(start.direction_to(end), move, 0.01)
	near(body.position, end * 10, 0.1)
	near(body.rotation, 1.0, 0.01)
	var below := body.position + Vector2(0, 50)
	near(client.aim_at(below, AmbitArena.controls(Vector2.ZERO)), PI / 2, 0.01)


func test_another_player_is_hurt_and_quits() -> void:
	var watcher := _client(Subclass.new())
	var other := _client()
	other.use_websocket = true
	await play(watcher)
	await play(other)
	var entity := other.get_entity()
	await until(func() -> bool: return watcher.node_of(entity) != null)
	var changes := record(watcher.property_changed)
	var messages := record(watcher.message_received)
	var left := record(watcher.entity_left)
	var despawned := record(watcher.despawned)

	var heading := other.get_motion().plane_position.angle_to_point(Vector2(15, 15))
	other.set_input(AmbitArena.controls(Vector2.ZERO, heading, AmbitArena.Weapon.ROCKET))
	await until(func() -> bool: return not messages.is_empty() and not changes.is_empty())
	same(messages[0][0], AmbitArena.Message.EXPLOSION)
	var explosion := AmbitArena.Explosion.new(messages[0][1])
	var victim: int = changes[0][0]
	same(changes[0].slice(1), ["health", watcher.get_value(victim, "health"), 100.0])
	same(_told(watcher.node_of(victim), "health"), changes[0][2])
	var place: Vector2 = watcher.node_of(victim).get(&"position") / watcher.pixels_per_metre
	near(place, explosion.centre, explosion.radius + 2)

	var body := watcher.node_of(entity)
	var ended := record(other.ended)
	same(other.leave(), OK)
	await until(func() -> bool: return watcher.node_of(entity) == null and not ended.is_empty())
	check([entity, true] in left and [body, entity] in despawned)
	same(ended[0][0], "left")
	await process_frame
	check(not is_instance_valid(body))
	same(other.get_child_count(), 0)


func test_a_kick_has_a_reason_and_a_handler_may_join_again() -> void:
	var client := _client()
	await play(client)
	var walls := client.get_walls()
	var first := client.get_entity()
	var ended := record(client.ended)
	client.ended.connect(client.join.unbind(2))
	command(["kick", String.num_uint64(client.get_server_info().client_id), "Be", "nice"])
	await until(func() -> bool: return client.get_entity() not in [0, first])
	same(ended, [["kicked", "Be nice"]])
	same(walls.get_ids(), PackedInt64Array())
	logged("the client that had these walls is gone")


func test_a_ticket_takes_over_from_a_silent_client() -> void:
	var first := _client()
	await play(first)
	await until(func() -> bool: return first.get_state().ticket != "")
	var entity := first.get_entity()
	first.set_process(false)
	var second := _client()
	second.server = arguments[0]
	same(second.join(first.get_state().ticket), OK)
	stage.add_child(second)
	await until(func() -> bool: return second.node_of(entity) != null)
	same(second.get_entity(), entity)


func test_a_client_may_be_replaced_from_its_own_callbacks() -> void:
	var client := _client()
	var started := record(client.started)
	await play(client)
	client.input_needed.connect(client.join, CONNECT_ONE_SHOT)
	await until(func() -> bool: return started.size() == 2)
	client.join()
	client.spawned.connect(client.join.unbind(2), CONNECT_ONE_SHOT)
	await until(func() -> bool: return started.size() == 4)
	await until(func() -> bool: return client.get_child_count() == client.get_entities().size())


func test_a_silent_server_is_noticed_even_in_a_pause() -> void:
	var client := _client()
	await play(client)
	var link := record(client.link_changed)
	paused = true
	OS.execute("sh", ["-c", "kill -STOP " + arguments[3]])
	await until(func() -> bool: return not link.is_empty())
	OS.execute("sh", ["-c", "kill -CONT " + arguments[3]])
	await until(func() -> bool: return link.size() == 2)
	paused = false
	same(link, [[false], [true]])


func test_a_client_resumes_after_a_timeout() -> void:
	var client := _client()
	await play(client)
	var entity := client.get_entity()
	var resumed := record(client.resumed)
	# A frame that takes longer than the server's net.timeout_s.
	OS.delay_msec(6000)
	await until(func() -> bool: return not resumed.is_empty() and client.node_of(entity) != null)
	same(client.get_entity(), entity)
	same(_told(client.node_of(entity), "health"), client.get_value(entity, "health"))


func test_another_game_is_refused() -> void:
	var client := _client()
	client.server = arguments[0]
	client.game = "chess"
	var ended := record(client.ended)
	stage.add_child(client)
	await until(func() -> bool: return not ended.is_empty())
	same(ended[0][0], "wrong_game")
	same(client.get_phase(), AmbitClient.Phase.ENDED)


func test_mistakes_are_errors_that_name_the_cause() -> void:
	var client := _client()
	refused(client.send(1), ERR_UNCONFIGURED, "has not joined")
	client.server = arguments[0]
	client.game_version = -1
	refused(client.join(), ERR_INVALID_PARAMETER, "game_version: expected 0 to")
	client.game_version = 1
	client.scenes = {&"plyer": scene_of(Node2D.new())}
	await play(client)
	logged('a scene for "plyer", but the kinds are: player, npc, rocket')
	client.scenes = {&"player": scene_of(Node3D.new())}
	client.join()
	await client.started
	await ticks(client, 10)
	logged("must be a Node2D")

	var long_input := PackedByteArray()
	long_input.resize(65)
	refused(client.set_input(long_input), ERR_INVALID_PARAMETER, "ambit_client_set_input")
	same(client.launch("rocket", 0), 0)
	logged("ambit_client_launch")
	refused(client.get_walls().remove(1), ERR_UNCONFIGURED, "can only be read")
	same(client.get_value(client.get_entity(), "mana"), null)
	logged("mana")
	same(client.get_constant("gravity"), 0.0)
	logged("gravity")


func test_the_first_steps_of_the_manual() -> void:
	var game := Node2D.new()
	game.set_script(preload("first_steps.gd"))
	var client := _client()
	client.name = "AmbitClient2D"
	client.server = arguments[0]
	game.add_child(client)
	stage.add_child(game)
	await until(func() -> bool: return root.get_camera_2d() != null)
	var start := root.get_camera_2d().global_position
	var action := "ui_right" if start.x < 15 * client.pixels_per_metre else "ui_left"
	Input.action_press(action)
	await until(func() -> bool: return root.get_camera_2d().global_position.distance_to(start) > 64)
	Input.action_release(action)


func _client(client := AmbitClient2D.new()) -> AmbitClient2D:
	client.scenes = {&"player": scene_of(Node2D.new()), &"npc": scene_of(Node2D.new())}
	return client


func _told(node: Node, property: String) -> Variant:
	return (node as Probe).properties.get(property)
