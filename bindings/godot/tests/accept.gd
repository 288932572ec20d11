extends SceneTree
## The acceptance program that tests/bindings/accept.sh describes.

var _client: AmbitClient2D
var _began_s := INF
var _next_set_s := INF
var _next_shot := 0
var _hits := 0


func _initialize() -> void:
	match Array(OS.get_cmdline_user_args()):
		["trace", var file, var enter, var leave, var shape]:
			quit(_trace(file, Vector2(float(enter), float(leave)), shape))
		["play", var url]:
			_play(url)
		_:
			printerr("usage: trace FILE ENTER LEAVE circle|cone, or play URL")
			quit(2)


func _trace(path: String, radii: Vector2, shape: String) -> Error:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		printerr("cannot read ", path)
		return FAILED
	var ticks: Dictionary[int, Dictionary] = {}
	for line in file.get_as_text().split("\n", false).slice(1):
		var row := line.split(",")
		var places: Dictionary = ticks.get_or_add(int(row[0]), {})
		places[int(row[1])] = Vector2(float(row[2]), float(row[3]))

	var interest := AmbitInterest.new()
	var before := {}
	for tick in ticks:
		var now := ticks[tick]
		for id: int in before:
			if not now.has(id):
				interest.remove_observer(id)
				interest.remove_entity(id)
		for id: int in now:
			if not before.has(id):
				interest.add_entity(id, now[id])
				interest.add_observer(id, {entity = id, views = [_view(id, radii, shape)]})
		interest.move_entities_2d(now.keys(), now.values())
		var changes := interest.step()
		var observers: PackedInt64Array = changes.observers
		for i in observers.size():
			var word := "enter" if changes.entered[i] else "leave"
			prints(word, tick, observers[i], changes.entities[i])
		before = now
	return OK


func _view(id: int, radii: Vector2, shape: String) -> Dictionary:
	var view := {follows = id, radii = radii, shape = shape}
	if shape == "cone":
		view.facing = Vector2(id % 7 - 3, id % 5 - 2.5)
		view.enter_angle = 0.5 + (id % 16) / 16.0
		view.leave_angle = view.enter_angle + 0.125
	return view


func _play(url: String) -> void:
	var body := Node2D.new()
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	_client = AmbitClient2D.new()
	_client.server = url
	_client.scenes[&"player"] = scene
	_client.started.connect(_on_started)
	_client.input_needed.connect(_hunt)
	_client.message_received.connect(_on_message)
	_client.ended.connect(_on_ended)
	root.add_child(_client)


func _process(_delta: float) -> bool:
	var now := Time.get_ticks_msec() / 1000.0
	if _client == null:
		return false
	if now > 60:
		printerr("gave up")
		quit(1)
	elif now > _began_s + 4 and _hits > 0:
		_began_s = INF
		_next_set_s = INF
		_client.leave()
	elif now >= _next_set_s:
		_next_set_s = now + 0.2
		var others := Array(_client.get_entities())
		others.erase(_client.get_entity())
		prints("set", _client.get_state().newest_tick, " ".join(others))
	return false


func _on_started() -> void:
	prints("observer", _client.get_server_info().observer)
	_began_s = Time.get_ticks_msec() / 1000.0
	_next_set_s = _began_s + 1


func _hunt() -> void:
	var own := _client.node_of(_client.get_entity()) as Node2D
	var prey := _nearest_to(own) if own != null else null
	if prey == null:
		_client.set_input(AmbitArena.controls(Vector2.ZERO))
		return
	var move := own.position.direction_to(prey.position)
	var heading := _client.aim_at(prey.position, AmbitArena.controls(move))
	var weapon := AmbitArena.Weapon.NONE
	var number: int = _client.get_state().input_number
	if number >= _next_shot:
		weapon = AmbitArena.Weapon.RIFLE
		var interval_s := _client.get_constant("rifle.interval_s")
		_next_shot = number + ceili(interval_s * _client.get_server_info().tick_rate)
	_client.set_input(AmbitArena.controls(move, heading, weapon))


func _nearest_to(own: Node2D) -> Node2D:
	var nearest: Node2D = null
	var least := INF
	for entity in _client.get_entities():
		var body := _client.node_of(entity) as Node2D
		if body == null or body == own or _client.get_value(entity, "health") <= 0:
			continue
		if own.position.distance_to(body.position) < least:
			least = own.position.distance_to(body.position)
			nearest = body
	return nearest


func _on_message(type: int, data: PackedByteArray, _entity: int) -> void:
	if type != AmbitArena.Message.VERDICT:
		return
	var verdict := AmbitArena.Verdict.new(data)
	if verdict.outcome == AmbitArena.Outcome.HIT:
		_hits += 1
		prints("hit", verdict.target)


func _on_ended(reason: String, text: String) -> void:
	prints("ended", reason, text)
	quit(0 if reason == "left" and _hits > 0 else 1)
