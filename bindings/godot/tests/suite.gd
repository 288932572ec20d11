extends SceneTree
## A script that extends this runs each of its functions whose name starts with "test_". Any error
## in Godot's log that a test does not claim with `logged` fails it.


class Log:
	extends Logger
	var errors: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append(code + rationale)


const Probe := preload("probe.gd")
const PATIENCE_MS := 30_000

## For a test of a client: the server's URL, its program, its admin URL and its process id.
var arguments := OS.get_cmdline_user_args()
## The parent for a test's nodes, which is freed after it.
var stage: Node

var _log := Log.new()
var _failures := 0


func _initialize() -> void:
	OS.add_logger(_log)
	await process_frame
	var count := 0
	for method in get_method_list():
		var test: String = method.name
		if not test.begins_with("test_"):
			continue
		count += 1
		printerr(test)
		stage = Node.new()
		root.add_child(stage)
		await call(test)
		stage.queue_free()
		await process_frame
		await process_frame
		same(_log.errors, [])
		_log.errors.clear()
	OS.remove_logger(_log)
	printerr("ran %d tests, with %d failures" % [count, _failures])
	quit(0 if count > 0 and _failures == 0 else 1)


func check(holds: bool, complaint := "a check does not hold") -> void:
	if not holds:
		_failures += 1
		printerr("FAILED: %s\n%s" % [complaint, Engine.capture_script_backtraces()[0].format(4)])


func same(found: Variant, wanted: Variant) -> void:
	check(typeof(found) == typeof(wanted) and found == wanted, "%s is not %s" % [found, wanted])


## For two numbers or two vectors.
func near(found: Variant, wanted: Variant, tolerance := 0.001) -> void:
	var gap: Variant = found - wanted
	@warning_ignore("unsafe_method_access")
	var size: float = absf(gap) if gap is float else gap.length()
	check(size <= tolerance, "%s is not near %s" % [found, wanted])


## Claims the errors so far, each of which must contain the text.
func logged(text: String) -> void:
	var fits := func(error: String) -> bool: return text in error
	check(not _log.errors.is_empty() and _log.errors.all(fits), "%s lacks %s" % [_log.errors, text])
	_log.errors.clear()


func refused(result: Error, wanted: Error, text: String) -> void:
	same(result, wanted)
	logged(text)


func until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			check(false, "waited in vain")
			return
		await process_frame


## Gives an array that collects the arguments of each emission.
func record(source: Signal) -> Array[Array]:
	var emissions: Array[Array] = []
	source.connect(func(...values: Array) -> void: emissions.append(values))
	return emissions


## Joins the server that the command line names, and waits for the client's own entity.
func play(client: AmbitClient) -> void:
	client.server = arguments[0]
	stage.add_child(client)
	await until(func() -> bool: return client.get_phase() == AmbitClient.Phase.PLAYING)
	await until(func() -> bool: return client.has_entity(client.get_entity()))


func ticks(client: AmbitClient, count: int) -> void:
	var last: int = client.get_state().input_number + count
	await until(func() -> bool: return client.get_state().input_number >= last)


## A scene whose root is `node`, as a Probe.
func scene_of(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	node.set_script(Probe)
	scene.pack(node)
	node.free()
	return scene


## Runs a command of the server's, such as "kick".
func command(words: Array[String]) -> void:
	var output: Array[String] = []
	var line := PackedStringArray(["ctl", "--admin", arguments[2]] + words)
	check(OS.execute(arguments[1], line, output, true) == 0, "".join(output))
