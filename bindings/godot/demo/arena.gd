extends Node2D
## Plays the stock game. The server's URL may follow "--" on the command line.

const HELP := "WASD to walk, left click for the rifle, right click for a rocket, space to swing"
const WEAPONS: Dictionary[String, AmbitArena.Weapon] = {
	"rifle": AmbitArena.Weapon.RIFLE,
	"rocket": AmbitArena.Weapon.ROCKET,
	"melee": AmbitArena.Weapon.MELEE,
}

var _hits := 0
# The number of the first input with which each weapon may fire again.
var _ready_at: Dictionary[String, int] = {}

@onready var _client: AmbitClient2D = $Client
@onready var _camera: Camera2D = $Camera
@onready var _status: Label = $Hud/Status


func _ready() -> void:
	if not OS.get_cmdline_user_args().is_empty():
		_client.server = OS.get_cmdline_user_args()[0]
	_client.input_needed.connect(_on_input_needed)
	_client.spawned.connect(_on_spawned)
	_client.message_received.connect(_on_message)
	_client.started.connect(func() -> void: _ready_at.clear())
	_client.ended.connect(func(_reason: String, text: String) -> void: _status.text = text)


func _process(_delta: float) -> void:
	var body := _client.node_of(_client.get_entity()) as Fighter
	if body == null:
		return
	_camera.position = body.position
	var round_trip_ms: float = _client.get_state().round_trip_s * 1000
	_status.text = "Health %d    Hits %d    In view %d    Round trip %d ms\n%s" % [
		body.health, _hits, _client.get_entities().size() - 1, round_trip_ms, HELP
	]


func _on_input_needed() -> void:
	var move := Input.get_vector("left", "right", "up", "down")
	var heading := _client.aim_at(get_global_mouse_position(), AmbitArena.controls(move))
	_client.set_input(AmbitArena.controls(move, heading, _pull_trigger()))


func _pull_trigger() -> AmbitArena.Weapon:
	for weapon in WEAPONS:
		if not Input.is_action_pressed(weapon):
			continue
		var now: int = _client.get_state().input_number
		if now >= _ready_at.get(weapon, 0):
			var interval_s := _client.get_constant(weapon + ".interval_s")
			_ready_at[weapon] = now + ceili(interval_s * _client.get_server_info().tick_rate)
			return WEAPONS[weapon]
	return AmbitArena.Weapon.NONE


func _on_spawned(node: Node, entity: int) -> void:
	var fighter := node as Fighter
	if fighter != null:
		fighter.is_own = entity == _client.get_entity()
		fighter.full_health = _client.get_constant("health")


func _on_message(type: int, data: PackedByteArray, _entity: int) -> void:
	if type == AmbitArena.Message.VERDICT:
		if AmbitArena.Verdict.new(data).outcome == AmbitArena.Outcome.HIT:
			_hits += 1
