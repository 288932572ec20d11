extends RefCounted
## Spawns, moves and frees the scenes of one connection of an [AmbitClient].


class Kind:
	var name: String
	var scene: PackedScene
	var properties: Array
	var tumbles: bool


class Sprite:
	var node: Node
	var kind: Kind
	var entity := 0
	var last_frame := 0
	var wants_pose := false


var _client: AmbitClient
var _connection: AmbitConnection
var _kinds: Array[Kind] = []
# A projectile that this client launched keeps its sprite id when it gets an entity.
var _by_sprite: Dictionary[int, Sprite] = {}
var _by_entity: Dictionary[int, Sprite] = {}
var _frame := 0


func _init(client: AmbitClient, connection: AmbitConnection) -> void:
	_client = client
	_connection = connection


func draw() -> void:
	if _kinds.is_empty():
		_learn_kinds()
	var drawn := _connection.draw()
	var ids: PackedInt64Array = drawn.sprites
	var entities: PackedInt64Array = drawn.entities
	var kinds: PackedInt64Array = drawn.kinds
	var postures: PackedInt64Array = drawn.postures
	var positions: PackedVector3Array = drawn.positions
	var angles: PackedVector3Array = drawn.angles
	_frame += 1
	for i in ids.size():
		var kind := _kinds[kinds[i]]
		if kind.scene == null:
			continue
		var sprite: Sprite = _by_sprite.get(ids[i])
		var is_new := sprite == null
		if is_new:
			sprite = _instantiate(kind)
			_by_sprite[ids[i]] = sprite
		sprite.last_frame = _frame
		# A game may free an instance early, as when it hides a corpse.
		if not is_instance_valid(sprite.node):
			continue
		var turn := angles[i] if kind.tumbles else Vector3(0, angles[i].y, 0)
		_client._place(sprite.node, positions[i], turn)
		if is_new or sprite.entity != entities[i]:
			_introduce(sprite, entities[i], is_new)
			# A handler may have joined another server.
			if not _connection.is_open():
				return
		if sprite.wants_pose:
			sprite.node.call(&"_ambit_posed", postures[i], angles[i].x)
	for id: int in _by_sprite.keys():
		if _by_sprite.has(id) and _by_sprite[id].last_frame != _frame:
			_despawn(id)


func clear() -> void:
	for id: int in _by_sprite.keys():
		if _by_sprite.has(id):
			_despawn(id)


## Frees the instances with no signal, for a client that is itself being freed.
func abandon() -> void:
	for sprite: Sprite in _by_sprite.values():
		if is_instance_valid(sprite.node):
			sprite.node.queue_free()


func node_of(entity: int) -> Node:
	var sprite: Sprite = _by_entity.get(entity, _by_sprite.get(entity))
	return sprite.node if sprite != null and is_instance_valid(sprite.node) else null


func tell(entity: int, property: String, value: Variant) -> void:
	var node := node_of(entity)
	if node != null and node.has_method(&"_ambit_changed"):
		node.call(&"_ambit_changed", property, value)


func tell_all(entity: int) -> void:
	if _by_entity.has(entity) and _connection.has_entity(entity):
		for property: String in _by_entity[entity].kind.properties:
			tell(entity, property, _connection.get_value(entity, property))


func _learn_kinds() -> void:
	var names := PackedStringArray()
	for info in _client.get_kinds():
		var kind := Kind.new()
		kind.name = info.name
		kind.scene = _client.scenes.get(info.name)
		kind.properties = info.properties
		kind.tumbles = info.tumbles
		_kinds.append(kind)
		names.append(info.name)
	for name: String in _client.scenes:
		if name not in names:
			var known := ", ".join(names)
			push_error('There is a scene for "%s", but the kinds are: %s' % [name, known])


func _instantiate(kind: Kind) -> Sprite:
	var sprite := Sprite.new()
	sprite.kind = kind
	sprite.node = kind.scene.instantiate()
	if not sprite.node.is_class(_client._root_class()):
		push_error('The scene for "%s" must be a %s' % [kind.name, _client._root_class()])
		kind.scene = null
		sprite.node.free()
		return sprite
	# Ambit interpolates, and Godot would otherwise do so a second time.
	sprite.node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	sprite.wants_pose = sprite.node.has_method(&"_ambit_posed")
	return sprite


func _introduce(sprite: Sprite, entity: int, is_new: bool) -> void:
	_forget_entity(sprite)
	sprite.entity = entity
	_by_entity[entity] = sprite
	if is_new:
		var parent := _client.spawn_parent if is_instance_valid(_client.spawn_parent) else _client
		parent.add_child(sprite.node)
	tell_all(entity)
	if is_new:
		_client.spawned.emit(sprite.node, entity)


func _despawn(id: int) -> void:
	var sprite := _by_sprite[id]
	_by_sprite.erase(id)
	_forget_entity(sprite)
	if is_instance_valid(sprite.node):
		sprite.node.queue_free()
		_client.despawned.emit(sprite.node, sprite.entity)


func _forget_entity(sprite: Sprite) -> void:
	if _by_entity.get(sprite.entity) == sprite:
		_by_entity.erase(sprite.entity)
