extends "suite.gd"

const PLAYER := 1
const GUARD := 2
const PEER := 7
const SQUARE: PackedVector2Array = [Vector2(4, -9), Vector2(6, -9), Vector2(6, 9), Vector2(4, 9)]


func test_an_entity_enters_and_leaves() -> void:
	var interest := AmbitInterest.new()
	interest.add_entity(PLAYER, Vector2(0, 0))
	interest.add_entity(GUARD, Vector2(30, 40))
	interest.add_observer_around(PEER, PLAYER, 50, 55)
	var changes := interest.step()
	same(changes.observers, PackedInt64Array([PEER]))
	same(changes.entities, PackedInt64Array([GUARD]))
	same(changes.entered, PackedByteArray([1]))
	same(changes.distances, PackedFloat32Array([50]))
	same(interest.set_of(PEER), PackedInt64Array([GUARD]))
	same(interest.observers_of(GUARD), PackedInt64Array([PEER]))

	interest.move_entity(GUARD, Vector2(54, 0))
	same(interest.step().entities, PackedInt64Array())
	check(interest.sees(PEER, GUARD))
	interest.move_entities_2d([PLAYER, GUARD], [Vector2(-2, 0), Vector2(54, 0)])
	same(AmbitInterest.reason_name(interest.step().reasons[0]), "out_of_range")
	same(
		interest.explain(PEER, GUARD),
		{"visible": false, "reason": "out_of_range", "distance": 56.0, "radius": 50.0}
	)


func test_ids_keep_all_their_bits_and_large_sets_are_whole() -> void:
	var interest := AmbitInterest.new()
	var ids := PackedInt64Array()
	for index in 1000:
		ids.append((1 << 62) + index)
	ids.append(-1)
	for id in ids:
		interest.add_entity(id, Vector2.ZERO)
	interest.add_observer(-2, {views = [{}]})
	same(interest.step().observers[1000], -2)
	same(interest.set_of(-2), ids)


func test_y_is_up_in_3d() -> void:
	var view := {follows = PLAYER, measure = "cylinder", half_height = Vector2(5, 6)}
	var interest := _pair({views = [view]})
	interest.move_entities_3d([GUARD], [Vector3(0, 4, 30)])
	same(_reason(interest), "in_range")
	interest.move_entity(GUARD, Vector3(0, 30, 4))
	same(_reason(interest), "out_of_range")
	check(interest.sees_place(PEER, Vector3(0, 0, 40)))
	check(not interest.sees_place(PEER, Vector3(0, 40, 0)))


func test_views_have_shapes_and_move() -> void:
	var cone := {shape = "cone", facing = Vector3.FORWARD, enter_angle = 0.5, leave_angle = 0.6}
	var interest := _pair({views = [cone]})
	interest.move_entity(GUARD, Vector3(0, 0, -10))
	same(_reason(interest), "in_range")
	interest.move_view(PEER, 0, Vector3(0, 0, -20), Vector3.FORWARD)
	same(_reason(interest), "out_of_range")
	interest.set_observer_rules(PEER, {views = [{shape = "box", aspect = 0.1}]})
	same(_reason(interest), "out_of_range")
	interest.move_entity(GUARD, Vector2(50, 5))
	same(_reason(interest), "in_range")


func test_each_rule_of_an_entity_applies() -> void:
	var interest := _pair({views = [{follows = PLAYER}], layers = 1, groups = [3]})
	var cases: Array[Array] = [
		[{space = 1}, "other_space"],
		[{layers = 2}, "other_layer"],
		[{only_for = "owner", owner = PEER + 1}, "hidden"],
		[{only_for = "owner", owner = PEER}, "in_range"],
		[{always_for = "group", group = 3}, "always"],
		[{parent = PLAYER}, "with_parent"],
		[{range = Vector2(3, 4)}, "out_of_range"],
	]
	for case in cases:
		same(interest.set_entity_rules(GUARD, case[0]), OK)
		same(_reason(interest), case[1])


func test_a_set_can_be_capped() -> void:
	var interest := _pair({views = [{follows = PLAYER}], max_visible = 1})
	interest.add_entity(3, Vector2(1, 0))
	same(_reason(interest), "crowded_out")


func test_walls_hide_and_may_be_dropped_first() -> void:
	var walls := AmbitWalls.new()
	walls.add(1, SQUARE)
	var interest := _pair({views = [{follows = PLAYER}], sight_margin = 0.5}, {walls = walls})
	same(_reason(interest), "occluded")
	walls.remove(1)
	walls = null
	same(_reason(interest), "in_sight")


func test_walls_answer_in_the_vectors_that_they_are_asked_in() -> void:
	var walls := AmbitWalls.new()
	walls.add(9, SQUARE, {top = 2})
	same(walls.get_ids(), PackedInt64Array([9]))
	same(walls.find(9), {"points": SQUARE, "space": 0, "base": -INF, "top": 2.0, "solid": true})
	near(walls.cast(Vector2(0, 3), Vector2.RIGHT, 10).position, Vector2(4, 3))
	near(walls.cast(Vector3(5, 7, 3), Vector3.DOWN, 10).position, Vector3(5, 2, 3))
	same(walls.cast(Vector3(0, 3, 0), Vector3.RIGHT, 10), {})
	check(walls.overlaps(Vector2(3.8, 0), 0.5))
	check(not walls.overlaps(Vector3(5, 3, 0), 0.5, 2))
	check(not walls.blocks(Vector2.ZERO, Vector2(10, 0), 1))
	walls.share(1, 0)
	check(walls.blocks(Vector2.ZERO, Vector2(10, 0), 1))
	walls.unshare(1)
	check(not walls.blocks(Vector2.ZERO, Vector2(10, 0), 1))


func test_a_filter_decides() -> void:
	var allowed: Array[int] = []
	var filter := func(peer: int, entity: int) -> bool: return peer == PEER and entity in allowed
	var interest := _pair({views = [{follows = PLAYER}], filtered = true}, {filter = filter})
	same(_reason(interest), "filtered")
	allowed.append(GUARD)
	same(_reason(interest), "in_range")


func test_a_faulty_filter_hides_the_entity() -> void:
	var rules := {views = [{follows = PLAYER}], filtered = true}
	var vague := func(_peer: int, _entity: int) -> String: return "yes"
	same(_reason(_pair(rules, {filter = vague})), "filtered")
	logged("the filter's result: expected bool, but got String")
	var held: Array[AmbitInterest] = []
	var meddle := func(_peer: int, entity: int) -> bool: return held[0].remove_entity(entity) == OK
	held.append(_pair(rules, {filter = meddle}))
	same(_reason(held[0]), "filtered")
	logged("a filter may not use")
	held.clear()


func test_bad_arguments_are_errors_that_name_the_cause() -> void:
	var interest := _pair({})
	var bad := ERR_INVALID_PARAMETER
	var origin := Vector2.ZERO
	refused(interest.add_entity(GUARD, origin), ERR_ALREADY_EXISTS, "ambit_interest_add_entity")
	refused(interest.remove_entity(99), ERR_DOES_NOT_EXIST, "ambit_interest_remove_entity")
	refused(interest.move_entity(GUARD, Vector2(NAN, 0)), bad, "coordinate")
	refused(interest.add_entity(3, "here"), bad, "position: expected Vector2 or Vector3")
	refused(interest.add_entity(3, origin, {layer = 1}), bad, '"layer" is not one of: space')
	refused(interest.add_entity(3, origin, {space = -1}), bad, "space: expected 0 to 4294967295")
	refused(interest.add_entity(3, origin, {range = 5}), bad, "expected Vector2, but got int")
	refused(interest.add_entity(3, origin, {only_for = "me"}), bad, '"me" is not one of: nobody')
	refused(interest.add_observer(8, {views = {}}), bad, "views: expected Array")
	refused(interest.add_observer(8, {views = [1]}), bad, "views: expected Dictionary")
	refused(interest.move_entities_2d([1, 2], [origin]), bad, "2 entities, but 1 positions")
	refused(interest.configure({}), ERR_UNCONFIGURED, "must be the first call")
	refused(AmbitInterest.new().configure({walls = interest}), bad, "expected AmbitWalls")
	same(interest.explain(99, GUARD), {})
	logged("ambit_interest_explain")
	var nothing: AmbitInterest = null
	refused(AmbitJournal.new().end_tick(1, nothing), bad, "expected AmbitInterest")
	var freed := Node.new()
	var options := {walls = freed}
	freed.free()
	refused(AmbitInterest.new().configure(options), bad, "walls: ")


## check.sh asks ambit-inspect about this run.
func test_a_journal_records_a_run() -> void:
	var walls := AmbitWalls.new()
	var rules := {views = [{follows = PLAYER}], sight_margin = 0.5}
	var interest := _pair(rules, {walls = walls, linger_steps = 0})
	var journal := AmbitJournal.new()
	refused(journal.flush(), ERR_UNCONFIGURED, "has not been opened")
	refused(journal.open("user://logs"), ERR_INVALID_PARAMETER, "globalize_path")
	journal.open(arguments[0], {tick_rate = 60, bounds = Rect2(-20, -20, 40, 40)})
	journal.join(PEER, "account-1", "Zoë")
	journal.describe(GUARD, "guard")
	for value: Variant in [1, 0.5, true, "calm", null]:
		same(journal.set_value(GUARD, "mood", value), OK)
	journal.event("alarm", {text = "at the gate", entity = GUARD})
	for tick in range(1, 30):
		if tick == 10:
			walls.add(1, SQUARE)
		elif tick == 20:
			walls.remove(1)
		interest.step()
		journal.end_tick(tick, interest)
	same(journal.close(), OK)
	same(journal.get_status().gaps, 0)


func _pair(rules: Dictionary, options := {}) -> AmbitInterest:
	var interest := AmbitInterest.new()
	interest.configure(options)
	interest.add_entity(PLAYER, Vector2.ZERO)
	interest.add_entity(GUARD, Vector2(10, 0))
	interest.add_observer(PEER, rules.merged({entity = PLAYER}))
	return interest


func _reason(interest: AmbitInterest) -> String:
	interest.step()
	return interest.explain(PEER, GUARD).reason
