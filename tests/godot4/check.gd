# Does what jobs.txt lists, and prints "picture NAME BASE64" for each line:
#   scene NAME WIDTH HEIGHT   shows NAME.tscn
#   later NAME WIDTH HEIGHT SECONDS
#                             the same, once the clock, which else stands still, has just passed that
#   terrain NAME WIDTH HEIGHT NODE SET ROW...
#                             the same, with the set's terrain painted on the layer at each X
#   dig NAME WIDTH HEIGHT NODE SET ROW...
#                             the same, with that terrain erased instead
#   brush NAME BRUSH UNDER OVER STROKES ROW...
#                             fills a layer with the terrain UNDER of BRUSH.tres, then paints OVER
#                             at each X of the rows, in "one" stroke or in "many"
extends Node

var clock := 0.0


# Outside the editor nothing imports pictures.
class PlainPictures extends ResourceFormatLoader:
	func _get_recognized_extensions() -> PackedStringArray:
		return ["png"]

	func _handles_type(_type: StringName) -> bool:
		return true

	func _load(path: String, _original: String, _threads: bool, _cache: int) -> Variant:
		var picture := Image.new()
		var status := picture.load_png_from_buffer(FileAccess.get_file_as_bytes(path))
		return ImageTexture.create_from_image(picture) if status == OK else status


func _init() -> void:
	Engine.time_scale = 0
	Engine.max_physics_steps_per_frame = 10000  # or slow frames count less here than in drawing


func _process(delta: float) -> void:
	clock += delta


func run_clock(seconds: float) -> void:
	while clock < seconds:
		Engine.time_scale = clampf(seconds - clock, 3, 20)
		await get_tree().process_frame
	Engine.time_scale = 0


func marked_cells(rows: Array) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] == "X":
				cells.append(Vector2i(x, y))
	return cells


func paint(brush: String, under: int, over: int, strokes: String, rows: Array) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = load("res://%s.tres" % brush)
	var ground: Array[Vector2i] = []
	var shape := marked_cells(rows)
	for y in rows.size():
		for x in rows[y].length():
			ground.append(Vector2i(x, y))
	layer.set_cells_terrain_connect(ground, 0, under)
	if strokes == "one":
		layer.set_cells_terrain_connect(shape, 0, over)
	else:
		for cell in shape:
			layer.set_cells_terrain_connect([cell], 0, over)
	return layer


func photograph(title: String, subject: Node, size: Vector2i) -> void:
	var camera := SubViewport.new()
	camera.size = size
	camera.transparent_bg = true
	camera.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	camera.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(camera)
	camera.add_child(subject)
	for frame in 2:  # layers build their meshes at the end of the first
		await RenderingServer.frame_post_draw
	var png := camera.get_texture().get_image().save_png_to_buffer()
	print("picture %s %s" % [title, Marshalls.raw_to_base64(png)])
	camera.queue_free()


func _ready() -> void:
	ResourceLoader.add_resource_format_loader(PlainPictures.new(), true)
	for line in FileAccess.get_file_as_string("res://jobs.txt").split("\n", false):
		var job := Array(line.split(" ", false))
		if job[0] != "brush":
			var scene: Node = load("res://%s.tscn" % job[1]).instantiate()
			if job[0] == "later":
				await run_clock(float(job[4]))
			if job[0] in ["terrain", "dig"]:
				var cells := marked_cells(job.slice(6))
				var terrain := -1 if job[0] == "dig" else 0
				scene.get_node(job[4]).set_cells_terrain_connect(cells, int(job[5]), terrain, terrain == 0)
			await photograph(job[1], scene, Vector2i(int(job[2]), int(job[3])))
		else:
			var layer := paint(job[2], int(job[3]), int(job[4]), job[5], job.slice(6))
			await photograph(job[1], layer, layer.get_used_rect().end * layer.tile_set.tile_size)
	get_tree().quit()
