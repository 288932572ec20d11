extends Node2D
## Shows tracers and explosions, which fade.

const FADE_S := 0.4

@export var client: AmbitClient2D


func _ready() -> void:
	client.message_received.connect(_on_message)


func _on_message(type: int, data: PackedByteArray, entity: int) -> void:
	match type:
		AmbitArena.Message.TRACER:
			_add_tracer(AmbitArena.Tracer.new(data), client.node_of(entity) as Node2D)
		AmbitArena.Message.EXPLOSION:
			_add_explosion(AmbitArena.Explosion.new(data))


func _add_tracer(tracer: AmbitArena.Tracer, shooter: Node2D) -> void:
	if shooter == null:
		return
	var shot := Vector2.from_angle(tracer.heading) * tracer.reach * client.pixels_per_metre
	var line := Line2D.new()
	line.points = [shooter.position, shooter.position + shot]
	line.width = 2
	line.antialiased = true
	_fade(line, Color.KHAKI)


func _add_explosion(explosion: AmbitArena.Explosion) -> void:
	var outline := PackedVector2Array()
	for corner in 32:
		var metres := explosion.centre + Vector2.from_angle(corner * TAU / 32) * explosion.radius
		outline.append(metres * client.pixels_per_metre)
	var disc := Polygon2D.new()
	disc.polygon = outline
	_fade(disc, Color(Color.ORANGE, 0.6))


func _fade(effect: Node2D, colour: Color) -> void:
	effect.modulate = colour
	add_child(effect)
	var tween := effect.create_tween()
	tween.tween_property(effect, "modulate:a", 0, FADE_S)
	tween.tween_callback(effect.queue_free)
