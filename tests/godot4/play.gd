# Plays level.tscn. Does what jobs.txt lists, and prints "did" and the result for each line:
#   walk X Y DX DY            moves a body of 6x6 pixels that far, or until it is stopped: where to
#   path X Y X Y              the length in cells of the way between two points, or "none"
#   seen X Y NODE             whether a player who is added to the node is in view at that point
#   ask EXPRESSION            its value, for the scene's root
extends "res://check.gd"

var camera := SubViewport.new()
var level: Node2D


func walk(from: Vector2, way: Vector2) -> String:
	var body := CharacterBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(6, 6)
	body.add_child(shape)
	body.position = from
	level.add_child(body)
	await get_tree().physics_frame
	for step in way.length():
		body.move_and_collide(way.normalized())
	var end := Vector2i(body.position.round())
	body.free()
	return "%d,%d" % [end.x, end.y]


func path(from: Vector2, to: Vector2) -> String:
	var way := NavigationServer2D.map_get_path(level.get_world_2d().navigation_map, from, to, true)
	if way.is_empty() or way[-1].distance_to(to) > 0.1:
		return "none"
	var length := 0.0
	for i in range(1, way.size()):
		length += way[i].distance_to(way[i - 1])
	return str(roundi(length / 16))


func seen(at: Vector2, parent: String) -> String:
	var player := Polygon2D.new()
	player.polygon = [Vector2(-4, -4), Vector2(4, -4), Vector2(4, 4), Vector2(-4, 4)]
	player.color = Color.MAGENTA
	player.position = at
	level.get_node(parent).add_child(player)
	for frame in 2:
		camera.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
	player.free()
	return str(camera.get_texture().get_image().get_pixelv(at) == Color.MAGENTA)


func ask(question: String) -> String:
	var expression := Expression.new()
	expression.parse(question)
	return var_to_str(expression.execute([], level)).replace("\n", "")


func _ready() -> void:
	Engine.time_scale = 1
	Engine.max_physics_steps_per_frame = 8
	ResourceLoader.add_resource_format_loader(PlainPictures.new(), true)
	level = load("res://level.tscn").instantiate()
	camera.size = Vector2i(832, 544)
	add_child(camera)
	camera.add_child(level)
	for frame in 10:  # the navigation map takes a few
		await get_tree().physics_frame
	for line in FileAccess.get_file_as_string("res://jobs.txt").split("\n", false):
		var job := line.split(" ", false)
		var numbers := line.split_floats(" ")
		numbers.resize(5)
		var first := Vector2(numbers[1], numbers[2])
		var second := Vector2(numbers[3], numbers[4])
		match job[0]:
			"walk":
				print("did ", await walk(first, second))
			"path":
				print("did ", path(first, second))
			"seen":
				print("did ", await seen(first, job[3]))
			"ask":
				print("did ", ask(line.trim_prefix("ask ")))
	get_tree().quit()
