extends "suite.gd"
## A server and its clients in one process, each with a branch of the tree and an ENet peer.

var _visibility: AmbitVisibility
var _world: Node
var _port: int


## check.sh asks ambit-inspect about this run.
func test_each_peer_has_the_nodes_near_its_player() -> void:
	_serve(arguments[0])
	var entered := record(_visibility.entered)
	var left := record(_visibility.left)
	var west := await _join("West")
	var east := await _join("East")
	var west_peer := west.multiplayer.get_unique_id()
	var ann := _spawn("Ann", Vector3(0, 0, 0))
	var bob := _spawn("Bob", Vector3(200, 0, 0))
	var chest := _spawn("Chest", Vector3(0, 0, 20))
	_visibility.set_player(west_peer, ann)
	_visibility.set_player(east.multiplayer.get_unique_id(), bob)
	var ever_in_the_east := record(east.child_entered_tree)
	await _expect(west, ["Ann", "Chest"])
	await _expect(east, ["Bob"])
	same(entered, [[west_peer, chest]])

	_world.get_node("Bob").set(&"position", Vector3(0, 0, -40))
	await _expect(west, ["Ann", "Bob", "Chest"])
	await _expect(east, ["Ann", "Bob"])
	_world.get_node("Bob").set(&"position", Vector3(0, 0, -52))
	await until(func() -> bool: return west.get_node("Bob").get(&"position").z == -52)
	_world.get_node("Bob").set(&"position", Vector3(0, 0, -60))
	await _expect(west, ["Ann", "Chest"])
	await _expect(east, ["Bob"])
	same(ever_in_the_east.size(), 2)

	_world.get_node("Chest").queue_free()
	await until(func() -> bool: return [west_peer, chest] in left)
	await _expect(west, ["Ann"])


func test_a_player_changes_bodies_and_disconnects() -> void:
	_serve()
	var client := await _join("Client")
	var peer := client.multiplayer.get_unique_id()
	var ann := _spawn("Ann", Vector3.ZERO)
	var car := _spawn("Car", Vector3(10, 0, 0))
	_visibility.set_player(1, car)
	_visibility.set_player(peer, ann)
	await _expect(client, ["Ann", "Car"])
	_visibility.set_player(peer, car)
	await until(func() -> bool: return _visibility.interest.sees(peer, ann))
	_world.get_node("Car").set(&"position", Vector3(100, 0, 0))
	await _expect(client, ["Car"])
	_world.get_node("Car").set(&"position", Vector3(10, 0, 0))
	await _expect(client, ["Ann", "Car"])

	var left := record(_visibility.left)
	client.multiplayer.multiplayer_peer.disconnect_peer(1)
	await until(func() -> bool: return [peer, ann] in left)
	for body in _world.get_children():
		check(not (body.get_child(0) as MultiplayerSynchronizer).get_visibility_for(peer))


func test_bad_arguments_are_errors() -> void:
	_serve()
	same(_visibility.add(null), 0)
	logged("whose root is a Node2D or a Node3D")
	refused(_visibility.set_player(5, 99), ERR_DOES_NOT_EXIST, "no entity 99")
	var ann := _spawn("Ann", Vector3.ZERO)
	refused(_visibility.set_player(5, ann, {cap = 1}), ERR_INVALID_PARAMETER, '"cap"')


func _spawn(body_name: String, position: Vector3) -> int:
	var body: Node3D = preload("body.tscn").instantiate()
	body.name = body_name
	body.position = position
	var entity := _visibility.add(body.get_node("MultiplayerSynchronizer"))
	_world.add_child(body)
	return entity


func _serve(journal_dir := "") -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	same(peer.create_server(0), OK)
	_port = peer.host.get_local_port()
	_world = _branch("Server", peer)
	_visibility = AmbitVisibility.new()
	_visibility.journal_dir = journal_dir
	_world.add_sibling(_visibility)


func _join(branch_name: String) -> Node:
	var peer := ENetMultiplayerPeer.new()
	same(peer.create_client("127.0.0.1", _port), OK)
	var world := _branch(branch_name, peer)
	await until(func() -> bool: return peer.get_unique_id() in _world.multiplayer.get_peers())
	return world


## Returns the node under which bodies are spawned.
func _branch(branch_name: String, peer: MultiplayerPeer) -> Node:
	var branch := Node.new()
	branch.name = branch_name
	stage.add_child(branch)
	var api := SceneMultiplayer.new()
	set_multiplayer(api, branch.get_path())
	api.multiplayer_peer = peer
	branch.tree_exited.connect(set_multiplayer.bind(null, branch.get_path()))
	var world := Node.new()
	world.name = "World"
	branch.add_child(world)
	var spawner := MultiplayerSpawner.new()
	spawner.name = "Spawner"
	spawner.spawn_path = "../World"
	spawner.add_spawnable_scene("res://body.tscn")
	branch.add_child(spawner)
	return world


func _expect(world: Node, names: Array) -> void:
	var has := func(body_name: String) -> bool: return world.has_node(body_name)
	await until(func() -> bool: return world.get_child_count() == names.size() and names.all(has))
