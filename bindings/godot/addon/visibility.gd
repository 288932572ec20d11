class_name AmbitVisibility
extends Node
## On a server that uses Godot's own networking, shows each [MultiplayerSynchronizer] to just the
## peers that should know of it. A [MultiplayerSpawner] then spawns and frees their nodes to match.
##
## It steps in each physics frame. Observers are peer ids, and distances are in the scene's units.

signal entered(peer: int, entity: int)
signal left(peer: int, entity: int)

## A node enters a player's view at this distance, and leaves it beyond [member leave_radius].
@export var enter_radius := 50.0
@export var leave_radius := 55.0
## If it is set, each run's journal is written there, for ambit-inspect. It may start with user://.
@export var journal_dir := ""

## For rules, queries and line of sight. Leave the steps to this node.
var interest := AmbitInterest.new()
## Null unless there is a [member journal_dir].
var journal: AmbitJournal
## How many steps have been taken, which is the journal's latest tick.
var tick := 0

var _synchronizers: Dictionary[int, MultiplayerSynchronizer] = {}
# Each player's own entity, by peer.
var _players: Dictionary[int, int] = {}
var _last_entity := 0


func _init() -> void:
	# The step should see where this frame's scripts have moved things.
	process_physics_priority = 1


# Unlike _ready and _physics_process, this still runs when a script that extends this has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			set_physics_process(true)
			multiplayer.peer_disconnected.connect(_forget_player)
			_open_journal()
		NOTIFICATION_PHYSICS_PROCESS:
			_step()


## Follows the synchronizer's root, a [Node2D] or a [Node3D], until it is freed. Call this before
## the node enters the tree, or every peer is told of it at first. [param rules] are an entity's, as
## for [AmbitInterest]. Returns the entity's id, or 0 if it is refused.
func add(synchronizer: MultiplayerSynchronizer, rules := {}) -> int:
	var body := _body_of(synchronizer)
	if not (body is Node2D or body is Node3D):
		push_error("AmbitVisibility needs a synchronizer whose root is a Node2D or a Node3D")
		return 0
	if interest.add_entity(_last_entity + 1, body.get(&"position"), rules) != OK:
		return 0
	_last_entity += 1
	_synchronizers[_last_entity] = synchronizer
	synchronizer.public_visibility = false
	return _last_entity


## Lets a peer see one entity, and what is around it, until the peer disconnects. Call it again when
## the player gets a new body. [param rules] add to an observer's, or replace its views.
func set_player(peer: int, entity: int, rules := {}) -> Error:
	if not _synchronizers.has(entity):
		push_error("AmbitVisibility has no entity %d" % entity)
		return ERR_DOES_NOT_EXIST
	var view := {follows = entity, radii = Vector2(enter_radius, leave_radius)}
	var all := rules.merged({entity = entity, views = [view]})
	var old_entity: int = _players.get(peer, 0)
	var change := interest.add_observer if old_entity == 0 else interest.set_observer_rules
	var error: Error = change.call(peer, all)
	if error != OK:
		return error
	if old_entity == 0 and journal != null:
		journal.join(peer, str(peer))
	_players[peer] = entity
	if old_entity != entity:
		_show(old_entity, peer, _synchronizers.has(old_entity) and interest.sees(peer, old_entity))
		_show(entity, peer, true)
	return OK


func _open_journal() -> void:
	if journal_dir.is_empty():
		return
	var opened := AmbitJournal.new()
	var options := {
		tick_rate = Engine.physics_ticks_per_second, radii = Vector2(enter_radius, leave_radius)
	}
	if opened.open(ProjectSettings.globalize_path(journal_dir), options) == OK:
		journal = opened


func _step() -> void:
	_follow_nodes()
	var changes := interest.step()
	tick += 1
	if journal != null:
		journal.end_tick(tick, interest)
	var peers: PackedInt64Array = changes.observers
	var entities: PackedInt64Array = changes.entities
	var has_entered: PackedByteArray = changes.entered
	for i in peers.size():
		# A node leaves a player's set when it becomes their own, but must stay on their screen.
		_show(entities[i], peers[i], has_entered[i] or _players.get(peers[i]) == entities[i])
		(entered if has_entered[i] else left).emit(peers[i], entities[i])


func _follow_nodes() -> void:
	for entity: int in _synchronizers.keys():
		if not is_instance_valid(_synchronizers[entity]):
			_synchronizers.erase(entity)
			interest.remove_entity(entity)
			continue
		var body := _body_of(_synchronizers[entity])
		if body != null and body.is_inside_tree():
			interest.move_entity(entity, body.get(&"global_position"))


func _body_of(synchronizer: MultiplayerSynchronizer) -> Node:
	return null if synchronizer == null else synchronizer.get_node_or_null(synchronizer.root_path)


func _show(entity: int, peer: int, is_visible: bool) -> void:
	# A host who also plays has every node already.
	if not _players.has(peer) or peer == multiplayer.get_unique_id():
		return
	if is_instance_valid(_synchronizers.get(entity)):
		_synchronizers[entity].set_visibility_for(peer, is_visible)


func _forget_player(peer: int) -> void:
	if not _players.has(peer):
		return
	# The peer may come back with the same id. Godot logs an error if it hears of these changes.
	for entity in interest.set_of(peer) + PackedInt64Array([_players[peer]]):
		if is_instance_valid(_synchronizers.get(entity)):
			_synchronizers[entity].set_block_signals(true)
			_show(entity, peer, false)
			_synchronizers[entity].set_block_signals(false)
	_players.erase(peer)
	interest.remove_observer(peer)
	if journal != null:
		journal.quit(peer, "disconnected")
