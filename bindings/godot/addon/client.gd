class_name AmbitClient
extends Node
## Plays on an Ambit server. Add an [AmbitClient2D] or an [AmbitClient3D] to a scene, not this.
##
## It keeps an instance of one of [member scenes] for each entity in view. If that instance's script
## has [code]_ambit_changed(property: String, value: Variant)[/code], it is told every property as
## it appears, and each change after that. A call that fails says why in Godot's log.

# Most signals are emitted by name, in _dispatch.
@warning_ignore_start("unused_signal")

## The client is in play: at first, and again if it has had to load anew.
signal started
## [param reason] is a code such as "left" or "kicked", and [param text] is for the player.
signal ended(reason: String, text: String)
signal phase_changed(phase: Phase)
## It is in its first space or another, which may have its own map and walls.
signal space_changed(space: int)
## Once for each of the server's ticks: the place to call [method set_input], to aim and to launch.
signal input_needed
signal entity_entered(entity: int, kind: String)
## [param destroyed] means that it is gone from the world, and not merely out of view.
signal entity_left(entity: int, destroyed: bool)
## Others are drawn in the past, so this comes a little after [signal entity_entered].
## For a projectile from [method launch], [param entity] is the id which that gave.
signal spawned(node: Node, entity: int)
## The node is freed at the end of this frame.
signal despawned(node: Node, entity: int)
signal property_changed(entity: int, property: String, value: Variant, old_value: Variant)
## [param old_value] is null for a new entry, and [param value] for one that was erased.
signal entry_changed(
	entity: int, collection: String, key: Variant, value: Variant, old_value: Variant
)
## [param entity] is the one that the message is about, or 0.
signal message_received(type: int, data: PackedByteArray, entity: int)
signal reply_received(request: int, type: int, data: PackedByteArray)
signal request_failed(request: int, failure: RequestFailure, text: String)
## The link is down once nothing has been heard for a second.
signal link_changed(is_up: bool)
## In play on a new connection. Messages that were under way may be lost.
signal resumed

enum Phase { CONNECTING, LOADING, PLAYING, ENDED }
## After [constant TIMED_OUT] and [constant LINK_LOST], the server may or may not have acted.
enum RequestFailure { REJECTED = 1, TIMED_OUT, LINK_LOST, NOT_SENT }

const _Sprites := preload("sprites.gd")

## The URL of the server's HTTP port for players.
@export var server := "http://127.0.0.1:7780"
@export var player_name := ""
## Joins as a guest when the node is ready.
@export var auto_join := true
## The scene for each kind of entity, by the kind's name. A kind that has none is not shown.
@export var scenes: Dictionary[StringName, PackedScene] = {}
## Gets the instances as its children. If it is empty, this node does.
@export var spawn_parent: Node

@export_group("Game")
## Must equal the server's, as must [member game_version].
@export var game := "arena"
@export var game_version := 1

@export_group("Link")
## Plays over a WebSocket in place of UDP.
@export var use_websocket := false
## Reconnects by itself when the link fails.
@export var resume := true
## A PEM file on disk, with certificates to trust besides the system's.
@export_global_file("*.pem") var trusted_certificates := ""

## [code]func(motion: AmbitMotion, input: PackedByteArray) -> bool[/code] applies one tick of input
## as the server does, or returns false to refuse it. Set it before joining. Without it, only the
## stock game is predicted.
var movement_rule: Callable

var _connection := AmbitConnection.new()
var _sprites := _Sprites.new(self, _connection)
var _is_running := false
var _space := -1


func _init() -> void:
	# The server drops a client that falls silent, so a pause must not stop it.
	process_mode = Node.PROCESS_MODE_ALWAYS
	# Cameras and other scripts should see this frame's positions.
	process_priority = -1


# Unlike _ready and _process, this still runs when a script that extends this one has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			set_process(true)
			if auto_join:
				# This lets a parent's _ready change the settings first.
				_join_unless_open.call_deferred()
		NOTIFICATION_PROCESS:
			_update()
		NOTIFICATION_PREDELETE:
			_connection.close()
			_sprites.abandon()


## Drops any connection and starts another. [param token] is from your backend, or is a ticket; with
## none, it joins as a guest. If the server cannot be reached, [signal ended] follows.
func join(token := "") -> Error:
	var options := {
		server = server,
		token = token,
		name = player_name,
		game = game,
		game_version = game_version,
		use_websocket = use_websocket,
		resume = resume,
		trusted_certificates = trusted_certificates,
		on_input = input_needed.emit,
	}
	if not movement_rule.is_null():
		options.move = _apply_rule
	var connection := AmbitConnection.new()
	var error := connection.open(options)
	if error == OK:
		var old_sprites := _sprites
		_connection.close()
		_connection = connection
		_sprites = _Sprites.new(self, connection)
		_is_running = true
		_space = -1
		old_sprites.clear()
	return error


## Delivers the last messages, and then ends. Freeing the node ends the connection at once.
func leave() -> Error:
	return _connection.leave()


func get_phase() -> Phase:
	return _connection.get_phase() as Phase


## The entity that this client controls, or 0.
func get_entity() -> int:
	return _connection.get_entity()


## The keys are space, map, bounds (in metres), carrier, vehicle, newest_tick, moment, input_number,
## refused_inputs, round_trip_s, view_delay_s, end_reason, end_text, ticket, is_link_down,
## is_short_of_budget, has_custom_views, node and handoffs.
func get_state() -> Dictionary:
	return _connection.get_state()


## The keys are client_id, observer, tick_rate, snapshot_rate, radii, kind_count, has_height and
## line_of_sight. A guest's client_id is negative here; [method String.num_uint64] spells it.
func get_server_info() -> Dictionary:
	return _connection.get_server()


## The keys of each are name, properties, collections, height, eye_height, solid_radius,
## is_projectile and tumbles.
func get_kinds() -> Array[Dictionary]:
	var kinds: Array[Dictionary] = []
	for number: int in get_server_info().get("kind_count", 0):
		kinds.append(_connection.get_kind(number))
	return kinds


## A number that the server shares, such as "rifle.range".
func get_constant(constant: String) -> float:
	return _connection.get_constant(constant)


## The client's walls, in metres. They stay current, and cannot be edited.
func get_walls() -> AmbitWalls:
	var walls := AmbitWalls.new()
	_connection.lend_walls(walls)
	return walls


## Its interest set and its own entity, sorted.
func get_entities() -> PackedInt64Array:
	return _connection.get_entities()


## An entity is still drawn for a moment after this turns false.
func has_entity(entity: int) -> bool:
	return _connection.has_entity(entity)


func kind_of(entity: int) -> String:
	return _connection.kind_of(entity)


## The instance that shows an entity, or null.
func node_of(entity: int) -> Node:
	return _sprites.node_of(entity)


## A float, a bool, a String, a PackedByteArray, or an int for an entity.
func get_value(entity: int, property: String) -> Variant:
	return _connection.get_value(entity, property)


func get_entries(entity: int, collection: String) -> Dictionary:
	return _connection.get_entries(entity, collection)


## Sets the input, of up to 64 bytes, that is sent in each tick from now on.
func set_input(input: PackedByteArray) -> Error:
	return _connection.set_input(input)


## Sends a reliable message of up to 64 KiB.
func send(type: int, data := PackedByteArray()) -> Error:
	return _connection.send(type, data)


## Returns the number that one [signal reply_received] or [signal request_failed] will give, or 0 if
## the arguments are refused.
func send_request(type: int, data := PackedByteArray(), timeout_s := 5.0) -> int:
	return _connection.request(type, data, timeout_s)


## Shows a projectile at once. Call it in the [signal input_needed] whose input fires. Returns
## an id for [method node_of], or 0. The same node goes on to show the server's projectile.
func launch(kind: String, heading: float, pitch := 0.0) -> int:
	return _connection.launch(kind, heading, pitch)


## Its own entity's motion after all its inputs so far.
func get_motion() -> AmbitMotion:
	return AmbitMotion.new(_connection, _connection.get_predicted())


## What its motion would be after one more input. Changes nothing.
func predict(input: PackedByteArray) -> AmbitMotion:
	return AmbitMotion.new(_connection, _connection.predict(input))


## The type under which a C++ game sends the Protobuf message of this name, such as "island.Chat".
static func message_type(full_name: String) -> int:
	return AmbitConnection.message_type(full_name)


## The class that the root of each scene must have.
func _root_class() -> String:
	return "Node"


## [param angles] holds the pitch, the heading and the roll.
func _place(_node: Node, _metres: Vector3, _angles: Vector3) -> void:
	pass


func _join_unless_open() -> void:
	if not _connection.is_open():
		join()


func _update() -> void:
	if not _is_running:
		return
	var connection := _connection
	for event: Array in connection.update():
		_dispatch(event)
		if connection != _connection:
			return
	if connection.get_phase() != Phase.PLAYING:
		return
	if connection.get_space() != _space:
		_space = connection.get_space()
		space_changed.emit(_space)
	if connection == _connection:
		_sprites.draw()


func _dispatch(event: Array) -> void:
	match event:
		["entity_entered", var entity, ..]:
			_sprites.tell_all(entity)
		["property_changed", var entity, var property, var value, _]:
			_sprites.tell(entity, property, value)
		["phase_changed", var phase]:
			_enter_phase(phase)
			return
	emit_signal.callv(event)


func _enter_phase(phase: Phase) -> void:
	# A handler may join anew, so the state is read first.
	var state := get_state()
	_is_running = phase != Phase.ENDED
	if phase != Phase.PLAYING:
		_sprites.clear()
	phase_changed.emit(phase)
	if phase == Phase.PLAYING:
		started.emit()
	elif phase == Phase.ENDED:
		ended.emit(state.end_reason, state.end_text)


func _apply_rule(from: Dictionary, input: PackedByteArray, seconds: float, kind: String) -> Variant:
	var motion := AmbitMotion.new(_connection, from)
	motion.tick_seconds = seconds
	motion.kind = kind
	if movement_rule.call(motion, input):
		return motion.to_dictionary()
	return null
