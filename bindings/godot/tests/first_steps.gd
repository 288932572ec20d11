extends Node2D

@onready var client: AmbitClient2D = $AmbitClient2D


func _ready() -> void:
	client.input_needed.connect(_on_input_needed)
	client.spawned.connect(_on_spawned)
	client.ended.connect(func(_reason: String, text: String) -> void: print(text))


func _on_input_needed() -> void:
	var move := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	client.set_input(AmbitArena.controls(move, move.angle()))


func _on_spawned(node: Node, entity: int) -> void:
	if entity == client.get_entity():
		node.add_child(Camera2D.new())
