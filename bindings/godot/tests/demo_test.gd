extends "suite.gd"
## Runs in a copy of the demo's project, against the stock game among bots.


func test_the_keys_move_the_player_and_the_mouse_fires() -> void:
	var arena: Node = (load("res://arena.tscn") as PackedScene).instantiate()
	stage.add_child(arena)
	var client: AmbitClient2D = arena.get_node("Client")
	await until(func() -> bool: return client.node_of(client.get_entity()) != null)
	var body: Node2D = client.node_of(client.get_entity())
	var start := body.position
	var messages := record(client.message_received)
	# A wall may be right beside the player.
	var step := client.predict(AmbitArena.controls(Vector2.RIGHT)).position
	var way := 1 if step.x - client.get_motion().position.x > 0.19 else -1
	_hold(KEY_D if way > 0 else KEY_A)
	await until(func() -> bool: return (body.position.x - start.x) * way > 3)
	near(root.get_camera_2d().position, body.position)

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	Input.parse_input_event(click)
	var is_verdict := func(message: Array) -> bool: return message[0] == AmbitArena.Message.VERDICT
	await until(func() -> bool: return messages.any(is_verdict))
	await until(func() -> bool: return arena.get_node("Effects").get_child_count() > 0)


func _hold(code: Key) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = code
	key.pressed = true
	Input.parse_input_event(key)
