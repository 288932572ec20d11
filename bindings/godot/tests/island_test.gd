extends "suite.gd"
## Needs the server of examples/island, whose players start at the quay. Messages are Protobuf's,
## and small enough to be spelt here in bytes.


func test_requests_change_a_collection() -> void:
	var client := await _play()
	var own := client.get_entity()
	var entries := record(client.entry_changed)
	var replies := record(client.reply_received)
	var failures := record(client.request_failed)
	command(["give", String.num_uint64(client.get_server_info().client_id), "rope"])
	await until(func() -> bool: return not entries.is_empty())
	var rope := PackedByteArray([10, 4]) + "rope".to_utf8_buffer() + PackedByteArray([16, 1])
	same(entries, [[own, "inventory", 0, rope, null]])
	same(client.get_entries(own, "inventory"), {0: rope})

	var drop := AmbitClient.message_type("island.DropItem")
	var first := client.send_request(drop)
	var second := client.send_request(drop)
	await until(func() -> bool: return not failures.is_empty())
	same(entries[1], [own, "inventory", 0, null, rope])
	same(replies, [[first, 0, PackedByteArray()]])
	same(failures, [[second, AmbitClient.RequestFailure.REJECTED, "That slot is empty."]])


func test_a_message_goes_there_and_back() -> void:
	var client := await _play()
	var messages := record(client.message_received)
	var chat := AmbitClient.message_type("island.Chat")
	var hello := PackedByteArray([10, 2]) + "hi".to_utf8_buffer()
	same(client.send(chat, hello), OK)
	await until(func() -> bool: return not messages.is_empty())
	var said: PackedByteArray = messages[0][1]
	same([messages[0][0], said.slice(0, 4)], [chat, hello])


func test_an_arrow_keeps_its_node_when_the_server_launches_it() -> void:
	var client := await _play()
	await ticks(client, 15)
	var spawned := record(client.spawned)
	var launched: Array[int] = []
	var shoot := func() -> void:
		client.set_input(_controls(1))
		launched.append(client.launch("arrow", 0))
		client.input_needed.connect(client.set_input.bind(_controls(0)))
	client.input_needed.connect(shoot, CONNECT_ONE_SHOT)
	var is_arrow := func(entity: int) -> bool: return client.node_of(entity) != null
	await until(func() -> bool: return Array(client.get_entities()).any(is_arrow))
	same(spawned, [[client.node_of(launched[0]), launched[0]]])


func test_a_gate_leads_to_another_map() -> void:
	var client := await _play()
	same(typeof(client.get_value(client.get_entity(), "party")), TYPE_FLOAT)
	var walls := client.get_walls()
	var before := walls.get_ids()
	var spaces := record(client.space_changed)
	var gate := func(entity: int) -> bool: return client.kind_of(entity) == "gate"
	await until(func() -> bool: return Array(client.get_entities()).any(gate))
	var id: int = Array(client.get_entities()).filter(gate)[0]
	var use := PackedByteArray([8, id & 127 | 128, id >> 7])
	client.send_request(AmbitClient.message_type("island.Use"), use)
	await until(func() -> bool: return not spaces.is_empty())
	same(spaces, [[client.get_state().space]])
	check(not walls.get_ids().is_empty() and walls.get_ids() != before)


func _play() -> AmbitClient:
	var client := AmbitClient2D.new()
	client.game = "island"
	client.scenes[&"arrow"] = scene_of(Node2D.new())
	client.movement_rule = func(_motion: AmbitMotion, _input: PackedByteArray) -> bool: return true
	client.started.connect(client.set_input.bind(_controls(0)))
	await play(client)
	return client


func _controls(fire: int) -> PackedByteArray:
	return PackedInt32Array([0, 0, 0, fire]).to_byte_array()
